#pragma once

#include <optional>
#include <string>

#include "steadylight/present/output.h"

struct Options {
  steadylight::present::OutputSettings output;
  std::optional<steadylight::present::Rate> content_rate;
  int back_buffers = 2;
  std::optional<double> seconds;
  std::string frame_log;
  /// A file or pipe whose lines give an outside clock's position in seconds.
  std::string clock;
};

extern const char* const kUsage;

steadylight::Result<Options> parse_options(int argc, char** argv);
