#include <memory>

#include "base/file.h"
#include "cli/commands.h"
#include "cli/man_page.h"

namespace steadylight::cli {

Command manual_command() {
  const auto path = std::make_shared<std::string>();
  return {"manual",
          "Prints the man page, for `man -l -`",
          {{"-o,--output", path.get(), "Write it to this file"}},
          [path]() -> Result<> {
            const std::string page = man_page(program());
            if (!path->empty()) return write_file(*path, page);
            fmt::print("{}", page);
            return {};
          }};
}

}  // namespace steadylight::cli
