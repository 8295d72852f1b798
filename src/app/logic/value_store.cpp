#include "app/logic/value_store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "base/environment.h"
#include "base/file.h"
#include "base/log.h"
#include "steadylight/base/owned_fd.h"

namespace steadylight::app {
namespace {

constexpr const char* kStoreName = "values.toml";
constexpr int kStoreVersion = 1;

std::string store_path(const std::string& folder) {
  return folder + "/" + kStoreName;
}

std::string store_text(const HeldValues& values) {
  std::string text = fmt::format("version = {}\n\n[values]\n", kStoreVersion);
  for (const auto& [name, value] : values) {
    const auto* word = std::get_if<std::string>(&value);
    text += fmt::format("{} = {}\n", toml_string(name),
                        word ? toml_string(*word) : fmt::format("{}", std::get<double>(value)));
  }
  return text;
}

Result<> flush_to_disk(const std::string& path) {
  const OwnedFd fd(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!fd || fsync(fd.get()) != 0) return fail_errno(path);
  return {};
}

Result<> make_durable_folder(const std::filesystem::path& folder) {
  std::error_code error;
  if (std::filesystem::is_directory(folder, error)) return {};
  SL_TRY(make_durable_folder(folder.parent_path()));
  std::filesystem::create_directory(folder, error);
  if (error) return fail("{}: {}", folder.string(), error.message());
  return flush_to_disk(folder.parent_path());
}

std::string users_state_folder() {
  if (std::string chosen = environment_variable("XDG_STATE_HOME"); !chosen.empty()) return chosen;
  const std::string home = environment_variable("HOME");
  return home.empty() ? "/var/lib" : home + "/.local/state";
}

}  // namespace

std::string default_state_folder(const std::string& toml_path) {
  if (const std::string folders = environment_variable("STATE_DIRECTORY"); !folders.empty())
    return folders.substr(0, folders.find(':'));
  std::error_code ignored;
  std::string name = std::filesystem::weakly_canonical(toml_path, ignored).relative_path();
  std::ranges::replace(name, '/', '-');
  constexpr std::size_t kLongestName = 200;
  return fmt::format("{}/steadylight/{}", users_state_folder(),
                     name.substr(name.size() - std::min(name.size(), kLongestName)));
}

Result<HeldValues> load_stored_values(const std::string& folder) {
  const std::string path = store_path(folder);
  if (access(path.c_str(), F_OK) != 0 && errno == ENOENT) return {};
  SL_TRY_ASSIGN(const std::string text, read_file(path, kMaxTomlBytes));
  SL_TRY_ASSIGN(const TomlValue file, parse_toml(text, path));
  const auto version = std::ranges::find(file.items, "version", &TomlValue::key);
  const auto table = std::ranges::find(file.items, "values", &TomlValue::key);
  if (version == file.items.end() || version->number != kStoreVersion ||
      table == file.items.end()) {
    return fail("{}: not stored values of version {}", path, kStoreVersion);
  }
  HeldValues values;
  for (const TomlValue& item : table->items) {
    const bool is_text = item.kind == TomlValue::Kind::Text;
    values.push_back({item.key, is_text ? HeldValue(item.text) : HeldValue(item.number)});
  }
  return values;
}

Result<> replace_state_file(const std::string& folder, const std::string& name,
                            std::string_view bytes) {
  SL_TRY(make_durable_folder(std::filesystem::absolute(folder)));
  const OwnedFd folder_fd(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // The lock keeps a second run of the app from writing into the same draft.
  if (!folder_fd || flock(folder_fd.get(), LOCK_EX) != 0) return fail_errno(folder);
  const std::string path = folder + "/" + name;
  const std::string draft = path + ".new";
  SL_TRY(write_file(draft, bytes));
  SL_TRY(flush_to_disk(draft));
  if (rename(draft.c_str(), path.c_str()) != 0 || fsync(folder_fd.get()) != 0) {
    return fail_errno(path);
  }
  return {};
}

Result<> save_stored_values(const std::string& folder, const HeldValues& values) {
  return replace_state_file(folder, kStoreName, store_text(values));
}

HeldValues recover_stored_values(const std::string& folder) {
  const auto values = load_stored_values(folder);
  if (values) return *values;
  const std::string aside = store_path(folder) + ".unread";
  const bool moved = rename(store_path(folder).c_str(), aside.c_str()) == 0;
  log_warning("{}; starting with the initial values{}", values.error().message,
              moved ? ", and keeping the file as " + aside : "");
  return {};
}

void ValueSaver::save(HeldValues values) {
  worker_.post([&](HeldValues& unsaved) { unsaved = std::move(values); });
}

void ValueSaver::work() {
  HeldValues saved = load_stored_values(folder_).value_or(HeldValues());
  bool failing = false;
  for (Worker<HeldValues>::Delivery delivery; !delivery.is_last;) {
    delivery = worker_.take(!failing);
    HeldValues values = std::move(delivery.mail).value_or(saved);
    for (const auto& old : saved) {
      if (std::ranges::find(values, old.name, &Named<HeldValue>::name) == values.end()) {
        values.push_back(old);
      }
    }
    const auto written =
        failing || values != saved ? save_stored_values(folder_, values) : Result<>();
    if (!written && !failing) log_error("values are not being stored: {}", written.error().message);
    failing = !written;
    saved = std::move(values);
    worker_.pause(failing ? std::max<Duration>(interval_, std::chrono::seconds(1)) : interval_);
  }
}

}  // namespace steadylight::app
