#pragma once

#include <algorithm>
#include <cstdlib>

#include "render/drawing.h"
#include "render/renderer.h"

namespace steadylight::test {

/// The largest difference in any channel.
inline int levels_apart(const Pixmap& one, const Pixmap& other) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(one.pixels.data());
  const auto* second = reinterpret_cast<const std::uint8_t*>(other.pixels.data());
  int most = 0;
  for (std::size_t i = 0, count = one.pixels.size() * 4; i < count; ++i) {
    const int apart = std::abs(first[i] - second[i]);
    if (apart > most) most = apart;
  }
  return most;
}

inline render::RendererSettings gles_settings(int width, int height, Color background = {}) {
  render::RendererSettings settings{render::RendererKind::Gles, width, height, background};
  settings.gpu.warms_up = false;
  return settings;
}

/// Both renderers, given the same changes. Each redraws only its damage.
struct RendererPair {
  explicit RendererPair(const render::RendererSettings& settings)
      : cpu({settings.width, settings.height, settings.background}),
        gpu(render::Renderer::create(settings).value()),
        by_cpu(settings.width, settings.height),
        by_gpu(by_cpu) {}

  /// Returns how many levels the two pictures are apart.
  int draw(displaylist::Patch patch) {
    displaylist::Patch copy = patch;
    cpu.apply(copy);
    gpu.apply(patch);
    cpu.draw(by_cpu.view(), 1);
    gpu.draw(by_gpu.view(), 1);
    return levels_apart(by_cpu, by_gpu);
  }
  /// Fails if the CPU has taken over.
  render::GpuCounts counts() const { return gpu.gpu_counts().value(); }

  render::CpuRenderer cpu;
  render::Renderer gpu;
  Pixmap by_cpu;
  Pixmap by_gpu;
};

}  // namespace steadylight::test
