#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <memory>

#include "base/log.h"
#include "cli/commands.h"
#include "signals/can/log_json.h"
#include "signals/text/lines.h"

namespace steadylight::cli {
namespace {

constexpr std::size_t kMaxListedFaults = 10;

struct DecodeOptions {
  std::string dbc;
  std::string log = "-";
  bool j1939 = false;
};

Result<signals::Lines> open_log(const std::string& path) {
  const bool piped = path == "-";
  OwnedFd fd(piped ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!fd) return fail_errno(path);
  return signals::Lines(piped ? "standard input" : path, std::move(fd));
}

Result<> print_frames(signals::Lines& lines, const signals::LogJsonWriter& writer) {
  std::string json;
  std::size_t bad_lines = 0;
  while (true) {
    // A live candump is followed frame by frame, and a file block by block.
    if (!lines.has_buffered_line() && std::fflush(stdout) != 0)
      return fail_errno("standard output");
    SL_TRY_ASSIGN(const std::string_view text, lines.next());
    if (text.empty()) break;
    const Result<signals::LogLine> line = signals::parse_log_line(text);
    if (!line && ++bad_lines <= kMaxListedFaults)
      log_warning("{}", lines.fault(line.error().message).value().message);
    json.clear();
    if (line) writer.append(*line, json);
    std::fwrite(json.data(), 1, json.size(), stdout);
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) return fail_errno("standard output");
  if (bad_lines > 0) return fail("{} of the log's lines could not be read", bad_lines);
  return {};
}

Result<> decode_log(const DecodeOptions& options) {
  SL_TRY_ASSIGN(const signals::Database database, signals::load_dbc(options.dbc));
  for (std::size_t i = 0; i < std::min(database.faults.size(), kMaxListedFaults); ++i)
    log_warning("{}", database.faults[i]);
  if (database.faults.size() > kMaxListedFaults)
    log_warning("{}: {} lines are broken in all", options.dbc, database.faults.size());
  SL_TRY_ASSIGN(signals::Lines lines, open_log(options.log));
  return print_frames(lines, signals::LogJsonWriter(database, options.j1939));
}

}  // namespace

Command can_command() {
  const auto options = std::make_shared<DecodeOptions>();
  Command decode{
      .name = "decode",
      .help = "Prints the signals of each frame of a candump log, as a JSON object a line",
      .arguments = {{"DBC", &options->dbc, "The DBC file", true},
                    {"LOG", &options->log, "The candump log (default: standard input)"},
                    {"--j1939", &options->j1939,
                     "Take 29-bit ids as J1939, whatever the DBC says"}},
      .run = [options] { return decode_log(*options); }};
  return {.name = "can", .help = "Works with CAN logs", .subcommands = {std::move(decode)}};
}

}  // namespace steadylight::cli
