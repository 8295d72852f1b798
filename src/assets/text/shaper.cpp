#include "assets/text/shaper.h"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cstring>
#include <optional>

namespace steadylight::assets {
namespace {

/// The glyphs of short texts, since a gauge shows the same numbers again and again.
class ShapeMemo {
 public:
  static constexpr std::size_t kMaxLength = 10;

  /// Has no padding, and so can be hashed as bytes. Script and direction follow from the text.
  struct Key {
    std::uint32_t font;
    std::array<char16_t, kMaxLength> text;
    std::array<std::array<std::uint32_t, 2>, 6> features;

    bool operator==(const Key& other) const { return std::memcmp(this, &other, sizeof(Key)) == 0; }
  };

  static std::optional<Key> key_of(const ShapeRequest& request) {
    Key key{.font = request.font->serial()};
    const bool is_whole_text = request.end - request.begin == request.text.size();
    if (!is_whole_text || request.text.size() > kMaxLength ||
        request.features.size() > key.features.size()) {
      return {};
    }
    std::copy(request.text.begin(), request.text.end(), key.text.begin());
    std::transform(request.features.begin(), request.features.end(), key.features.begin(),
                   std::bit_cast<std::array<std::uint32_t, 2>, FontFeature>);
    return key;
  }

  std::span<const FontGlyph> find(const Key& key) const {
    const std::size_t slot = slot_of(key);
    if (!filled_[slot] || entries_[slot].key != key) return {};
    return {entries_[slot].glyphs.data(), entries_[slot].count};
  }

  void keep(const Key& key, std::span<const FontGlyph> glyphs) {
    if (glyphs.size() > kMaxLength) return;
    const std::size_t slot = slot_of(key);
    filled_.set(slot);
    entries_[slot].key = key;
    entries_[slot].count = glyphs.size();
    std::copy(glyphs.begin(), glyphs.end(), entries_[slot].glyphs.begin());
  }

 private:
  static constexpr std::size_t kSlots = 2048;

  struct Entry {
    Key key;
    std::size_t count;
    std::array<FontGlyph, kMaxLength> glyphs;
  };

  static std::size_t slot_of(const Key& key) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(&key), sizeof(key)}) %
           kSlots;
  }

  std::bitset<kSlots> filled_;
  // Left unwritten, so that only the slots in use take memory.
  std::unique_ptr<Entry[]> entries_ = std::make_unique_for_overwrite<Entry[]>(kSlots);
};

class Shaper {
 public:
  std::span<const FontGlyph> shape(const ShapeRequest& request) {
    const auto key = ShapeMemo::key_of(request);
    if (key) {
      if (const auto known = memo_.find(*key); !known.empty()) return known;
    }
    run_harfbuzz(request);
    collect(*request.font);
    if (key) memo_.keep(*key, glyphs_);
    return glyphs_;
  }

 private:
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

  void collect(Font& font) {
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
      glyphs_.push_back({&font.outline(infos[i].codepoint), infos[i].cluster, advance * em,
                         (advance - own) * em, positions[i].x_offset * em,
                         -positions[i].y_offset * em});
    }
  }

  HbOwned<hb_buffer_t> buffer_{hb().hb_buffer_create()};
  std::vector<hb_feature_t> features_;
  std::vector<FontGlyph> glyphs_;
  ShapeMemo memo_;
};

}  // namespace

std::span<const FontGlyph> shape(const ShapeRequest& request) {
  thread_local Shaper shaper;
  return shaper.shape(request);
}

}  // namespace steadylight::assets
