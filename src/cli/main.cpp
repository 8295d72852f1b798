#include "cli/command_line.h"
#include "cli/commands.h"

int main(int argc, char** argv) {
  return steadylight::cli::run_command_line(steadylight::cli::program(), argc, argv);
}
