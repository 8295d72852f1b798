#include "assets/text/shaper.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace steadylight::assets {
namespace {

/// The glyphs of stretches that were shaped before, since a gauge shows the same numbers again and
/// again, and a long text changes in few places. It starts afresh when it is full.
class ShapeMemo {
 public:
  ShapeMemo() {
    // Only the part in use takes memory.
    keys_.reserve(kMostKeyUnits);
    glyphs_.reserve(kMostGlyphs);
    entries_.reserve(kSlots);
  }

  /// Their clusters count from the start of the stretch. Empty if they are not known.
  std::span<const FontGlyph> find(const ShapeRequest& request) {
    make_key(request);
    slot_ = std::hash<std::u16string>()(key_) % kSlots;
    if (slots_[slot_] >= entries_.size()) return {};
    const Entry& entry = entries_[slots_[slot_]];
    if (std::u16string_view(keys_).substr(entry.key, entry.key_length) != key_) return {};
    return std::span(glyphs_).subspan(entry.first, entry.count);
  }

  /// For the last request that find() was given.
  void keep(std::span<const FontGlyph> glyphs) {
    if (key_.size() > kMostKeyUnits / 4 || glyphs.size() > kMostGlyphs / 4) return;
    if (entries_.size() == kSlots || keys_.size() + key_.size() > kMostKeyUnits ||
        glyphs_.size() + glyphs.size() > kMostGlyphs) {
      keys_.clear();
      glyphs_.clear();
      entries_.clear();
    }
    slots_[slot_] = static_cast<std::uint16_t>(entries_.size());
    entries_.push_back({keys_.size(), key_.size(), glyphs_.size(), glyphs.size()});
    keys_ += key_;
    glyphs_.insert(glyphs_.end(), glyphs.begin(), glyphs.end());
  }

 private:
  static constexpr std::size_t kSlots = 4096;
  static constexpr std::size_t kMostGlyphs = 1 << 14;
  static constexpr std::size_t kMostKeyUnits = 1 << 16;

  struct Entry {
    std::size_t key;
    std::size_t key_length;
    std::size_t first;
    std::size_t count;
  };

  void add_to_key(std::size_t number) {
    key_ += static_cast<char16_t>(number);
    key_ += static_cast<char16_t>(number >> 16);
  }

  void make_key(const ShapeRequest& request) {
    // HarfBuzz looks five characters past each end, and each may take two units.
    constexpr std::size_t kContext = 10;
    const std::size_t before = std::min(request.begin, kContext);
    const std::size_t length = request.end - request.begin;
    key_.clear();
    add_to_key(request.font->serial());
    add_to_key(request.script);
    add_to_key(length);
    add_to_key(request.features.size() << 8 | before << 1 | (request.right_to_left ? 1 : 0));
    for (const FontFeature& feature : request.features) {
      add_to_key(tag_of(feature.tag.data()));
      add_to_key(feature.value);
    }
    key_ += request.text.substr(request.begin - before, before + length + kContext);
  }

  std::u16string key_;
  std::size_t slot_ = 0;
  /// Indices of entries. A stale one leads to another key.
  std::array<std::uint16_t, kSlots> slots_{};
  std::vector<Entry> entries_;
  std::u16string keys_;
  std::vector<FontGlyph> glyphs_;
};

/// A long stretch is shaped in parts of about twelve words. The letters before a space decide
/// whether a part ends there, so that a change in one place leaves the other parts as they were.
std::size_t end_of_part(const ShapeRequest& request, std::size_t begin) {
  constexpr std::size_t kLongStretch = 160, kShortestPart = 24, kWordsInPart = 8;
  if (request.end - request.begin < kLongStretch) return request.end;
  const std::u16string_view text = request.text;
  for (std::size_t at = begin + kShortestPart; at + kShortestPart < request.end; ++at) {
    if (text[at] != u' ') continue;
    if ((text[at - 1] + 3U * text[at - 2] + 5U * text[at - 3]) % kWordsInPart == 0) return at + 1;
  }
  return request.end;
}

/// With the word on either side, so that what a font does across a space is kept.
ShapeRequest with_neighbours(ShapeRequest request, std::size_t begin, std::size_t end) {
  const std::u16string_view text = request.text;
  if (begin > request.begin) --begin;
  while (begin > request.begin && text[begin - 1] != u' ') --begin;
  while (end < request.end && text[end] != u' ') ++end;
  request.begin = begin;
  request.end = std::min(end + 1, request.end);
  return request;
}

class Shaper {
 public:
  std::span<const FontGlyph> shape(const ShapeRequest& request) {
    joined_.clear();
    for (std::size_t begin = request.begin, end = 0; begin < request.end; begin = end) {
      end = end_of_part(request, begin);
      const ShapeRequest part = with_neighbours(request, begin, end);
      for (FontGlyph glyph : shape_part(part)) {
        glyph.cluster += static_cast<std::uint32_t>(part.begin);
        if (glyph.cluster >= begin && glyph.cluster < end) joined_.push_back(glyph);
      }
    }
    return joined_;
  }

 private:
  std::span<const FontGlyph> shape_part(const ShapeRequest& request) {
    if (const auto known = memo_.find(request); !known.empty()) return known;
    run_harfbuzz(request);
    collect(*request.font, static_cast<std::uint32_t>(request.begin));
    memo_.keep(glyphs_);
    return glyphs_;
  }

  void run_harfbuzz(const ShapeRequest& request) {
    features_.clear();
    for (const FontFeature& feature : request.features) {
      features_.push_back({tag_of(feature.tag.data()), feature.value, HB_FEATURE_GLOBAL_START,
                           HB_FEATURE_GLOBAL_END});
    }
    hb_buffer_t* buffer = buffer_.get();
    hb().hb_buffer_clear_contents(buffer);
    hb().hb_buffer_add_utf16(buffer, reinterpret_cast<const std::uint16_t*>(request.text.data()),
                             request.text.size(), request.begin, request.end - request.begin);
    hb().hb_buffer_set_script(buffer, request.script);
    hb().hb_buffer_set_direction(buffer,
                                 request.right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb().hb_shape(request.font->handle(), buffer, features_.data(), features_.size());
    if (request.right_to_left) hb().hb_buffer_reverse(buffer);
  }

  void collect(Font& font, std::uint32_t begin) {
    unsigned count = 0;
    const hb_glyph_info_t* infos = hb().hb_buffer_get_glyph_infos(buffer_.get(), &count);
    const hb_glyph_position_t* positions =
        hb().hb_buffer_get_glyph_positions(buffer_.get(), nullptr);
    const float em = font.em_per_unit();
    glyphs_.clear();
    for (unsigned i = 0; i < count; ++i) {
      const hb_position_t advance = positions[i].x_advance;
      const hb_position_t own =
          advance == 0 ? 0 : hb().hb_font_get_glyph_h_advance(font.handle(), infos[i].codepoint);
      glyphs_.push_back({&font.outline(infos[i].codepoint), infos[i].cluster - begin, advance * em,
                         (advance - own) * em, positions[i].x_offset * em,
                         -positions[i].y_offset * em});
    }
  }

  HbOwned<hb_buffer_t> buffer_{hb().hb_buffer_create()};
  std::vector<hb_feature_t> features_;
  std::vector<FontGlyph> glyphs_;
  std::vector<FontGlyph> joined_;
  ShapeMemo memo_;
};

}  // namespace

std::span<const FontGlyph> shape(const ShapeRequest& request) {
  thread_local Shaper shaper;
  return shaper.shape(request);
}

}  // namespace steadylight::assets
