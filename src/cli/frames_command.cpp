#include <memory>

#include "base/file.h"
#include "cli/commands.h"
#include "present/log/frame_summary.h"

namespace steadylight::cli {

Command frames_command() {
  struct Options {
    std::string log;
    std::string plot;
  };
  const auto options = std::make_shared<Options>();
  return {
      .name = "frames",
      .help = "Sums up and plots a frame log",
      .arguments = {{"LOG", &options->log, "A CSV file written by run --frame-log", true},
                    {"-o,--output", &options->plot, "Write a plot to this SVG file"}},
      .run = [options]() -> Result<> {
        SL_TRY_ASSIGN(const std::string text, read_file(options->log, present::kMaxFrameLogBytes));
        SL_TRY_ASSIGN(const auto tables, present::read_frame_tables(text, options->log));
        for (const present::FrameTable& table : tables) {
          fmt::print("{}{}", &table == tables.data() ? "" : "\n", present::summarize_frames(table));
        }
        if (options->plot.empty()) return {};
        return write_file(options->plot, present::plot_frames(tables));
      }};
}

}  // namespace steadylight::cli
