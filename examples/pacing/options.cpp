#include "options.h"

#include <cmath>
#include <cstdlib>
#include <string_view>

using namespace steadylight;

const char* const kUsage = R"(usage: pacing [OPTION VALUE]...
  --output auto|kms|window|virtual
  --rate F             frames a second of the content, such as 24 (one a refresh)
  --back-buffers N     2 to 4
  --seconds S          stop after so long
  --frame-log OUT.csv
  --clock FILE         follow the positions, in seconds, that come as lines from this pipe
Keys, in the window or on standard input:
  1 to 9  stall for so many refreshes beyond what the queue hides
  r       stall for over a second, which restarts the schedule
  o       overload on or off: each frame takes 1.4 refreshes
  q       quit
)";

namespace {

Result<double> number(std::string_view option, const char* text, double least, double most) {
  char* end = nullptr;
  const double value = std::strtod(text, &end);
  if (end != text && *end == '\0' && value >= least && value <= most) return value;
  return fail("{} takes a number from {} to {}", option, least, most);
}

}  // namespace

Result<Options> parse_options(int argc, char** argv) {
  Options options;
  options.output.displays = {{.width = 960, .height = 240}};
  options.output.window_title = "pacing";
  for (int i = 1; i < argc; i += 2) {
    const std::string_view option = argv[i];
    const char* value = i + 1 < argc ? argv[i + 1] : "";
    if (option == "--output") {
      SL_TRY_ASSIGN(options.output.kind, present::parse_output_kind(value));
    } else if (option == "--rate") {
      SL_TRY_ASSIGN(const double rate, number(option, value, 1, 1000));
      options.content_rate = {std::llround(rate * 1000), 1000};
    } else if (option == "--back-buffers") {
      SL_TRY_ASSIGN(options.back_buffers, number(option, value, 2, 4));
    } else if (option == "--seconds") {
      SL_TRY_ASSIGN(options.seconds, number(option, value, 0, 1e6));
    } else if (option == "--frame-log") {
      options.frame_log = value;
    } else if (option == "--clock") {
      options.clock = value;
    } else {
      return fail("there is no option {}", option);
    }
  }
  return options;
}
