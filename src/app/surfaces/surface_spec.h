#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/camera/camera.h"
#include "app/spec/binding_spec.h"

// A `[[surface]]` as written. docs/external-surfaces.md describes each key.
namespace steadylight::app {

enum class SurfaceFit : std::uint8_t { Cover, Contain, Stretch };

struct SurfaceSpec {
  NodeName node;
  Duration timeout = std::chrono::milliseconds(200);
  /// Names or numbers.
  std::vector<std::string> users;
  SurfaceFit fit = SurfaceFit::Cover;
  bool mirror = false;
  /// An image of the design or of its images folder.
  std::string no_picture;
  /// The producer that the app starts.
  std::optional<CameraSource> camera;

  const std::string& tag() const { return node.path.back(); }
};

void describe(TomlSection& section, SurfaceSpec& surface);

}  // namespace steadylight::app
