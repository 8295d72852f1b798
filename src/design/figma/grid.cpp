#include <algorithm>
#include <charconv>
#include <cmath>

#include "design/figma/layer.h"
#include "design/tracks.h"

namespace steadylight::design::figma {
namespace {

/// Figma rounds tracks to whole pixels.
constexpr float kCellSlack = 1.01F;

std::string_view without_spaces_before(std::string_view text) {
  return text.substr(std::min(text.size(), text.find_first_not_of(' ')));
}

/// Takes a word, with what it has in brackets, from the front of `rest`.
std::string_view take_word(std::string_view& rest) {
  int depth = 0;
  std::size_t end = 0;
  for (; end < rest.size() && (depth > 0 || rest[end] != ' '); ++end) {
    depth += (rest[end] == '(') - (rest[end] == ')');
  }
  const std::string_view word = rest.substr(0, end);
  rest = without_spaces_before(rest.substr(end));
  return word;
}

float number_in(std::string_view text) {
  float number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number > 0 ? std::min(number, 1e6F) : 0;
}

/// Of "name(first, second)".
std::string_view second_argument(std::string_view call) {
  call.remove_suffix(1);
  return without_spaces_before(call.substr(call.find(',') + 1));
}

Track read_track(std::string_view word) {
  if (word.starts_with("minmax(")) word = second_argument(word);
  if (word.ends_with("fr")) return {Track::Kind::Share, number_in(word)};
  if (word.ends_with("px")) return {Track::Kind::Fixed, number_in(word)};
  return {Track::Kind::Hug, 0};
}

/// `css` is a grid-template, such as "120px repeat(2,minmax(0,1fr)) fit-content(100%)".
std::vector<Track> read_tracks(std::string_view css, const Value& count) {
  constexpr std::string_view kRepeat = "repeat(";
  std::vector<Track> tracks;
  for (css = without_spaces_before(css); !css.empty() && tracks.size() < kMaxTracks;) {
    const std::string_view word = take_word(css);
    const bool repeats = word.starts_with(kRepeat);
    for (float left = repeats ? number_in(word.substr(kRepeat.size())) : 1; left >= 1; --left) {
      std::string_view part = repeats ? second_argument(word) : word;
      if (part.empty() || tracks.size() == kMaxTracks) break;
      while (!part.empty() && tracks.size() < kMaxTracks) {
        tracks.push_back(read_track(take_word(part)));
      }
    }
  }
  if (tracks.empty()) tracks.resize(std::clamp(static_cast<int>(count.number()), 1, kMaxTracks));
  return tracks;
}

CellSpan read_span(const Value& first, const Value& count, const Value& align) {
  const auto within = [](float number, int least) {
    return static_cast<std::int16_t>(std::clamp(static_cast<int>(number), least, kMaxTracks));
  };
  return {within(first.number(), 0), within(count.number(1), 1),
          align.choose<Align>({{"CENTER", Align::Centre}, {"MAX", Align::End}}, Align::Start)};
}

/// One axis of a grid, as the file has stored it.
struct StoredAxis {
  struct Child {
    CellSpan span;
    float start = 0;
    float length = 0;
  };

  std::vector<Track> tracks;
  float gap = 0;
  float room = 0;
  bool hugs = false;
  std::vector<Child> children;

  /// Whether layout will put each child on its stored place.
  bool explains_children() {
    std::vector<TrackDemand> demands;
    for (const Child& child : children) {
      const auto first = static_cast<std::size_t>(child.span.first);
      const auto count = static_cast<std::size_t>(child.span.count);
      if (first + count > tracks.size()) return false;
      if (child.span.align != Align::Stretch) demands.push_back({first, count, child.length});
    }
    SizedTracks sized;
    sized.size(tracks, NAN, gap, demands);
    // What a filling child needs by itself is not stored, so it keeps its track from shrinking.
    for (const Child& child : children) {
      Track& track = tracks[child.span.first];
      if (track.kind == Track::Kind::Hug && child.span.count == 1 &&
          child.length > sized.length(child.span.first, 1)) {
        track.value = std::max(track.value, child.length);
      }
    }
    sized.size(tracks, NAN, gap, demands);
    hugs = hugs && std::abs(sized.total() - room) < 0.01F;
    sized.size(tracks, room, gap, demands);
    return std::ranges::all_of(children, [&](const Child& child) {
      const Align align = child.span.align;
      const float spare = sized.length(child.span.first, child.span.count) - child.length;
      const float share = align == Align::Centre ? 0.5F : align == Align::End ? 1 : 0;
      return std::abs(sized.start(child.span.first) + share * spare - child.start) < kCellSlack &&
             (align != Align::Stretch || std::abs(spare) < kCellSlack);
    });
  }
};

}  // namespace

void read_cell(const Value& layer, Node& node) {
  node.layout.column = read_span(layer["gridColumnAnchorIndex"], layer["gridColumnSpan"],
                                 layer["gridChildHorizontalAlign"]);
  node.layout.row =
      read_span(layer["gridRowAnchorIndex"], layer["gridRowSpan"], layer["gridChildVerticalAlign"]);
}

bool read_grid(const Value& layer, Node& node) {
  Layout& layout = node.layout;
  const Sides<float>& padding = layout.padding;
  StoredAxis across{read_tracks(layer["gridColumnsSizing"].text, layer["gridColumnCount"]),
                    layer["gridColumnGap"].number(), node.size.width - padding.left - padding.right,
                    hugs_content(layer, true)};
  StoredAxis down{read_tracks(layer["gridRowsSizing"].text, layer["gridRowCount"]),
                  layer["gridRowGap"].number(), node.size.height - padding.top - padding.bottom,
                  hugs_content(layer, false)};
  for (const Node& child : node.children) {
    if (child.layout.absolute || !child.visible.value) continue;
    const Rect& box = child.designed_box;
    across.children.push_back({child.layout.column, box.left - padding.left, box.width()});
    down.children.push_back({child.layout.row, box.top - padding.top, box.height()});
  }
  if (!across.explains_children() || !down.explains_children()) return false;
  if (across.hugs) layout.width = {};
  if (down.hugs) layout.height = {};
  layout.gap = across.gap;
  layout.line_gap = down.gap;
  layout.grid =
      std::make_shared<GridTracks>(GridTracks{std::move(across.tracks), std::move(down.tracks)});
  return true;
}

}  // namespace steadylight::design::figma
