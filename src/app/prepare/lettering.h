#pragma once

#include <string>
#include <vector>

#include "guard/safe/safe_screen.h"
#include "steadylight/base/color.h"

namespace steadylight::assets {
class Font;
}

namespace steadylight::app {

/// A mask for each of the words that is not empty, `height` pixels high.
guard::Lettering make_lettering(assets::Font& font, std::vector<std::string> words, int height);

/// One word in a colour, with its capitals centred.
Pixmap draw_word(assets::Font& font, const std::string& word, int height, Color colour);

/// All four planes, or only the alpha.
guard::Picture picture_of(const Pixmap& pixmap, int planes);

}  // namespace steadylight::app
