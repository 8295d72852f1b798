#pragma once

#include <string>

// From the Debian packages in packages/test.txt and packages/build.txt.
namespace steadylight::assets {

inline const std::string kInter = "/usr/share/fonts/opentype/inter";
inline const std::string kVariableInter = "/usr/share/fonts/truetype/inter-vf/Inter.var.ttf";
inline const std::string kDejaVu = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
inline const std::string kChineseCollection = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc";
inline const std::string kDevanagari = "/usr/share/fonts/truetype/lohit-devanagari";
inline const std::string kThai = "/usr/share/fonts/opentype/tlwg/Loma.otf";

}  // namespace steadylight::assets
