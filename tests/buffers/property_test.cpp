// Checks the solver against a search that knows only what each participant accepts.

#include <algorithm>
#include <map>
#include <random>

#include "buffers/solver/checks.h"
#include "buffers/solver/conflict.h"
#include "harness.h"

namespace steadylight::buffers {
namespace {

using Crowd = std::vector<Constraints>;
using Number = std::uint32_t;

struct KnownFormat {
  Format format;
  Number bytes_per_pixel, align, step, half_planes;
  std::vector<ColorSpace> color_spaces;
};

const std::vector<KnownFormat> kKnownFormats = {
    {Format::Xrgb8888, 4, 4, 1, 2, {ColorSpace::Srgb}},
    {Format::Nv12, 1, 2, 2, 3, {ColorSpace::Rec709, ColorSpace::Rec601Pal}},
    {Format::Rgb888, 3, 1, 1, 2, {ColorSpace::Srgb}},
    {Format::R8, 1, 1, 1, 2, {ColorSpace::Srgb, ColorSpace::Rec709, ColorSpace::Rec601Pal}}};

const Platform kSmallPlatform = {.heaps = {{"tee", {Domain::Inaccessible}, true, true},
                                           {"ram", {Domain::Cpu, Domain::Ram}},
                                           {"cma", {Domain::Ram, Domain::Inaccessible}, true}}};

// Above all that the generator can call for.
constexpr Number kLargestSide = 16;
constexpr Number kLargestStride = 96;

class Generator {
 public:
  /// The first participant names a format, a colour space, a count and a size.
  Crowd crowd() {
    Crowd crowd(1 + below(3));
    for (Constraints& constraints : crowd) constraints = participant(&constraints == crowd.data());
    return crowd;
  }

 private:
  Number below(Number limit) { return random_() % limit; }
  bool one_in(Number odds) { return below(odds) == 0; }
  Number seldom(Number most) { return one_in(5) ? 1 + below(most) : 0; }

  Extent extent(Number most, Number divisor) {
    return {seldom(most / 2), one_in(5) ? most / 2 + below(most) : 0, one_in(3) ? divisor : 0,
            one_in(3) ? seldom(most) : 0, seldom(most)};
  }

  ImageConstraints entry(Format format, std::vector<ColorSpace> spaces) {
    if (spaces.size() > 1 && one_in(2)) spaces.erase(spaces.begin() + below(spaces.size()));
    return {.format = format,
            .color_spaces = spaces,
            .width = extent(12, 1 << below(4)),
            .height = extent(12, 1 << below(3)),
            .stride = extent(60, (1 + 2 * below(2)) << below(4)),
            .max_pixels = seldom(150)};
  }

  Constraints participant(bool first) {
    Constraints made{.usage = {one_in(3) ? Usage::CpuRead : Usage::GpuSampled},
                     .camping = below(3) + (first ? 1 : 0),
                     .dedicated_slack = seldom(2),
                     .shared_slack = seldom(3),
                     .min_count = seldom(9),
                     .max_count = seldom(20),
                     .min_size = first ? 1 + below(100) : seldom(200),
                     .max_size = seldom(600),
                     .contiguous = one_in(12)};
    if (one_in(8))
      made.domains = Domains{Domain::Ram, one_in(2) ? Domain::Cpu : Domain::Inaccessible};
    if (one_in(10)) made.heaps = {"tee", one_in(2) ? "ram" : "cma"};
    made.secure = !made.domains && !made.usage.contains(Usage::CpuRead) && one_in(20);
    if (!first && one_in(4)) {
      made.images.push_back(entry(
          Format::Any, one_in(2) ? std::vector{ColorSpace::Any} : kKnownFormats[3].color_spaces));
      return made;
    }
    for (const KnownFormat& known : kKnownFormats)
      if (one_in(2) || (first && known.format == Format::R8))
        made.images.push_back(entry(known.format, known.color_spaces));
    return made;
  }

  std::mt19937 random_{7};
};

bool between(Number value, Number least, Number most) {
  return value >= least && (most == 0 || value <= most);
}

bool fits_extent(Number value, const Extent& extent) {
  return between(value, extent.min, extent.max) &&
         (extent.divisor == 0 || value % extent.divisor == 0);
}

bool count_suits(const Crowd& crowd, Number count) {
  Number held = 0;
  for (const Constraints& one : crowd) held += one.camping + one.dedicated_slack;
  return std::ranges::all_of(crowd, [&](const Constraints& one) {
    return held + one.shared_slack <= count && between(count, one.min_count, one.max_count);
  });
}

bool memory_suits(const Crowd& crowd, const HeapInfo& heap, Domain domain) {
  const auto suits = [&](const Constraints& one) {
    const bool usable = one.domains  ? one.domains->contains(domain)
                        : one.secure ? domain == Domain::Inaccessible
                                     : domain == Domain::Cpu || !one.usage.contains(Usage::CpuRead);
    return usable && (heap.contiguous || !one.contiguous) &&
           (one.heaps.empty() || std::ranges::count(one.heaps, heap.name) > 0);
  };
  return heap.domains.contains(domain) && std::ranges::all_of(crowd, suits) &&
         heap.secure == std::ranges::any_of(crowd, &Constraints::secure);
}

bool size_suits(const Crowd& crowd, Number size) {
  return std::ranges::all_of(
      crowd, [&](const Constraints& one) { return between(size, one.min_size, one.max_size); });
}

/// Everyone's entries for one format.
class ImageJudge {
 public:
  ImageJudge(const Crowd& crowd, const KnownFormat& known) : known_(known) {
    for (const Constraints& one : crowd) {
      const auto found = std::ranges::find_if(one.images, [&](const ImageConstraints& image) {
        return image.format == known.format || image.format == Format::Any;
      });
      if (found != one.images.end()) entries_.push_back(&*found);
      if (found == one.images.end() && !one.images.empty()) listed_ = false;
    }
  }

  bool takes_color(ColorSpace space) const {
    return listed_ && std::ranges::count(known_.color_spaces, space) > 0 &&
           all([&](const ImageConstraints& image) {
             return image.color_spaces[0] == ColorSpace::Any ||
                    std::ranges::count(image.color_spaces, space) > 0;
           });
  }

  /// Whether buffers for this image let everyone use the sizes that they require.
  bool takes_image(Number width, Number height, Number stride) const {
    return covers(width, &ImageConstraints::width) && covers(height, &ImageConstraints::height) &&
           covers(stride, &ImageConstraints::stride) && stride >= width * known_.bytes_per_pixel &&
           all([&](const ImageConstraints& image) {
             return between(width * height, 1, image.max_pixels);
           });
  }

  /// Whether a small enough image is allowed for each who requires one.
  bool reaches_down() const {
    const Number width = least(&ImageConstraints::width, 1);
    const Number height = least(&ImageConstraints::height, 1);
    const Number stride = least(&ImageConstraints::stride, width * known_.bytes_per_pixel);
    return all([&](const ImageConstraints& image) {
      return between(width, 1, image.width.required_min) &&
             between(height, 1, image.height.required_min) &&
             between(stride, 1, image.stride.required_min);
    });
  }

  std::vector<Number> values(Extent ImageConstraints::* axis, Number largest) const {
    std::vector<Number> found;
    for (Number value = 1; value <= largest; ++value)
      if (allows(value, axis)) found.push_back(value);
    return found;
  }

  Number bytes(Number height, Number stride) const {
    return stride * height * known_.half_planes / 2;
  }

 private:
  template <typename Test>
  bool all(const Test& test) const {
    return std::ranges::all_of(entries_,
                               [&](const ImageConstraints* image) { return test(*image); });
  }

  bool allows(Number value, Extent ImageConstraints::* axis) const {
    return value % (axis == &ImageConstraints::stride ? known_.align : known_.step) == 0 &&
           all([&](const ImageConstraints& image) { return fits_extent(value, image.*axis); });
  }

  bool covers(Number value, Extent ImageConstraints::* axis) const {
    return allows(value, axis) &&
           all([&](const ImageConstraints& image) { return value >= (image.*axis).required_max; });
  }

  Number least(Extent ImageConstraints::* axis, Number from) const {
    while (from <= kLargestStride && !allows(from, axis)) ++from;
    return from;
  }

  const KnownFormat& known_;
  std::vector<const ImageConstraints*> entries_;
  bool listed_ = true;
};

bool search_finds_image(const Crowd& crowd, const KnownFormat& known) {
  const ImageJudge judge(crowd, known);
  const auto takes = [&](ColorSpace space) { return judge.takes_color(space); };
  if (!std::ranges::any_of(known.color_spaces, takes) || !judge.reaches_down()) return false;
  const Number least_size = std::ranges::max(crowd, {}, &Constraints::min_size).min_size;
  const std::vector<Number> widths = judge.values(&ImageConstraints::width, kLargestSide);
  const std::vector<Number> heights = judge.values(&ImageConstraints::height, kLargestSide);
  for (const Number stride : judge.values(&ImageConstraints::stride, kLargestStride))
    for (const Number height : heights)
      if (size_suits(crowd, std::max(least_size, judge.bytes(height, stride))))
        for (const Number width : widths)
          if (judge.takes_image(width, height, stride)) return true;
  return false;
}

bool search_finds_settings(const Crowd& crowd) {
  bool count = false;
  bool memory = false;
  for (Number buffers = 1; buffers <= 64; ++buffers) count = count || count_suits(crowd, buffers);
  for (const HeapInfo& heap : kSmallPlatform.heaps)
    for (const Domain domain : {Domain::Cpu, Domain::Ram, Domain::Inaccessible})
      memory = memory || memory_suits(crowd, heap, domain);
  return count && memory && std::ranges::any_of(kKnownFormats, [&](const KnownFormat& known) {
           return search_finds_image(crowd, known);
         });
}

bool suits_everyone(const Crowd& crowd, const Settings& settings) {
  const ImageSettings& image = *settings.image;
  const ImageJudge judge(crowd,
                         *std::ranges::find(kKnownFormats, image.format, &KnownFormat::format));
  return count_suits(crowd, settings.count) && size_suits(crowd, settings.size) &&
         memory_suits(crowd,
                      *std::ranges::find(kSmallPlatform.heaps, settings.heap, &HeapInfo::name),
                      settings.domain) &&
         judge.takes_color(image.color_space) &&
         judge.takes_image(image.width, image.height, image.stride) && judge.reaches_down() &&
         judge.bytes(image.height, image.stride) <= settings.size;
}

/// Runs the conflict's check on just its fields, less `left_out`. For checks on numbers.
bool fails_without(const Crowd& crowd, const Conflict& conflict, std::string_view left_out) {
  Demand demand;
  for (std::size_t index = 0; index < crowd.size(); ++index) {
    const auto add = [&](Field field, Number value) {
      const std::string name = fmt::format("{}.{}", index, field_name(field));
      if (name != left_out && std::ranges::count(conflict.fields, name) > 0)
        demand.add(field, value);
    };
    for_each_buffer_number(crowd[index], add);
    for (const ImageConstraints& image : crowd[index].images)
      if (conflict.candidate &&
          (image.format == conflict.candidate->format || image.format == Format::Any))
        for_each_image_number(image, add);
  }
  return fails(conflict.check, demand, {&kSmallPlatform, nullptr, conflict.candidate});
}

TEST(Properties, AnAllocationSuitsEveryoneAndARefusalMeansThatNoneDoes) {
  constexpr std::string_view kNames[] = {"0", "1", "2"};
  Generator generator;
  std::map<std::string_view, int> seen;
  for (int round = 0; round < 4000; ++round) {
    const Crowd crowd = generator.crowd();
    std::vector<Participant> participants;
    std::string shown;
    for (const Constraints& constraints : crowd) {
      participants.push_back({kNames[participants.size()], &constraints});
      shown += describe(constraints) + '\n';
    }
    const Outcome<Settings> settings = negotiate(participants, kSmallPlatform);
    ++seen[settings ? "ok" : name_of(settings.error().conflict->check)];
    ASSERT_EQ(search_finds_settings(crowd), settings.has_value()) << shown;
    if (settings) {
      ASSERT_TRUE(suits_everyone(crowd, *settings)) << shown << describe(*settings);
      continue;
    }
    const Conflict& conflict = *settings.error().conflict;
    if (conflict.check > Check::Size && conflict.check < Check::Width) continue;
    ASSERT_TRUE(fails_without(crowd, conflict, "")) << shown << conflict.message;
    for (const std::string& field : conflict.fields)
      ASSERT_FALSE(fails_without(crowd, conflict, field)) << shown << conflict.message;
  }
  for (const char* result : {"ok", "count", "size", "domain", "heap", "format", "color_space",
                             "width", "height", "stride", "pixels", "image_size"})
    EXPECT_GE(seen[result], 5) << result;
}

}  // namespace
}  // namespace steadylight::buffers
