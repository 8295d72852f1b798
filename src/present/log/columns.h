#pragma once

#include <array>
#include <string_view>

namespace steadylight::present {

/// The frame log's header. One column for each stage follows it.
inline constexpr std::string_view kFrameLogColumns =
    "Application,ProcessID,SwapChainAddress,PresentRuntime,SyncInterval,PresentFlags,AllowsTearing,"
    "PresentMode,CPUStartTime,MsCPUBusy,MsCPUWait,MsBetweenPresents,MsInPresentAPI,"
    "MsRenderPresentLatency,MsUntilDisplayed,MsBetweenDisplayChange,DisplayedTime,DisplayLatency,"
    "MsAllInputToPhotonLatency,AnimationTime,MsAnimationError,PresentId,TargetRefresh,"
    "PresentRefresh,Estimated,Action,MsSignalToFlip,DamagedPixels";

/// By PacingAction.
inline constexpr std::array<std::string_view, 4> kActionNames = {"none", "skip", "lower",
                                                                 "restart"};

}  // namespace steadylight::present
