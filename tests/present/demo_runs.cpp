#include "demo_runs.h"

#include <thread>

#include "assets/image/decode.h"
#include "rig.h"

namespace steadylight::present {
namespace {

Words demo_on(const std::string& output) {
  return {test::program_path(), "demo", "--output", output, "--renderer", "cpu", "--fast",
          "--frames",           "12"};
}

}  // namespace

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

testing::AssertionResult logs(const test::Process& process, std::string_view words, int times) {
  std::string errors;
  int count = 0;
  eventually([&] {
    errors = process.errors();
    count = 0;
    for (std::size_t at = 0; (at = errors.find(words, at)) != std::string::npos; ++at) ++count;
    return count >= times || errors.find("error:") != std::string::npos;
  });
  return count >= times ? testing::AssertionSuccess() : testing::AssertionFailure() << errors;
}

Words held_demo(const std::string& output, const Words& options) {
  return demo_on(output) + Words{"--hold"} + options;
}

Pixmap virtual_picture(const Words& options) {
  const test::ScratchFolder folder;
  const std::string path = folder.path("virtual.png");
  const test::Outcome outcome =
      test::Process(demo_on("virtual") + Words{"--screenshot", path} + options).wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return must(assets::read_image(path));
}

}  // namespace steadylight::present
