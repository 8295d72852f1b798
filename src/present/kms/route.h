#pragma once

#include <span>
#include <string>
#include <vector>

#include "present/kms/drm_objects.h"
#include "steadylight/present/output.h"

namespace steadylight::present {

/// The way from a buffer to a screen.
struct Route {
  std::string name;
  DrmObject connector;
  DrmObject crtc;
  DrmObject plane;
  /// The other planes that were on the CRTC, such as a boot splash's cursor.
  std::vector<DrmObject> strays;
  /// Those of the primary plane, as Screen::modifiers gives them.
  std::vector<std::uint64_t> modifiers;
  drmModeModeInfo timings{};
  /// The first mode that the screen listed. If that changes, it is another screen.
  drmModeModeInfo first_listed{};
  /// The CRTC as we found it, if it drove this screen.
  drmModeCrtc before{};
  /// All the connectors that it drove then.
  std::vector<std::uint32_t> connectors_before;
  /// The screen shows these timings already, so no modeset is needed.
  bool takes_over = false;
};

/// True if the settings name this connector, in any letter case, or name none.
bool is_asked_for(const drmModeConnector& connector, const DisplaySettings& settings);

/// Prefers the CRTC that drives the connector now. `others` are the routes in use.
Result<Route> find_route(int card, const drmModeConnector& connector,
                         const DisplaySettings& settings, std::span<const Route* const> others);

}  // namespace steadylight::present
