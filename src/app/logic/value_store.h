#pragma once

#include <string>

#include "app/logic/values.h"
#include "app/logic/worker.h"

namespace steadylight::app {

/// The state folder of an app that names none: systemd's, or one under XDG_STATE_HOME.
std::string default_state_folder(const std::string& toml_path);

/// Empty if nothing was saved yet. Fails for a damaged file, and for one of a later version.
Result<HeldValues> load_stored_values(const std::string& folder);

/// Makes the folder if needed. After a kill or a power cut, the file is the old one or the new one.
Result<> replace_state_file(const std::string& folder, const std::string& name,
                            std::string_view bytes);

Result<> save_stored_values(const std::string& folder, const HeldValues& values);

/// As load_stored_values, but warns of a file that cannot be read, and moves it aside.
HeldValues recover_stored_values(const std::string& folder);

/// Saves on a thread of its own, at most once in `interval`, and once more when it ends. Values in
/// the file that the app no longer has are kept, for a version of it that does.
class ValueSaver {
 public:
  ValueSaver(std::string folder, Duration interval)
      : folder_(std::move(folder)), interval_(interval) {}

  /// Never waits for the disk.
  void save(HeldValues values);

 private:
  void work();

  std::string folder_;
  Duration interval_;
  Worker<HeldValues> worker_{[this] { work(); }};
};

}  // namespace steadylight::app
