#include <algorithm>
#include <bit>
#include <cmath>

#include "base/hash.h"
#include "guard/link.h"
#include "guard/safe/file_fields.h"

// The file is the magic, the version, a checksum of the body, and the body. Numbers take seven bits
// a byte, the lowest first, so it reads the same on any processor. Pictures are runs of equal
// bytes.
namespace steadylight::guard {
namespace {

constexpr std::string_view kSafeScreenMagic = "steadylight safe screen\n";
constexpr int kMaxPictureSide = 8192;
constexpr std::size_t kMaxOutcomes = 1024;
constexpr std::size_t kMaxUnits = 16;
constexpr Duration kLongestLampTime = std::chrono::hours(24 * 365);

using NumberOrText = std::variant<double, std::string>;

template <typename T>
concept StoredAsNumber = std::is_integral_v<T> || std::is_enum_v<T>;

class FieldWriter {
 public:
  void put(StoredAsNumber auto value) {
    auto bits = static_cast<std::uint64_t>(value);
    for (; bits >= 0x80; bits >>= 7) bytes += static_cast<char>(bits | 0x80);
    bytes += static_cast<char>(bits);
  }
  void put(double value) { put(std::bit_cast<std::uint64_t>(value)); }
  void put(Duration value) { put(value.count()); }
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  void put(const NumberOrText& value) {
    put(value.index());
    std::visit([this](const auto& held) { this->put(held); }, value);
  }
  void put(const Picture& picture) {
    for (const int size : {picture.width, picture.height, picture.planes}) put(size);
    for (std::string_view rest = picture.bytes; !rest.empty();) {
      const std::size_t run = std::min(rest.find_first_not_of(rest.front()), rest.size());
      put(run);
      bytes += rest.front();
      rest.remove_prefix(run);
    }
  }
  template <typename T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <typename T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }
  template <typename T>
    requires requires(const T& value) { stored_fields(value); }
  void put(const T& value) {
    std::apply([this](const auto&... fields) { (this->put(fields), ...); }, stored_fields(value));
  }

  std::string bytes;
};

/// After a fault it reads zeros, which end each list.
class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes) : rest_(bytes) {}

  bool failed() const { return failed_; }
  std::string_view rest() const { return rest_; }

  template <StoredAsNumber T>
  void get(T& value) {
    value = static_cast<T>(number());
  }
  void get(double& value) {
    value = std::bit_cast<double>(number());
    require(!std::isnan(value));
  }
  void get(Duration& value) { value = Duration(number()); }
  void get(std::string& text) { text = take(number()); }
  void get(NumberOrText& value) {
    if (number() == 0) return get(value.emplace<double>());
    get(value.emplace<std::string>());
  }
  void get(Picture& picture) {
    for (int* size : {&picture.width, &picture.height, &picture.planes}) {
      get(*size);
      require(*size >= 0 && *size <= kMaxPictureSide);
    }
    if (!require(picture.planes == 1 || picture.planes == 4)) return;
    const std::size_t size =
        static_cast<std::size_t>(picture.width) * picture.height * picture.planes;
    if (!spend(size)) return;
    picture.bytes.reserve(size);
    while (picture.bytes.size() < size) {
      const std::uint64_t run = number();
      const std::string_view level = take(1);
      if (!require(run > 0 && run <= size - picture.bytes.size())) return;
      picture.bytes.append(run, level.front());
    }
  }
  template <typename T>
  void get(std::optional<T>& value) {
    if (number() != 0) get(value.emplace());
  }
  template <typename T>
  void get(std::vector<T>& items) {
    for (std::uint64_t count = number(); count > 0 && spend(sizeof(T)); --count) {
      get(items.emplace_back());
    }
  }
  template <typename T>
    requires requires(T& value) { stored_fields(value); }
  void get(T& value) {
    std::apply([this](auto&... fields) { (this->get(fields), ...); }, stored_fields(value));
  }

  std::uint64_t number() {
    std::uint64_t bits = 0;
    for (int shift = 0; require(shift < 64 && !rest_.empty()); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1).front());
      bits |= static_cast<std::uint64_t>(byte & 0x7f) << shift;
      if (byte < 0x80) return bits;
    }
    return 0;
  }

 private:
  bool require(bool holds) { return !(failed_ |= !holds); }

  std::string_view take(std::uint64_t size) {
    if (!require(size <= rest_.size())) return {};
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  /// A small file must not unfold into a large heap.
  bool spend(std::size_t bytes) {
    spent_ += bytes;
    return require(spent_ <= kMaxSafeScreenBytes);
  }

  std::string_view rest_;
  std::size_t spent_ = 0;
  bool failed_ = false;
};

template <typename Outcome>
bool is_sound(const Pick<Outcome>& pick, std::size_t most) {
  const auto exists = [&](std::optional<std::size_t> outcome) {
    return !outcome || *outcome < pick.outcomes.size();
  };
  return pick.outcomes.size() <= most && exists(pick.table.otherwise) &&
         exists(pick.table.no_data) &&
         std::ranges::all_of(pick.table.rows, exists, &ChoiceTable::Row::outcome);
}

bool is_sound(const std::optional<Readout>& readout) {
  return !readout ||
         (is_sound(readout->wording, kMaxOutcomes) && is_sound(readout->unit, kMaxUnits));
}

bool is_sound(const SafeDisplay& display) {
  const auto is_side = [](int side) { return side > 0 && side <= present::kMaxDisplaySide; };
  const auto is_time = [](Duration time) { return time >= Duration() && time <= kLongestLampTime; };
  return is_side(display.settings.width) && is_side(display.settings.height) &&
         display.settings.layout <= PixelLayout::Rgb565 &&
         present::rotation_of(static_cast<int>(display.rotation)) && is_sound(display.speed) &&
         is_sound(display.gear) && display.lamps.size() == display.rules.lamps.size() &&
         display.lamps.size() <= kMaxLamps && is_time(display.rules.bulb_check.length) &&
         std::ranges::all_of(display.rules.lamps,
                             [&](const Lamp& lamp) { return is_time(lamp.rule.blink_period); });
}

bool is_sound(const SafeScreen& screen) {
  const auto has_type = [](const signals::SignalConfig& signal) {
    return signal.type <= signals::ValueType::Text;
  };
  return !screen.displays.empty() && screen.displays.size() <= kMaxDisplays &&
         std::ranges::all_of(screen.signals.signals, has_type) &&
         std::ranges::all_of(screen.displays,
                             [](const SafeDisplay& display) { return is_sound(display); });
}

}  // namespace

std::string seal_safe_screen(std::string_view body) {
  FieldWriter header{std::string(kSafeScreenMagic)};
  header.put(kSafeScreenVersion);
  header.put(stable_hash(body));
  return header.bytes.append(body);
}

std::string write_safe_screen(const SafeScreen& screen) {
  FieldWriter body;
  body.put(screen);
  return seal_safe_screen(body.bytes);
}

Result<SafeScreen> read_safe_screen(std::string_view bytes, const std::string& name) {
  if (!bytes.starts_with(kSafeScreenMagic)) return fail("{}: not a safe screen", name);
  FieldReader reader(bytes.substr(kSafeScreenMagic.size()));
  if (const std::uint64_t version = reader.number();
      !reader.failed() && version != kSafeScreenVersion) {
    return fail("{}: the safe screen is of version {}, and this program reads version {}", name,
                version, kSafeScreenVersion);
  }
  const std::uint64_t checksum = reader.number();
  if (reader.failed() || checksum != stable_hash(reader.rest())) {
    return fail("{}: the safe screen is cut short or damaged", name);
  }
  SafeScreen screen;
  reader.get(screen);
  if (reader.failed() || !reader.rest().empty() || !is_sound(screen)) {
    return fail("{}: the safe screen is malformed, or past a limit", name);
  }
  return screen;
}

}  // namespace steadylight::guard
