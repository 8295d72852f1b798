#include "present/kms/pick_mode.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace steadylight::present {
namespace {

/// 59.94 passes for 60, unless there is a nearer one.
constexpr double kRateTolerance = 0.5;

/// Timings with the blanking of CVT's reduced blanking: 160 pixels a line and 460 µs a frame.
drmModeModeInfo custom_timings(const ModeRequest& request) {
  const double hertz = request.hertz.value_or(60);
  const double blank_share = 460e-6 * hertz;
  const int blank_lines =
      std::max(19, static_cast<int>(std::ceil(request.height * blank_share / (1 - blank_share))));
  const auto across = [&](int more) { return static_cast<std::uint16_t>(request.width + more); };
  const auto down = [&](int more) { return static_cast<std::uint16_t>(request.height + more); };
  drmModeModeInfo timings{.hdisplay = across(0),
                          .hsync_start = across(48),
                          .hsync_end = across(80),
                          .htotal = across(160),
                          .vdisplay = down(0),
                          .vsync_start = down(3),
                          .vsync_end = down(13),
                          .vtotal = down(blank_lines),
                          .vrefresh = static_cast<std::uint32_t>(std::lround(hertz)),
                          .flags = DRM_MODE_FLAG_PHSYNC | DRM_MODE_FLAG_NVSYNC,
                          .type = DRM_MODE_TYPE_USERDEF};
  timings.clock = std::max(1L, std::lround(hertz * timings.htotal * timings.vtotal / 1000));
  fmt::format_to_n(timings.name, sizeof(timings.name) - 1, "{}x{}", request.width, request.height);
  return timings;
}

double rate_error(const drmModeModeInfo& timings, const ModeRequest& request) {
  return request.hertz ? std::abs(rate_of(timings).hertz() - *request.hertz) : 0;
}

bool meets(const drmModeModeInfo& timings, const ModeRequest& request) {
  return !request.named ||
         (timings.hdisplay == request.width && timings.vdisplay == request.height &&
          rate_error(timings, request) <= kRateTolerance);
}

Failure unknown_mode(const drmModeConnector& connector, const ModeRequest& request) {
  std::string offered;
  for (const drmModeModeInfo& timings : std::span(connector.modes, connector.count_modes)) {
    offered += fmt::format("{}{}x{}@{:.4g}", offered.empty() ? "" : ", ", timings.hdisplay,
                           timings.vdisplay, rate_of(timings).hertz());
  }
  return fail(
      "{} has no mode {}x{}{}; choose one that it lists, or add ' custom' to try it anyway\n"
      "it lists: {}",
      connector_name(connector), request.width, request.height,
      request.hertz ? fmt::format("@{}", *request.hertz) : "", offered);
}

}  // namespace

Rate rate_of(const drmModeModeInfo& timings) {
  std::int64_t pixels_per_second = std::int64_t{timings.clock} * 1000;
  std::int64_t pixels =
      std::int64_t{timings.htotal} * timings.vtotal * std::max<int>(timings.vscan, 1);
  if ((timings.flags & DRM_MODE_FLAG_INTERLACE) != 0) pixels_per_second *= 2;
  if ((timings.flags & DRM_MODE_FLAG_DBLSCAN) != 0) pixels *= 2;
  if (pixels_per_second == 0 || pixels == 0) return {};
  const std::int64_t common = std::gcd(pixels_per_second, pixels);
  return {pixels_per_second / common, pixels / common};
}

bool same_timings(const drmModeModeInfo& a, const drmModeModeInfo& b) {
  const auto timings = [](const drmModeModeInfo& mode) {
    return std::tie(mode.clock, mode.hdisplay, mode.hsync_start, mode.hsync_end, mode.htotal,
                    mode.vdisplay, mode.vsync_start, mode.vsync_end, mode.vtotal, mode.flags);
  };
  return timings(a) == timings(b);
}

Result<drmModeModeInfo> pick_mode(const drmModeConnector& connector, const ModeRequest& request,
                                  const drmModeModeInfo* current) {
  if (current != nullptr && meets(*current, request)) return *current;
  // A virtual machine's screen has no size of its own, so it takes the content's.
  if (!request.named && connector.connector_type == DRM_MODE_CONNECTOR_VIRTUAL) {
    return custom_timings(request);
  }
  const auto rank = [&](const drmModeModeInfo& timings) {
    return std::tuple((timings.flags & DRM_MODE_FLAG_INTERLACE) != 0, rate_error(timings, request),
                      (timings.type & DRM_MODE_TYPE_PREFERRED) == 0);
  };
  const drmModeModeInfo* best = nullptr;
  for (const drmModeModeInfo& timings : std::span(connector.modes, connector.count_modes)) {
    if (meets(timings, request) && (best == nullptr || rank(timings) < rank(*best)))
      best = &timings;
  }
  if (best != nullptr) return *best;
  if (request.custom) return custom_timings(request);
  return unknown_mode(connector, request);
}

}  // namespace steadylight::present
