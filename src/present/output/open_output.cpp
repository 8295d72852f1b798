#include <array>

#include "base/nearest_name.h"
#include "present/output/drivers.h"
#include "present/output/mode_request.h"

namespace steadylight::present {
namespace {

constexpr std::size_t kMaxDisplays = 8;
constexpr std::array<std::string_view, 4> kOutputNames = {"auto", "kms", "window", "virtual"};

Result<std::unique_ptr<Output>> open_any_output(const OutputSettings& settings) {
  if (settings.device_fd) return open_kms_output(settings);
  auto window = open_window_output(settings);
  if (window) return window;
  auto kms = open_kms_output(settings);
  if (kms) return kms;
  return fail("there is no display; use --output virtual to run without one\nwindow: {}\nkms: {}",
              window.error().message, kms.error().message);
}

}  // namespace

Result<OutputKind> parse_output_kind(std::string_view name) {
  for (std::size_t kind = 0; kind < kOutputNames.size(); ++kind) {
    if (kOutputNames[kind] == name) return static_cast<OutputKind>(kind);
  }
  const std::vector<std::string> known(kOutputNames.begin(), kOutputNames.end());
  return fail("there is no output '{}'{}", name, nearest_name_hint(name, known));
}

std::string_view name_of(OutputKind kind) {
  return kOutputNames[static_cast<std::size_t>(kind)];
}

Result<> check_mode(const DisplaySettings& settings) {
  SL_TRY(read_mode_request(settings));
  return {};
}

Result<std::unique_ptr<Output>> open_output(const OutputSettings& settings) {
  if (settings.displays.empty() || settings.displays.size() > kMaxDisplays) {
    return fail("an output has 1 to {} displays, not {}", kMaxDisplays, settings.displays.size());
  }
  for (const DisplaySettings& display : settings.displays) SL_TRY(check_mode(display));
  if (settings.kind == OutputKind::Virtual) return open_virtual_output(settings);
  if (settings.virtual_clock) return fail("only the virtual output can run on a virtual clock");
  if (settings.kind == OutputKind::Window) return open_window_output(settings);
  if (settings.kind == OutputKind::Kms) return open_kms_output(settings);
  return open_any_output(settings);
}

}  // namespace steadylight::present
