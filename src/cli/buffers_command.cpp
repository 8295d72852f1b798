#include <charconv>
#include <memory>

#include "base/file.h"
#include "base/log.h"
#include "buffers/explain/explanation.h"
#include "cli/commands.h"
#include "steadylight/buffers/serve.h"

namespace steadylight::cli {
namespace {

Result<buffers::TreeFile> load_tree_file(const std::string& path) {
  SL_TRY_ASSIGN(const std::string text, read_file(path, buffers::kMaxTreeFileBytes));
  Result<buffers::TreeFile> file = buffers::parse_tree_file(text);
  if (!file) return fail("{}: {}", path, file.error().message);
  return file;
}

Command buffers_explain_command() {
  struct Options {
    std::string path;
    bool json = false;
    buffers::TreeFile file;
  };
  const auto options = std::make_shared<Options>();
  // A bad file is a wrong call, so that exit status 1 always means a conflict.
  const auto load = [options](const std::string& path) {
    Result<buffers::TreeFile> file = load_tree_file(path);
    if (!file) return printable(file.error().message);
    options->file = std::move(*file);
    return std::string();
  };
  const auto run = [options]() -> Result<> {
    const buffers::Explanation result =
        explain(options->file, options->json ? buffers::Attempts::Drop : buffers::Attempts::Keep);
    fmt::print("{}", options->json ? explanation_json(options->file, result)
                                   : explanation_text(options->file, result));
    if (!result.settings) return fail("{}: no buffers suit everyone", options->path);
    return {};
  };
  return {"explain",
          "Says what buffers some participants would get, or who conflicts",
          {{"FILE", &options->path, "The participants, as JSON", true, {}, load},
           {"--json", &options->json, "Print JSON"}},
          run};
}

std::optional<buffers::HeapGrant> parse_grant(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string_view::npos) return std::nullopt;
  buffers::HeapGrant grant{std::string(text.substr(0, equals))};
  const auto [end, error] = std::from_chars(text.begin() + equals + 1, text.end(), grant.uid);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return grant;
}

Argument buffers_socket_option(std::string& path) {
  return {"--socket", &path, fmt::format("The service's socket (default: {})", path)};
}

Command buffers_serve_command() {
  struct Options {
    buffers::ServeOptions serve;
    std::vector<std::string> grants;
    std::string costs;
    std::optional<int> max_mib;
    std::optional<int> max_buffers;
    std::optional<int> max_nodes;
  };
  const auto options = std::make_shared<Options>();
  const auto run = [options]() -> Result<> {
    buffers::ServeOptions& serve = options->serve;
    for (const std::string& grant : options->grants) serve.grants.push_back(*parse_grant(grant));
    if (!options->costs.empty()) {
      SL_TRY_ASSIGN(buffers::TreeFile file, load_tree_file(options->costs));
      serve.format_costs = std::move(file.platform.format_costs);
    }
    if (options->max_mib) serve.limits.bytes = static_cast<std::uint64_t>(*options->max_mib) << 20;
    if (options->max_buffers) serve.limits.buffers = *options->max_buffers;
    if (options->max_nodes) serve.limits.nodes = *options->max_nodes;
    return buffers::serve(serve);
  };
  const auto check_grant = [](const std::string& text) -> std::string {
    return parse_grant(text) ? "" : "expected HEAP=UID, with a number for the user";
  };
  const auto positive = number_between(1, 1 << 20);
  return {
      "serve",
      "Runs the buffer service",
      {buffers_socket_option(options->serve.socket_path),
       {"--heap", &options->serve.heaps,
        "system (the default), udmabuf, dma:NAME or dumb:CARD; repeat it, best first"},
       {"--grant",
        &options->grants,
        "HEAP=UID: only users with a grant may use that heap",
        false,
        {},
        check_grant},
       {"--format-costs", &options->costs,
        "Rank formats by the format_costs of this file for `explain`"},
       {"--max-mib",
        &options->max_mib,
        "Memory for each client process (default: 2048)",
        false,
        {},
        positive},
       {"--max-buffers",
        &options->max_buffers,
        "Buffers for each (default: 512)",
        false,
        {},
        positive},
       {"--max-nodes", &options->max_nodes, "Nodes for each (default: 2048)", false, {}, positive}},
      run};
}

Command buffers_list_command() {
  constexpr Duration kPatience = std::chrono::seconds(10);
  const auto path = std::make_shared<std::string>(buffers::default_socket_path());
  const auto run = [=]() -> Result<> {
    SL_TRY_ASSIGN(buffers::Allocator allocator, buffers::Allocator::connect(*path));
    SL_TRY_ASSIGN(const std::string text, allocator.list(monotonic_now() + kPatience));
    fmt::print("{}", text.empty() ? "no collections\n" : text);
    return {};
  };
  return {"list",
          "Shows the live collections, and who holds what memory",
          {buffers_socket_option(*path)},
          run};
}

}  // namespace

Command buffers_command() {
  return {
      .name = "buffers",
      .help = "Serves and explains buffers that processes share",
      .subcommands = {buffers_serve_command(), buffers_list_command(), buffers_explain_command()}};
}

}  // namespace steadylight::cli
