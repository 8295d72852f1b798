#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "design/document.h"
#include "render/cpu/cpu_renderer.h"
#include "scene/scene.h"

// Builds small designs in code, and shows them on the CPU renderer.
namespace steadylight::scene {

inline constexpr Color kRed{1, 0, 0, 1};
inline constexpr Color kGreen{0, 1, 0, 1};
inline constexpr Color kBlue{0, 0, 1, 1};
inline constexpr Color kWhite{1, 1, 1, 1};
inline constexpr std::uint32_t kRedPixel = 0xffff0000;
inline constexpr std::uint32_t kGreenPixel = 0xff00ff00;
inline constexpr std::uint32_t kBluePixel = 0xff0000ff;
inline constexpr std::uint32_t kWhitePixel = 0xffffffff;
inline constexpr int kSide = 100;

design::Paints solid(Color color);

/// At a fixed place in its parent. A clear colour means no fill.
design::Node box(std::string name, Rect place, Color fill = {},
                 std::vector<design::Node> children = {});
design::Node ellipse(std::string name, Rect place, Color fill);
design::Node vector(std::string name, Rect place, const std::vector<Point>& corners, Color fill);
/// In Inter, and as large as its content.
design::Node label(std::string name, Point place, std::string content);
design::Node in_flow(design::Node node);
/// A row that hugs its children.
design::Node row(std::string name, Point place, std::vector<design::Node> children);
/// The frame "root", kSide units square.
design::Node root(std::vector<design::Node> children);
/// `content` as the variant with these properties, such as "gear=P".
design::Node variant(const std::string& set, const std::string& properties, design::Node content);
design::Node instance(std::string name, design::Node of, Point place = {});

Resources resources_of(const std::vector<design::Node>& views, design::Variables variables = {});

/// The view "root", drawn over white.
class Screen {
 public:
  explicit Screen(const Resources& resources, bool animated = false);
  explicit Screen(const std::vector<design::Node>& views, bool animated = false);

  Handle operator[](const std::string& name) { return scene.select({name}); }
  /// Resolves for a time that much later, and draws what changed. Returns whether it animates.
  bool show(double seconds = 0);
  std::uint32_t at(int x, int y);
  Rect bounds(const std::string& name);
  std::string problems();
  /// Of the last patch.
  std::vector<displaylist::Group> groups() const;
  bool only_sets_items() const;

  Scene scene;
  displaylist::Patch patch;
  Pixmap picture{kSide, kSide};

 private:
  render::CpuRenderer renderer_;
  Instant now_;
  int age_ = 0;
};

}  // namespace steadylight::scene
