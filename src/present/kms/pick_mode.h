#pragma once

#include "present/kms/drm_objects.h"
#include "present/output/mode_request.h"

namespace steadylight::present {

/// The exact rate that the timings give.
Rate rate_of(const drmModeModeInfo& timings);
bool same_timings(const drmModeModeInfo& a, const drmModeModeInfo& b);

/// `current` is what the connector shows now, or null. It is kept if the request allows it.
Result<drmModeModeInfo> pick_mode(const drmModeConnector& connector, const ModeRequest& request,
                                  const drmModeModeInfo* current);

}  // namespace steadylight::present
