#include "present/kms/route.h"

#include <strings.h>

#include <algorithm>

#include "present/kms/pick_mode.h"
#include "present/output/framebuffer.h"

namespace steadylight::present {
namespace {

struct CrtcChoice {
  DrmCrtc crtc;
  std::uint32_t bit = 0;  ///< Its bit in masks of possible CRTCs.
};

bool in_use(std::span<const Route* const> others, std::uint32_t object) {
  return std::any_of(others.begin(), others.end(), [&](const Route* route) {
    return route->crtc.id() == object || route->plane.id() == object;
  });
}

CrtcChoice pick_crtc(int card, const drmModeConnector& connector, std::uint32_t current,
                     std::span<const Route* const> others) {
  const std::uint32_t possible = drmModeConnectorGetPossibleCrtcs(card, &connector);
  const DrmResources resources(drmModeGetResources(card));
  const auto rank = [&](const drmModeCrtc& crtc) {
    return crtc.crtc_id == current ? 0 : crtc.mode_valid == 0 ? 1 : 2;
  };
  CrtcChoice best;
  for (int i = 0; resources && i < resources->count_crtcs; ++i) {
    if ((possible >> i & 1) == 0 || in_use(others, resources->crtcs[i])) continue;
    DrmCrtc crtc(drmModeGetCrtc(card, resources->crtcs[i]));
    if (crtc && (!best.crtc || rank(*crtc) < rank(*best.crtc))) best = {std::move(crtc), 1U << i};
  }
  return best;
}

Result<> pick_planes(int card, std::uint32_t crtc_bit, PixelLayout layout,
                     std::span<const Route* const> others, Route& route) {
  const std::vector<DrmPlane> planes = read_planes(card);
  const drmModePlane* primary = nullptr;
  for (const DrmPlane& plane : planes) {
    const bool on_ours = plane->crtc_id == route.crtc.id();
    if ((plane->possible_crtcs & crtc_bit) == 0 || (plane->crtc_id != 0 && !on_ours)) continue;
    if (in_use(others, plane->plane_id) || (primary != nullptr && !on_ours)) continue;
    DrmObject object(card, plane->plane_id);
    if (object.value_of("type") == DRM_PLANE_TYPE_PRIMARY) {
      primary = plane.get();
      route.plane = std::move(object);
    } else if (on_ours) {
      route.strays.push_back(std::move(object));
    }
  }
  if (primary == nullptr) return fail("{} has no free primary plane", route.name);
  const std::span formats(primary->formats, primary->count_formats);
  if (std::count(formats.begin(), formats.end(), static_cast<std::uint32_t>(format_of(layout))) ==
      0) {
    const bool narrow = layout == PixelLayout::Rgb565;
    return fail("{} cannot show the format {}; try {}", route.name, narrow ? "RGB565" : "XRGB8888",
                narrow ? "XRGB8888" : "RGB565");
  }
  return {};
}

}  // namespace

bool is_asked_for(const drmModeConnector& connector, const DisplaySettings& settings) {
  return settings.connector.empty() ||
         strcasecmp(settings.connector.c_str(), connector_name(connector).c_str()) == 0;
}

Result<Route> find_route(int card, const drmModeConnector& connector,
                         const DisplaySettings& settings, std::span<const Route* const> others) {
  Route route{connector_name(connector), DrmObject(card, connector.connector_id)};
  const auto current = static_cast<std::uint32_t>(route.connector.value_of("CRTC_ID"));
  const CrtcChoice choice = pick_crtc(card, connector, current, others);
  if (!choice.crtc) {
    return fail("the device has no CRTC left for {}; use fewer displays", route.name);
  }
  route.crtc = DrmObject(card, choice.crtc->crtc_id);
  const bool lit = choice.crtc->crtc_id == current && route.crtc.value_of("ACTIVE") != 0;
  if (lit) {
    route.before = *choice.crtc;
    for (const DrmObject& driven : connectors_on(card, current))
      route.connectors_before.push_back(driven.id());
  }
  SL_TRY(pick_planes(card, choice.bit, settings.layout, others, route));
  if (settings.layout == PixelLayout::Argb8888) route.modifiers = read_modifiers(card, route.plane);
  SL_TRY_ASSIGN(const ModeRequest request, read_mode_request(settings));
  SL_TRY_ASSIGN(route.timings, pick_mode(connector, request, lit ? &route.before.mode : nullptr));
  route.first_listed = connector.modes[0];
  route.takes_over = lit && same_timings(route.timings, route.before.mode);
  return route;
}

}  // namespace steadylight::present
