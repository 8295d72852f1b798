#include "base/json_text.h"
#include "base/log.h"
#include "buffers/explain/explanation.h"
#include "buffers/text.h"
#include "steadylight/buffers/names.h"

#include <algorithm>

namespace steadylight::buffers {
namespace {

std::string json_names(std::vector<std::string> names) {
  for (std::string& name : names) name = json_string(name);
  return "[" + joined(names, ", ") + "]";
}

std::string json_limit(std::optional<std::uint32_t> limit) {
  return limit ? std::to_string(*limit) : "null";
}

std::string range_members(std::string_view axis, const Range& range) {
  return fmt::format(R"("min_{0}": {1}, "max_{0}": {2}, "{0}_divisor": {3})", axis, range.min,
                     json_limit(range.max), range.divisor);
}

std::string pair_members(FormatPair pair) {
  return fmt::format(R"("format": "{}", "modifier": "{}")", name_of(pair.format),
                     name_of(pair.modifier));
}

std::string limits_json(const ImageLimits& limits) {
  return fmt::format(
      R"({{{}, {}, {}, "max_pixels": {}, "offset_divisor": {}, "display_width_divisor": {}, )"
      R"("display_height_divisor": {}}})",
      range_members("width", limits.width), range_members("height", limits.height),
      range_members("stride", limits.stride), json_limit(limits.max_pixels), limits.offset_divisor,
      limits.display_width_divisor, limits.display_height_divisor);
}

std::string image_json(const ImageSettings& image) {
  std::vector<std::string> planes;
  planes.reserve(image.planes.size());
  for (const Plane& plane : image.planes)
    planes.push_back(fmt::format(R"({{"offset": {}, "stride": {}}})", plane.offset, plane.stride));
  return fmt::format(
      R"({{{}, "color_space": "{}", "width": {}, "height": {}, "stride": {}, "planes": [{}], )"
      R"("limits": {}}})",
      pair_members({image.format, image.modifier}), name_of(image.color_space), image.width,
      image.height, image.stride, joined(planes, ", "), limits_json(image.limits));
}

std::string settings_members(const Settings& settings) {
  std::vector<std::string> usage = names_in(settings.usage);
  std::ranges::sort(usage);
  return fmt::format(
      R"("count": {}, "size": {}, "heap": {}, "domain": "{}", "contiguous": {}, "secure": {}, )"
      R"("usage": {}, "image": {})",
      settings.count, settings.size, json_string(settings.heap), name_of(settings.domain),
      settings.contiguous, settings.secure, json_names(std::move(usage)),
      settings.image ? image_json(*settings.image) : "null");
}

std::string fault_members(const Fault& fault) {
  const std::string error = fmt::format(R"("error": "{}")", name_of(fault.code));
  const std::optional<Conflict>& conflict = fault.conflict;
  if (!conflict) return fmt::format(R"({}, "message": {})", error, json_string(fault.message));
  return fmt::format(
      R"({}, "conflict": {{"check": "{}", "participants": {}, "fields": {}, {}"message": {}}})",
      error, name_of(conflict->check), json_names(conflict->participants),
      json_names(conflict->fields),
      conflict->candidate ? pair_members(*conflict->candidate) + ", " : "",
      json_string(conflict->message));
}

std::string_view status_name(const Verdict& verdict) {
  if (verdict.refusal) return "refused";
  return verdict.chosen ? "allocated" : "not_chosen";
}

std::string fault_text(const Fault& fault, std::string_view indent) {
  std::string text =
      fmt::format("{}{}: {}\n", indent, name_of(fault.code), printable(fault.message));
  if (const std::optional<Conflict>& conflict = fault.conflict)
    text += fmt::format("{}  check {}{}{}\n", indent, name_of(conflict->check),
                        conflict->fields.empty() ? "" : ", fields ",
                        printable(joined(conflict->fields, ", ")));
  return text;
}

std::string attempts_text(std::string_view heading, std::span<const Fault> attempts) {
  std::string text(attempts.empty() ? "" : heading);
  for (const Fault& fault : attempts) text += fault_text(fault, "  ");
  return text;
}

}  // namespace

std::string explanation_json(const TreeFile& file, const Explanation& explanation) {
  if (!explanation.settings)
    return fmt::format("{{\"ok\": false, {}}}\n", fault_members(explanation.settings.error()));
  std::vector<std::string> groups;
  std::vector<std::string> participants;
  for (std::size_t index = 1; index < file.nodes.size(); ++index) {
    const FileNode& node = file.nodes[index];
    const FileNode& parent = file.nodes[node.parent];
    const Verdict& verdict = explanation.verdicts[index];
    if (parent.is_group && verdict.chosen)
      groups.push_back(json_string(parent.name) + ": " + json_string(node.name));
    if (!node.is_group)
      participants.push_back(
          fmt::format(R"({}: {{"status": "{}", "access": "{}"{}}})", json_string(node.name),
                      status_name(verdict), name_of(verdict.access),
                      verdict.refusal ? ", " + fault_members(*verdict.refusal) : ""));
  }
  return fmt::format("{{\"ok\": true, {}, \"groups\": {{{}}}, \"participants\": {{{}}}}}\n",
                     settings_members(*explanation.settings), joined(groups, ", "),
                     joined(participants, ", "));
}

std::string explanation_text(const TreeFile& file, const Explanation& explanation) {
  const std::span<const Fault> attempts = explanation.attempts;
  if (!explanation.settings)
    return fault_text(explanation.settings.error(), "") +
           attempts_text("Also tried:\n", attempts.empty() ? attempts : attempts.subspan(1));
  std::string text = printable(describe(*explanation.settings)) + '\n';
  for (std::size_t index = 1; index < file.nodes.size(); ++index) {
    const FileNode& node = file.nodes[index];
    const Verdict& verdict = explanation.verdicts[index];
    if (node.is_group) continue;
    text += fmt::format("  {}: {}{}\n", printable(node.name), status_name(verdict),
                        verdict.chosen ? fmt::format(", access {}", name_of(verdict.access)) : "");
    if (verdict.refusal) text += fault_text(*verdict.refusal, "    ");
  }
  return text + attempts_text("Tried first:\n", attempts);
}

}  // namespace steadylight::buffers
