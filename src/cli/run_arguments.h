#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "steadylight/app/run.h"

namespace steadylight::cli {

/// The options that `run`, `demo` and C++ apps share.
class RunArguments {
 public:
  /// They point into this object.
  std::vector<Argument> arguments();
  Result<app::RunOptions> options() const;
  Result<> run(const app::Definition& app) const;

 private:
  app::RunOptions options_;
  std::string output_ = "auto";
  std::string rotation_;
  std::string renderer_ = "auto";
};

}  // namespace steadylight::cli
