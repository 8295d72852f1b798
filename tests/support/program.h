#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "support/paths.h"

namespace steadylight::test {

struct Outcome {
  int status = 0;  ///< The exit status, or 128 plus the signal that ended it.
  std::string out;
  std::string err;
};

/// A running command, found on PATH. Killed if it outlives this object.
class Process {
 public:
  explicit Process(std::vector<std::string> command, const std::string& input = "");
  ~Process();

  pid_t pid() const { return pid_; }
  /// What it has written to standard error so far.
  std::string errors() const;
  Outcome wait();

 private:
  ScratchFolder streams_;
  pid_t pid_ = 0;
};

/// Runs the built `steadylight` to its end.
Outcome run_program(std::vector<std::string> arguments, const std::string& input = "");

}  // namespace steadylight::test
