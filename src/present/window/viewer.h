#pragma once

#include <string>

namespace steadylight::present {

struct ViewerSettings {
  std::string title;
  int width = 0;
  int height = 0;
  /// The SDL video drivers to try, such as "wayland,x11".
  std::string drivers;
};

/// The whole life of a window's process. It ends when the other end of `socket` closes.
[[noreturn]] void run_viewer(int socket, const ViewerSettings& settings);

}  // namespace steadylight::present
