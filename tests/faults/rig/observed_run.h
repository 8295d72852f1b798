#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "steadylight/app/run.h"
#include "support/paths.h"

namespace steadylight::test {

std::uint64_t hash_of(const PixelView& pixels);

/// One picture that reached the display.
struct Sighting {
  /// When the supervisor learnt of its flip, which is no sooner than the flip.
  Instant time;
  /// The renderer, or 0 for the supervisor.
  int drawn_by = 0;
  std::uint64_t hash = 0;
  /// The picture before it was written to while it was on display.
  bool follows_a_tear = false;
};

struct ProcessStatus {
  std::string role;
  int pid = 0;
  int restarts = 0;
  bool running = false;
};

/// An app that runs as `steadylight run` does, in a process group of its own, with an eye on the
/// memory that its display scans out.
class ObservedRun {
 public:
  struct Settings {
    app::Definition app;
    /// The socket is filled in, and so is the state folder if it is empty.
    app::RunOptions options{.output = present::OutputKind::Virtual,
                            .renderer = render::RendererKind::Cpu};
    bool reads_pixels = true;
    /// Runs first, in the supervisor's process.
    std::function<void()> set_up;
  };

  explicit ObservedRun(Settings settings);
  ObservedRun(const ObservedRun&) = delete;
  ObservedRun& operator=(const ObservedRun&) = delete;
  ~ObservedRun();

  /// No later than the first line of a replay.
  Instant start_time() const;
  std::span<const Sighting> sightings() const;
  /// Its standard error so far.
  std::string log() const;

  const std::string& socket() const { return socket_; }
  /// The JSON of `status`. Empty if the app gives none.
  std::string status() const;
  std::vector<ProcessStatus> processes() const;
  /// With pid 0 if there is no such role.
  ProcessStatus process(std::string_view role) const;
  void set(std::string_view signal, double value) const;

  /// Does nothing, and returns false, unless `pid` is one of this run's processes.
  bool send_signal(int pid, int number) const;
  /// Sends SIGTERM, and returns the exit status.
  int stop();

 private:
  struct Record;
  [[noreturn]] void be_supervisor(const Settings& settings) const;

  ScratchFolder folder_;
  std::string socket_ = folder_.path("socket");
  std::shared_ptr<Record> record_;
  pid_t pid_ = 0;
};

}  // namespace steadylight::test
