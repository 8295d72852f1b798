#include "faults/rig/observed_run.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>

#include "app/loop/launch.h"
#include "base/file.h"
#include "base/log.h"
#include "guard/process/shared_memory.h"
#include "present/output/screen.h"
#include "signals/socket/client.h"
#include "support/expectations.h"

namespace steadylight::test {

struct ObservedRun::Record {
  std::atomic<Instant> start;
  std::atomic<std::size_t> count;
  /// Over four hours at 60 Hz.
  std::array<Sighting, 1 << 20> sightings;
};

std::uint64_t hash_of(const PixelView& pixels) {
  std::uint64_t hash = 0;
  for (int y = 0; y < pixels.height; ++y) {
    const std::string_view row(reinterpret_cast<const char*>(pixels.row(y)),
                               pixels.width * present::bytes_per_pixel(pixels.layout));
    hash = hash * 1099511628211U + std::hash<std::string_view>()(row);
  }
  return hash;
}

ObservedRun::ObservedRun(Settings settings)
    : record_(std::static_pointer_cast<Record>(must(guard::map_shared(sizeof(Record))))) {
  settings.options.socket = socket_;
  if (settings.options.state_folder.empty()) settings.options.state_folder = folder_.path("state");
  folder_.write("log", "");
  std::fflush(nullptr);
  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("fork failed");
  setpgid(pid_, 0);
  if (pid_ == 0) be_supervisor(settings);
}

void ObservedRun::be_supervisor(const Settings& settings) const {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open(folder_.path("log").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO);
  unsetenv("NOTIFY_SOCKET");
  if (settings.set_up) settings.set_up();
  // This keeps the memory mapped, but leaves the swap chain free to use it again.
  present::MappedBuffer shown;
  std::uint64_t shown_hash = 0;
  const auto observe = [&](const present::Display& display, const guard::Flip& flip) {
    Sighting sighting{monotonic_now(), flip.drawn_by};
    if (settings.reads_pixels) {
      sighting.follows_a_tear = hash_of(shown.pixels()) != shown_hash;
      shown = dynamic_cast<const present::Screen&>(display).front()->memory;
      sighting.hash = shown_hash = hash_of(shown.pixels());
    }
    record_->sightings.at(record_->count) = sighting;
    ++record_->count;
  };
  record_->start = monotonic_now();
  const Result<> ran =
      app::launch(settings.app, settings.options, observe).and_then(app::result_of);
  if (!ran) log_error("{}", ran.error().message);
  _exit(ran ? 0 : 1);
}

ObservedRun::~ObservedRun() {
  if (pid_ == 0) return;
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

int ObservedRun::stop() {
  int status = 0;
  kill(pid_, SIGTERM);
  waitpid(std::exchange(pid_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool ObservedRun::send_signal(int pid, int number) const {
  return pid > 0 && pid_ != 0 && getpgid(pid) == pid_ && kill(pid, number) == 0;
}

Instant ObservedRun::start_time() const {
  return record_->start;
}

std::span<const Sighting> ObservedRun::sightings() const {
  return std::span(record_->sightings).first(record_->count);
}

std::string ObservedRun::log() const {
  return read_file(folder_.path("log"), 1 << 26).value_or("");
}

std::string ObservedRun::status() const {
  return signals::ask_app(socket_, "status").value_or("");
}

std::vector<ProcessStatus> ObservedRun::processes() const {
  const std::string json = status();
  std::vector<ProcessStatus> all;
  for (const char* at = json.c_str(); (at = std::strstr(at, R"({"role")")) != nullptr; ++at) {
    std::array<char, 32> role{};
    ProcessStatus process;
    char running = 0;
    std::sscanf(at, R"({"role": "%31[^"]", "pid": %d, "restarts": %d, "running": %c)", role.data(),
                &process.pid, &process.restarts, &running);
    all.push_back({role.data(), process.pid, process.restarts, running == 't'});
  }
  return all;
}

ProcessStatus ObservedRun::process(std::string_view role) const {
  for (const ProcessStatus& process : processes()) {
    if (process.role == role) return process;
  }
  return {};
}

void ObservedRun::set(std::string_view signal, double value) const {
  must(signals::ask_app(socket_, fmt::format("set {} {}", signal, value)));
}

}  // namespace steadylight::test
