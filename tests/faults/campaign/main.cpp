#include <sys/resource.h>

#include <charconv>

#include "faults/campaign/campaign.h"

namespace steadylight::test {
namespace {

std::optional<CampaignOptions> read_campaign_options(std::span<char*> words) {
  CampaignOptions options;
  if (words.size() % 2 != 0) return std::nullopt;
  for (std::size_t at = 0; at < words.size(); at += 2) {
    const std::string_view name = words[at];
    const std::string_view text = words[at + 1];
    int number = -1;
    if (std::from_chars(text.begin(), text.end(), number).ptr != text.end() || number < 0)
      return std::nullopt;
    if (name == "--seed") {
      options.seed = number;
    } else if (name == "--faults") {
      options.faults = number;
    } else if (name == "--restarts") {
      options.restarts = number;
    } else if (name == "--slack-ms") {
      options.slack = std::chrono::milliseconds(number);
    } else {
      return std::nullopt;
    }
  }
  return options;
}

}  // namespace

void Report::check(bool holds, const std::string& finding) {
  passed_ &= holds;
  fmt::print("{}  {}\n", holds ? "ok  " : "FAIL", finding);
  std::fflush(stdout);
}

}  // namespace steadylight::test

int main(int argc, char** argv) try {
  using namespace steadylight::test;
  const auto options = read_campaign_options(std::span(argv, argc).subspan(1));
  if (!options) {
    fmt::print(stderr, "usage: {} [--seed N] [--faults N] [--restarts N] [--slack-ms N]\n",
               argv[0]);
    return 2;
  }
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  Report report;
  if (options->faults > 0) run_random_faults(*options, report);
  if (options->restarts > 0) run_timed_restarts(*options, report);
  return report.passed() ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
