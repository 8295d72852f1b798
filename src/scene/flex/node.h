#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "scene/flex/tree.h"

namespace steadylight::scene::flex {

/// A length that is auto, or not known yet. Sums and products with it stay unknown.
inline constexpr float kUnknown = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kEndless = std::numeric_limits<float>::infinity();

inline bool is_known(float length) {
  return !std::isnan(length);
}

inline float known_or(float length, float otherwise) {
  return is_known(length) ? length : otherwise;
}

inline bool is_same_length(float a, float b) {
  return a == b || (!is_known(a) && !is_known(b));
}

/// The inside of a node: its box without the padding.
struct Space {
  float width = kUnknown;
  float height = kUnknown;
  /// Whether fractions may refer to the height. They may not if it came from the content.
  bool is_definite = false;
  /// Where a column wraps if its height is not definite.
  float height_limit = kEndless;

  bool operator==(const Space& other) const {
    return is_same_length(width, other.width) && is_same_length(height, other.height) &&
           is_definite == other.is_definite && height_limit == other.height_limit;
  }
};

/// All that a parent can ask about the inside of a child.
struct Question {
  enum class Kind : std::uint8_t { NaturalWidth, LeastWidth, Height, Baseline };

  Kind kind = Kind::NaturalWidth;
  Space space;

  bool operator==(const Question&) const = default;
};

/// The last few answers of a node. They spare work, and show what its parent depends on.
class Answers {
 public:
  struct Entry {
    Question question;
    float answer = 0;
    /// Whether the parent has asked since it last started afresh.
    bool is_used = true;
  };

  std::optional<float> find(const Question& question) {
    for (Entry& entry : std::span(entries_.data(), count_)) {
      if (entry.question != question) continue;
      entry.is_used = true;
      return entry.answer;
    }
    return {};
  }

  void add(const Question& question, float answer) {
    if (count_ == entries_.size()) {
      auto dropped = std::find_if(entries_.begin(), entries_.end(),
                                  [](const Entry& entry) { return !entry.is_used; });
      if (dropped == entries_.end()) {
        dropped = entries_.begin();
        is_complete_ = false;
      }
      std::move(dropped + 1, entries_.end(), dropped);
      --count_;
    }
    entries_[count_++] = {question, answer};
  }

  void mark_unused() {
    for (Entry& entry : entries_) entry.is_used = false;
    is_complete_ = true;
  }

  /// In the order of asking.
  std::span<const Entry> entries() const { return {entries_.data(), count_}; }
  /// False if an answer that the parent used was dropped for lack of room.
  bool is_complete() const { return is_complete_; }

 private:
  std::array<Entry, 6> entries_;
  std::uint8_t count_ = 0;
  bool is_complete_ = true;
};

struct Sides {
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;

  float across() const { return left + right; }
  float down() const { return top + bottom; }
  bool operator==(const Sides&) const = default;
};

/// What a parent decides for a child, before rounding.
struct Slot {
  Point position;
  Size size;
  Sides padding;
  bool has_definite_height = false;
  float height_limit = kEndless;

  Space inside() const {
    return {size.width - padding.across(), size.height - padding.down(), has_definite_height,
            height_limit};
  }
};

struct Node {
  NodeId id{};
  std::uint32_t owner = 0;
  Style style;
  bool has_content = false;

  Node* parent = nullptr;
  std::vector<Node*> children;
  /// The children that are neither hidden nor absolute.
  std::vector<Node*> flow;

  Answers answers;
  std::optional<Content> natural_content;
  Slot slot;
  /// The fractions of its unrounded position in the root, on which rounded sizes depend.
  Point phase;
  Box box;
  /// Whether lay_out() has returned it since it was attached or shown.
  bool is_reported = false;

  bool is_queued = false;
  /// `children` may list nodes that have left, and `flow` is out of date.
  bool has_untidy_children = false;
  /// Its flow must be placed anew, even in the same slot.
  bool is_flow_stale = true;
  /// So must its absolute children.
  bool is_all_stale = true;

  bool is_in_flow() const { return !style.hidden && !style.absolute; }
  bool is_row() const { return style.is_row(); }
  bool is_reversed() const {
    return style.direction == Direction::RowReversed ||
           style.direction == Direction::ColumnReversed;
  }
  bool wraps() const { return style.wrap != Wrap::None; }
  bool is_wrapping_column() const { return wraps() && !is_row(); }
};

}  // namespace steadylight::scene::flex
