#include "buffers/solver/conflict.h"

#include <algorithm>

#include "buffers/limits.h"
#include "buffers/solver/candidates.h"
#include "buffers/text.h"
#include "steadylight/buffers/names.h"

namespace steadylight::buffers {
namespace {

constexpr std::size_t kMaxTermsInMessage = 16;

std::string heap_summary(const Platform& platform) {
  std::vector<std::string> heaps;
  heaps.reserve(platform.heaps.size());
  for (const HeapInfo& heap : platform.heaps)
    heaps.push_back(fmt::format("{} ({}{}{})", heap.name, joined(names_in(heap.domains), ", "),
                                heap.contiguous ? "; contiguous" : "",
                                heap.secure ? "; secure" : ""));
  return heaps.empty() ? "there is no heap" : "no heap fits, of " + joined(heaps, ", ");
}

std::string check_summary(Check check, const Platform& platform) {
  switch (check) {
    case Check::NoUsage:
      return "nobody has a usage other than none";
    case Check::NoCount:
      return "nobody asks for a buffer; set camping or min_count";
    case Check::Count:
      return fmt::format("no buffer count up to {} suits everyone", kMaxBuffers);
    case Check::Heap:
      return heap_summary(platform);
    case Check::Format:
      return "no format and modifier with a known layout suits everyone";
    case Check::NoFormat:
      return "everyone says any for the format, or for the modifier; someone must name it";
    case Check::ColorSpace:
      return "no colour space suits everyone and the format";
    case Check::NoColorSpace:
      return "everyone says any for the colour space; someone must name one";
    case Check::NoSize:
      return "nobody gives a size; set min_size, or a least width and height";
    case Check::Pixels:
      return "the image has too many pixels";
    case Check::ImageSize:
      return "the image has too many bytes";
    case Check::Narrows:
      return "joining would change the image limits that the others rely on";
    case Check::Limit:
      return fmt::format("a buffer may have {} MiB, and all of them together {} MiB",
                         kMaxBufferBytes >> 20, kMaxCollectionBytes >> 20);
    default:
      return fmt::format("no {} suits everyone", name_of(check));
  }
}

std::string entry_name(const ImageConstraints& image, Usages usage) {
  const std::optional<Modifier> modifier = modifier_of(image, usage);
  return name_of(image.format) + " " + (modifier ? name_of(*modifier) : "any");
}

std::string color_space_names(const ImageConstraints& image) {
  ColorSpaces spaces;
  for (const ColorSpace space : image.color_spaces) spaces.insert(space);
  return joined(names_in(spaces), " or ");
}

std::string value_in_words(const Term& term, const Trial& trial) {
  const Constraints& constraints = *term.owner->constraints;
  if (term.field == Field::DomainList) return joined(names_in(domains_of(constraints)), " or ");
  if (term.field == Field::Heaps) return joined(constraints.heaps, " or ");
  if (term.field == Field::ColorSpaceList)
    return color_space_names(*matching_entry(constraints, *trial.pair));
  if (term.field != Field::Images) return std::to_string(term.value);
  std::vector<std::string> entries;
  entries.reserve(constraints.images.size());
  for (const ImageConstraints& image : constraints.images)
    entries.push_back(entry_name(image, constraints.usage));
  return joined(entries, " or ");
}

std::string conflict_message(Check check, std::span<const Term> blamed, const Trial& trial) {
  std::vector<std::string> claims;
  for (const Term& term : blamed.first(std::min(blamed.size(), kMaxTermsInMessage)))
    claims.push_back(fmt::format(
        "{} {}", term.owner->name,
        fmt::format(fmt::runtime(field_phrase(term.field)), value_in_words(term, trial))));
  if (blamed.size() > claims.size())
    claims.push_back(fmt::format("and {} more", blamed.size() - claims.size()));
  if (trial.existing) claims.push_back("the collection has " + describe(*trial.existing));
  std::string message = check_summary(check, *trial.platform);
  if (trial.pair) message = fmt::format("as {}, {}", name_of(*trial.pair), message);
  return claims.empty() ? message : message + ": " + joined(claims, "; ");
}

Fault fault_with(Code code, Conflict conflict) {
  return {{conflict.message}, code, std::move(conflict)};
}

}  // namespace

Fault conflict_fault(Check check, std::span<const Term> blamed, const Trial& trial) {
  Conflict conflict{
      .check = check, .message = conflict_message(check, blamed, trial), .candidate = trial.pair};
  for (const Term& term : blamed) {
    conflict.fields.push_back(fmt::format("{}.{}", term.owner->name, field_name(term.field)));
    conflict.participants.emplace_back(term.owner->name);
  }
  std::ranges::sort(conflict.fields);
  std::ranges::sort(conflict.participants);
  const auto repeats = std::ranges::unique(conflict.participants);
  conflict.participants.erase(repeats.begin(), repeats.end());
  return fault_with(check == Check::Limit ? Code::NoMemory : Code::NotSupported,
                    std::move(conflict));
}

Fault malformed_fault(std::string_view participant, const Flaw& flaw) {
  const std::string field = fmt::format("{}.{}", participant, flaw.field);
  return fault_with(Code::InvalidArgs, {.check = Check::Malformed,
                                        .fields = {field},
                                        .participants = {std::string(participant)},
                                        .message = field + " " + flaw.reason});
}

std::string describe(const Constraints& constraints) {
  std::string text = fmt::format("usage {}, domains {}", joined(names_in(constraints.usage), " "),
                                 joined(names_in(domains_of(constraints)), " "));
  const auto add_number = [&](Field field, std::uint32_t value) {
    if (value != 0) text += fmt::format(", {} {}", field_name(field), value);
  };
  for_each_buffer_number(constraints, add_number);
  if (constraints.contiguous) text += ", contiguous";
  if (constraints.secure) text += ", secure";
  if (!constraints.heaps.empty()) text += ", heaps " + joined(constraints.heaps, " ");
  for (const ImageConstraints& image : constraints.images) {
    text +=
        fmt::format("; {} in {}", entry_name(image, constraints.usage), color_space_names(image));
    for_each_image_number(image, add_number);
  }
  return text;
}

}  // namespace steadylight::buffers
