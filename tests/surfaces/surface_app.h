#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "assets/image/decode.h"
#include "steadylight/app/surface_producer.h"
#include "support/program.h"

namespace steadylight::test {

inline constexpr int kNodeSide = 64;
inline constexpr std::uint32_t kNoPictureGround = 0xff1c1f24;

inline Instant far_deadline() {
  return monotonic_now() + std::chrono::minutes(2);
}

/// Tries until the app listens. A refusal is returned.
inline app::SurfaceProducer::Outcome<app::SurfaceProducer> connect_patiently(
    const app::SurfaceRequest& request) {
  for (const Instant end = far_deadline();;
       std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    auto producer = app::SurfaceProducer::connect(request, end);
    if (producer || producer.error().refused || monotonic_now() > end) return producer;
  }
}

inline void fill(const app::SurfaceBuffer& buffer, std::uint32_t pixel) {
  const std::span<std::byte> bytes = buffer.mapping.bytes();
  std::fill_n(reinterpret_cast<std::uint32_t*>(bytes.data()), bytes.size() / 4, pixel);
}

inline testing::AssertionResult is_near(std::uint32_t pixel, std::uint32_t expected, int levels) {
  for (const int shift : {0, 8, 16}) {
    if (std::abs(static_cast<int>((pixel >> shift & 255) - (expected >> shift & 255))) > levels)
      return testing::AssertionFailure() << fmt::format("{:08x} is not {:08x}", pixel, expected);
  }
  return testing::AssertionSuccess();
}

/// An app whose design is a row of square nodes, with a socket for surfaces of its own.
class SurfaceApp {
 public:
  /// Each node is a name and its place in the row.
  SurfaceApp(const std::vector<std::pair<std::string, float>>& nodes, const std::string& toml) {
    const auto box = [](float left, float width) {
      return fmt::format(
          R"("absoluteBoundingBox": {{"x": {0}, "y": 0, "width": {1}, "height": {2}}},
             "size": {{"x": {1}, "y": {2}}}, "relativeTransform": [[1, 0, {0}], [0, 1, 0]])",
          left * kNodeSide, width * kNodeSide, kNodeSide);
    };
    std::string children;
    for (const auto& [name, place] : nodes) {
      children += fmt::format(R"({}{{"id": "2:{}", "name": "{}", "type": "RECTANGLE", {},
          "fills": [{{"type": "SOLID", "color": {{"r": 1, "g": 1, "b": 0, "a": 1}}}}]}})",
                              children.empty() ? "" : ",", children.size(), name, box(place, 1));
    }
    folder.write("design.json", fmt::format(R"({{"document": {{"id": "0:0", "type": "DOCUMENT",
        "children": [{{"id": "0:1", "name": "Page", "type": "CANVAS", "children": [
        {{"id": "1:1", "name": "root", "type": "FRAME", {}, "children": [{}]}}]}}]}}}})",
                                            box(0, nodes.size()), children));
    folder.write("app.toml", "[design]\nfile = 'design.json'\nroot = 'root'\n" + toml);
    setenv("STEADYLIGHT_SURFACES", folder.path("surfaces").c_str(), 1);
  }

  /// Runs on the virtual clock, and keeps the last frame.
  std::vector<std::string> command(int frames, const std::vector<std::string>& more = {}) const {
    std::vector<std::string> words{
        program_path(),         "run",          folder.path("app.toml"), "--fast", "--frames",
        std::to_string(frames), "--screenshot", folder.path("last.png")};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }
  Pixmap last_frame() const { return assets::read_image(folder.path("last.png")).value(); }

  ScratchFolder folder;
};

}  // namespace steadylight::test
