#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "guard/choice_table.h"
#include "guard/rounding.h"
#include "guard/telltale.h"
#include "steadylight/present/output.h"
#include "steadylight/present/swap_chain.h"
#include "steadylight/signals/config.h"

// All that the safe screen needs, as plain data. No design, font or app file is read to show it.
namespace steadylight::guard {

/// One byte a pixel in each plane. One plane is a mask; four are premultiplied red, green and blue,
/// and alpha.
struct Picture {
  int width = 0;
  int height = 0;
  int planes = 1;
  std::string bytes;

  /// Its width over its height, or 0 if it is empty.
  float aspect() const {
    return bytes.empty() ? 0 : static_cast<float>(width) / static_cast<float>(height);
  }
};

/// Ready-made pieces of text, all of one height, with the capitals centred.
struct Lettering {
  struct Word {
    std::string text;
    Picture mask;
  };

  std::vector<Word> words;
};

/// One of several outcomes. With no `by`, it is the table's `no_data`.
template <typename Outcome>
struct Pick {
  std::string by;
  std::string by_unit;
  ChoiceTable table;
  std::vector<Outcome> outcomes;
};

/// The speed or the gear.
struct Readout {
  /// An expression's whole number or text, between two texts. Each may be empty.
  struct Wording {
    std::string before;
    std::string value;
    /// Shows the value's label, if it has one.
    bool by_label = false;
    std::string after;
  };

  Pick<Wording> wording;
  /// Values are converted to it, unless it is empty. It stands below them.
  Pick<std::string> unit;
  Rounding rounding;
  Lettering figures;
  Lettering units;
};

struct SafeDisplay {
  /// With the size of the design.
  present::DisplaySettings settings;
  present::Rotation rotation = present::Rotation::None;
  std::optional<Readout> speed;
  std::optional<Readout> gear;
  LampRules rules;
  /// One for each lamp. A lamp that the app never shows has an empty one.
  std::vector<Picture> lamps;
};

struct SafeScreen {
  /// A `[values]` entry as it starts. With a text, `number` is unused.
  struct InitialValue {
    std::string name;
    double number = 0;
    std::optional<std::string> text;
  };

  std::vector<SafeDisplay> displays;
  /// The DRM device, or empty for any.
  std::string device;
  /// Paths of replays are from the app's folder. Each `dbc` is not a path, but the file's content.
  signals::SignalsConfig signals;
  std::vector<InitialValue> values;
  /// The app's `[state] folder`, from the app's folder, or empty.
  std::string state_folder;
};

inline constexpr std::size_t kMaxSafeScreenBytes = std::size_t{128} << 20;

/// The bytes of the file, which has a version and a checksum.
std::string write_safe_screen(const SafeScreen& screen);
/// `name` starts each error. The result is whole: each index and size in it has been checked.
Result<SafeScreen> read_safe_screen(std::string_view bytes, const std::string& name);
/// `body` with the header that makes it a file.
std::string seal_safe_screen(std::string_view body);

}  // namespace steadylight::guard
