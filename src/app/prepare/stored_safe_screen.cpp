#include "app/prepare/stored_safe_screen.h"

#include <sys/mman.h>

#include <algorithm>
#include <filesystem>

#include "app/logic/value_store.h"
#include "base/file.h"
#include "steadylight/base/owned_fd.h"

namespace steadylight::app {
namespace {

constexpr const char* kStoredSafeScreen = "last-good.safe";

Result<guard::SafeScreen> open_safe_screen(const std::string& path) {
  SL_TRY_ASSIGN(const auto file, MappedFile::open(path, guard::kMaxSafeScreenBytes));
  return guard::read_safe_screen(file.bytes(), path);
}

std::string beside_app(const std::string& toml_path, const std::string& path) {
  return path.empty() ? path : (std::filesystem::path(toml_path).parent_path() / path).string();
}

Result<signals::SignalPlan> plan_of(signals::SignalsConfig config, const std::string& toml_path) {
  // The plan reads each DBC from a path, and no folder need be writable.
  std::vector<OwnedFd> files;
  for (signals::SourceConfig& source : config.sources) {
    source.replay = beside_app(toml_path, source.replay);
    if (source.dbc.empty()) continue;
    const OwnedFd& file = files.emplace_back(memfd_create("dbc", MFD_CLOEXEC));
    if (!file) return fail_errno("memfd_create");
    const std::string path = fmt::format("/proc/self/fd/{}", file.get());
    SL_TRY(write_file(path, source.dbc));
    source.dbc = path;
  }
  return signals::SignalPlan::load(config);
}

signals::Value value_for(const signals::SignalInfo& signal,
                         const guard::SafeScreen::InitialValue& initial, const HeldValue* held) {
  const auto* text = std::get_if<std::string>(held);
  const auto* number = std::get_if<double>(held);
  if (initial.text) return signals::Value::of_text(text ? *text : *initial.text);
  if (text) return signals::Value::of(signal.value_of(*text).value_or(initial.number));
  return signals::Value::of(number && signal.labels.empty() ? *number : initial.number);
}

}  // namespace

std::string built_safe_screen_path(const std::string& toml_path) {
  return std::filesystem::path(toml_path).replace_extension(".safe");
}

Result<> store_safe_screen(const std::string& folder, std::string_view bytes) {
  const auto stored =
      MappedFile::open(folder + "/" + kStoredSafeScreen, guard::kMaxSafeScreenBytes);
  if (stored && stored->bytes() == bytes) return {};
  return replace_state_file(folder, kStoredSafeScreen, bytes);
}

Result<guard::SafeScreen> load_safe_screen(const std::string& folder,
                                           const std::string& toml_path) {
  auto last_good = open_safe_screen(folder + "/" + kStoredSafeScreen);
  if (last_good) return last_good;
  return open_safe_screen(built_safe_screen_path(toml_path)).map_error([&](const Error& error) {
    return Error{last_good.error().message + "\n" + error.message};
  });
}

Result<signals::SignalTable> make_safe_table(const guard::SafeScreen& screen,
                                             const std::string& folder,
                                             const std::string& toml_path, signals::Timing timing) {
  SL_TRY_ASSIGN(const auto plan, plan_of(screen.signals, toml_path));
  SL_TRY_ASSIGN(auto table, signals::SignalTable::create(plan, timing));
  HeldValues held;
  for (const std::string& place : {folder, beside_app(toml_path, screen.state_folder)}) {
    if (held.empty() && !place.empty()) held = load_stored_values(place).value_or(HeldValues());
  }
  const Instant now = timing == signals::Timing::Virtual ? Instant() : monotonic_now();
  for (const guard::SafeScreen::InitialValue& initial : screen.values) {
    const auto config =
        std::ranges::find(screen.signals.signals, initial.name, &signals::SignalConfig::name);
    if (config == screen.signals.signals.end() || !config->set_by_app) continue;
    const signals::SignalId id = *plan.catalogue().find(initial.name);
    const auto stored = std::ranges::find(held, initial.name, &Named<HeldValue>::name);
    table.set(
        id,
        value_for(plan.catalogue()[id], initial, stored == held.end() ? nullptr : &stored->value),
        now);
  }
  return table;
}

}  // namespace steadylight::app
