#include <algorithm>

#include "buffers/explain/explanation.h"
#include "buffers/solver/formats.h"
#include "buffers/solver/tree.h"
#include "harness.h"
#include "steadylight/buffers/frame.h"
#include "support/program.h"

namespace steadylight::buffers {
namespace {

/// JSON here is written with single quotes.
std::string swap_quotes(std::string text, char from, char to) {
  std::ranges::replace(text, from, to);
  return text;
}

/// A file with the participants a, b, c..., which have these constraints and `more` at the top.
std::string tree_of(const std::vector<std::string>& constraints, std::string_view more = "") {
  std::string nodes;
  char name = 'a';
  for (const std::string& fields : constraints)
    nodes += fmt::format("{}{{'name': '{}', 'constraints': {{{}}}}}", nodes.empty() ? "" : ", ",
                         name++, fields);
  return swap_quotes(fmt::format("{{{}'participants': [{}]}}", more, nodes), '\'', '"');
}

std::string solve(const std::vector<std::string>& constraints, std::string_view more = "") {
  const TreeFile file = must(parse_tree_file(tree_of(constraints, more)));
  return swap_quotes(explanation_json(file, explain(file, Attempts::Drop)), '"', '\'');
}

/// A participant of plain bytes, and one with images.
std::string plain(std::string_view more = "'camping': 1") {
  return fmt::format("'usage': ['gpu_sampled'], 'min_size': 64, {}", more);
}

std::string images(std::string_view entries) {
  return fmt::format("'usage': ['gpu_sampled'], 'min_count': 1, 'images': [{}]", entries);
}

std::string entry(std::string_view format,
                  std::string_view more = "'min_width': 8, 'min_height': 8",
                  std::string_view color_spaces = "'passthrough'") {
  return fmt::format("{{'format': '{}', 'color_spaces': [{}], {}}}", format, color_spaces, more);
}

std::string image(std::string_view format, std::string_view more) {
  return images(entry(format, more));
}

TEST(Solver, B30_UsagesUniteAndDecideWhoWrites) {
  const std::string result =
      solve({plain(), "'usage': ['video_capture', 'cpu_read']", "'usage': ['none']"});
  EXPECT_TRUE(has(result, "'usage': ['cpu_read', 'gpu_sampled', 'video_capture']"));
  EXPECT_TRUE(has(result, "'a': {'status': 'allocated', 'access': 'read'}"));
  EXPECT_TRUE(has(result, "'b': {'status': 'allocated', 'access': 'read_write'}"));
  EXPECT_EQ(kWriteUsages.size(), 14);
}

TEST(Solver, B31_CountsAddUpAndDoNotWrap) {
  EXPECT_TRUE(has(solve({plain("'camping': 2, 'dedicated_slack': 1, 'shared_slack': 3"),
                         plain("'camping': 1, 'dedicated_slack': 2, 'shared_slack': 2")}),
                  "'count': 9,"));
  EXPECT_TRUE(has(solve({plain(), plain("'min_count': 64")}), "'count': 64,"));
  EXPECT_TRUE(has(solve({plain("'camping': 4294967295"), plain("'camping': 2")}),
                  "'fields': ['a.camping']"));
}

TEST(Solver, B32_TheSizeIsTheLargerAndIsNotRounded) {
  EXPECT_TRUE(has(solve({plain(), image("R8", "'min_width': 9, 'min_height': 9")}), "'size': 81,"));
  EXPECT_TRUE(has(solve({plain(), image("R8", "'min_width': 7, 'min_height': 9")}), "'size': 64,"));
}

TEST(Solver, B33_DomainsIntersectAndHaveDefaults) {
  EXPECT_TRUE(
      has(solve({plain(), plain("'domains': ['inaccessible', 'ram']")}), "'domain': 'ram'"));
  EXPECT_TRUE(has(solve({plain("'camping': 1, 'domains': ['ram']"), "'usage': ['cpu_read']"}),
                  "'fields': ['a.domains', 'b.domains']"));
}

TEST(Solver, B34_TheFirstHeapThatFitsIsTaken) {
  constexpr std::string_view kHeaps =
      "'heaps': [{'name': 'tee', 'secure': true}, {'name': 'ram'}, {'name': 'cma', 'contiguous': "
      "true}], ";
  EXPECT_TRUE(has(solve({plain()}, kHeaps), "'heap': 'ram'"));
  EXPECT_TRUE(has(solve({plain(), plain("'contiguous': true")}, kHeaps), "'heap': 'cma'"));
  EXPECT_TRUE(has(solve({plain(), plain("'heaps': ['cma', 'x']")}, kHeaps), "'contiguous': true"));
  EXPECT_TRUE(has(solve({plain(), plain("'secure': true")}, kHeaps),
                  "'heap': 'tee', 'domain': 'inaccessible'"));
}

TEST(Solver, B35_ADisplayPrefersRam) {
  EXPECT_TRUE(has(solve({plain()}), "'domain': 'cpu'"));
  EXPECT_TRUE(has(solve({plain(), "'usage': ['display_cursor']"}), "'domain': 'ram'"));
}

TEST(Solver, B36_TheOrderOfEntriesMeansNothing) {
  EXPECT_EQ(solve({images(entry("R8") + ", " + entry("NV12"))}),
            solve({images(entry("NV12") + ", " + entry("R8"))}));
  EXPECT_TRUE(has(solve({plain()}), "'image': null"));
}

TEST(Solver, B37_TheModifierDefaultsToLinearOrAny) {
  const std::string tiled =
      image("XRGB8888", "'modifier': 'I915_X_TILED', 'min_width': 8, 'min_height': 8");
  EXPECT_TRUE(has(solve({tiled, images(entry("XRGB8888"))}), "'check': 'format'"));
  EXPECT_TRUE(has(solve({tiled, images(entry("any"))}), "'ok': true"));
  EXPECT_TRUE(has(solve({tiled, "'usage': ['none'], 'images': [" + entry("XRGB8888") + "]"}),
                  "'ok': true"));
}

TEST(Solver, B38_SomeoneMustNameTheFormatAndSomeoneTheModifier) {
  const std::string open = image("NV12", "'modifier': 'any', 'min_width': 8, 'min_height': 8");
  EXPECT_TRUE(has(solve({open}), "'check': 'no_format'"));
  EXPECT_TRUE(has(solve({open, image("any", "'modifier': 'I915_Y_TILED'")}),
                  "'format': 'NV12', 'modifier': 'I915_Y_TILED'"));
  EXPECT_TRUE(has(solve({images(entry("R8") + ", " + entry("NV12", "'modifier': 'AFBC_32X8'"))}),
                  "'format': 'R8'"));
}

TEST(Solver, B39_CostsRankCandidatesAndTheFirstThatPassesWins) {
  const std::string both = images(entry("RGB565") + ", " + entry("XRGB8888"));
  const auto costs = [](std::string_view usage) {
    return fmt::format(
        "'format_costs': [{{'format': 'RGB565', 'usage': ['{}'], 'cost': 1}}, "
        "{{'format': 'RGB565', 'cost': 9}}, {{'format': 'XRGB8888', 'cost': 5}}], ",
        usage);
  };
  EXPECT_TRUE(has(solve({both}), "'format': 'XRGB8888'"));
  EXPECT_TRUE(has(solve({both}, costs("gpu_sampled")), "'format': 'RGB565'"));
  EXPECT_TRUE(has(solve({both}, costs("cpu_read")), "'format': 'XRGB8888'"));
  EXPECT_TRUE(has(solve({both, plain("'max_size': 128")}), "'format': 'RGB565'"));
}

TEST(Solver, B40_TheBestColourSpaceThatSuitsAllIsTaken) {
  const auto offer = [](std::string_view format, std::string_view spaces) {
    return images(entry(format, "'min_width': 8, 'min_height': 8", spaces));
  };
  EXPECT_TRUE(has(solve({offer("P010", "'rec709', 'rec2020', 'rec2100'"),
                         offer("any", "'srgb', 'rec709', 'rec2020'")}),
                  "'color_space': 'rec2020'"));
  EXPECT_TRUE(
      has(solve({offer("NV12", "'any'"), offer("any", "'srgb'")}), "'fields': ['b.color_spaces']"));
}

TEST(Solver, B41_LimitsMergeAndRound) {
  EXPECT_TRUE(has(
      solve(
          {image("YUYV", "'min_width': 9, 'min_height': 1, 'stride_divisor': 3, 'max_stride': 100"),
           image("YUYV",
                 "'width_divisor': 8, 'max_width': 30, 'stride_divisor': 5, 'max_pixels': 99")}),
      "{'min_width': 16, 'max_width': 24, 'width_divisor': 8, 'min_height': 2, 'max_height': null, "
      "'height_divisor': 2, 'min_stride': 60, 'max_stride': 90, 'stride_divisor': 30, "
      "'max_pixels': 99, "
      "'offset_divisor': 2,"));
}

TEST(Solver, B42_RequiredRangesMustLieInsideTheLimits) {
  EXPECT_TRUE(has(solve({images(entry("R8")), image("R8", "'required_min_width': 7")}),
                  "'fields': ['a.min_width', 'b.required_min_width']"));
  EXPECT_TRUE(has(
      solve({plain(), image("R8", "'max_stride': 9"), image("R8", "'required_max_stride': 10")}),
      "'fields': ['b.max_stride', 'c.required_max_stride']"));
}

TEST(Solver, B43_BuffersAreSizedForTheLargestRequiredImage) {
  EXPECT_TRUE(has(solve({images(entry("RGB888")),
                         image("RGB888", "'required_max_width': 21, 'stride_divisor': 16")}),
                  "'width': 21, 'height': 8, 'stride': 64"));
  EXPECT_TRUE(has(solve({image("R8", "'min_width': 4294967295, 'min_height': 4294967295")}),
                  "'error': 'no_memory'"));
  EXPECT_TRUE(has(solve({images(entry("R8")), image("R8", "'stride_divisor': 4294967291"),
                         image("R8", "'stride_divisor': 4294967279")}),
                  "'fields': ['b.stride_divisor', 'c.stride_divisor']"));
}

TEST(Solver, B44_AFrameMayBeAnyImageThatFits) {
  const TreeFile file = must(parse_tree_file(tree_of(
      {image("NV12",
             "'required_max_width': 64, 'required_max_height': 32, 'display_width_divisor': 4")})));
  const Settings settings = must(explain(file, Attempts::Drop).settings);
  const FrameImage upright{32, 64, 32, ColorSpace::Passthrough, 28, 63};
  EXPECT_EQ(must(locate_frame(settings, upright)), (std::vector<Plane>{{0, 32}, {2048, 32}}));
  for (const auto& [field, value] : {std::pair{&FrameImage::height, 66},
                                     {&FrameImage::width, 31},
                                     {&FrameImage::stride, 30},
                                     {&FrameImage::display_width, 30},
                                     {&FrameImage::display_height, 65},
                                     {&FrameImage::offset, 2},
                                     {&FrameImage::aspect_width, 0}}) {
    FrameImage frame = upright;
    frame.*field = value;
    EXPECT_EQ(verdict(locate_frame(settings, frame)), "invalid_args") << value;
  }
}

TEST(Solver, B45_EachLayoutHasItsSize) {
  const auto laid_out = [](std::string_view format, std::string_view modifier) {
    return solve({image(
        format, fmt::format("'modifier': '{}', 'min_width': 1030, 'min_height': 520", modifier))});
  };
  EXPECT_TRUE(has(laid_out("YVU420", "LINEAR"),
                  "{'offset': 535600, 'stride': 515}, {'offset': 669500, 'stride': 515}"));
  EXPECT_TRUE(
      has(laid_out("NV12", "I915_X_TILED"), fmt::format("'size': {},", 1536 * (520 + 264))));
  EXPECT_TRUE(has(laid_out("XBGR8888", "I915_Yf_TILED_CCS"),
                  fmt::format("'size': {},", 4224 * 544 + 2 * 2 * 4096)));
  EXPECT_TRUE(has(laid_out("XBGR8888", "AFBC_32X8"),
                  fmt::format("'size': {},", 4 * 1056 * 520 + 34 * 1024)));
  EXPECT_TRUE(has(laid_out("XBGR8888", "0x0800000000000902"),
                  fmt::format("'size': {},", 4 * 1280 * 576 + 12 * 4096)));
  EXPECT_TRUE(has(laid_out("NV12", "I915_Yf_TILED"), "'check': 'format'"));
}

TEST(Solver, B46_MalformedConstraintsBlameOneField) {
  const std::pair<std::string, std::string_view> cases[] = {
      {"'camping': 1", "usage"},
      {"'usage': ['none', 'cpu_read']", "usage"},
      {"'usage': ['cpu_read'], 'secure': true", "secure"},
      {plain("'domains': []"), "domains"},
      {plain("'secure': true, 'domains': ['ram', 'inaccessible']"), "domains"},
      {images(entry("R8") + ", " + entry("any")), "images"},
      {image("R8", "'modifier': '0x00ffffffffffffff'"), "modifier"},
      {images("{'format': 'R8'}"), "color_spaces"},
      {images(entry("YUYV", "'layers': 1", "'srgb'")), "color_spaces"},
      {image("R8", "'display_height_divisor': 6"), "display_height_divisor"},
      {image("R8", "'offset_divisor': 8192"), "offset_divisor"},
      {image("R8", "'layers': 2"), "layers"}};
  for (const auto& [constraints, field] : cases)
    EXPECT_TRUE(has(solve({plain(), constraints, ""}),
                    fmt::format("'invalid_args', 'conflict': {{'check': 'malformed', "
                                "'participants': ['b'], 'fields': ['b.{}']",
                                field)));
}

TEST(Solver, B47_ChecksRunInOrder) {
  // Each participant brings in a failure that is found before all the earlier ones.
  const std::pair<std::string, std::string_view> steps[] = {
      {image("R8", "'min_width': 20000, 'min_height': 20000"), "limit"},
      {plain("'max_size': 99"), "image_size"},
      {image("R8", "'max_pixels': 1"), "pixels"},
      {image("R8", "'max_stride': 1"), "stride"},
      {image("R8", "'max_height': 1"), "height"},
      {image("R8", "'max_width': 1"), "width"},
      {images(entry("R8", "'layers': 1", "'srgb'")), "color_space"},
      {images(entry("GR88")), "format"},
      {plain("'contiguous': true"), "heap"},
      {"'usage': ['cpu_read'], 'domains': ['ram']", "heap"},
      {"'usage': ['cpu_read']", "domain"},
      {plain("'max_size': 1"), "size"},
      {plain("'camping': 65"), "count"}};
  std::vector<std::string> participants;
  for (const auto& [constraints, check] : steps) {
    participants.push_back(constraints);
    EXPECT_TRUE(has(solve(participants), fmt::format("'check': '{}'", check)));
  }
  EXPECT_TRUE(has(solve({"'usage': ['none']"}), "'no_usage', 'participants': [], 'fields': []"));
  EXPECT_TRUE(has(solve({"'usage': ['cpu_read']"}), "'no_count'"));
  EXPECT_TRUE(has(solve({images(entry("R8", "'layers': 1", "'any'"))}), "'no_color_space'"));
  EXPECT_TRUE(
      has(solve({image("R8", "'min_width': 8")}), "'no_size', 'participants': [], 'fields': []"));
}

TEST(Solver, B48_AConflictNamesOnlyWhatItTakesInPlainWords) {
  EXPECT_TRUE(has(
      solve({image("NV12", "'min_width': 1280, 'min_height': 720"),
             image("NV12", "'min_width': 64, 'max_width': 4096"),
             image("NV12", "'max_width': 1024, 'width_divisor': 16")}),
      "{'check': 'width', 'participants': ['a', 'c'], 'fields': ['a.min_width', 'c.max_width'], "
      "'format': 'NV12', 'modifier': 'LINEAR', 'message': 'as NV12 LINEAR, no width suits "
      "everyone: a needs "
      "a width of at least 1280; c allows a width of at most 1024'}"));
}

TEST(Solver, B20_AHugeTreeGetsAllItsCombinations) {
  Constraints every_format{.usage = {Usage::GpuSampled}, .min_count = 1};
  for (const FormatInfo& info : known_formats())
    every_format.images.push_back({.format = info.format, .color_spaces = {ColorSpace::Any}});
  const Constraints decisive{
      .usage = {Usage::CpuWrite},
      .min_size = 64,
      .images = {{.format = Format::R8, .color_spaces = {ColorSpace::Srgb}}}};
  std::vector<TreeNode> nodes(901, {{"crowd", &every_format}});
  nodes.back() = {.is_group = true};
  nodes.resize(nodes.size() + 63, {{"child", &every_format}, 900});
  nodes.push_back({{"last", &decisive}, 900});
  const Platform platform;
  EXPECT_TRUE(must(negotiate_tree(nodes, {&platform})).chosen.back());
}

TEST(Solver, B41_EntriesMergeWhicheverWayTheyMatch) {
  EXPECT_TRUE(has(solve({images(entry("NV12", "'min_width': 10, 'min_height': 2") + ", " +
                                entry("R8", "'min_width': 999")),
                         image("NV12", "'modifier': 'any', 'width_divisor': 16"),
                         image("any", "'modifier': 'LINEAR', 'min_height': 6"),
                         image("any", "'stride_divisor': 5")}),
                  "'width': 16, 'height': 6, 'stride': 20"));
}

test::Outcome run_explain(const std::string& content, std::string_view flag = "--json") {
  const test::ScratchFolder folder;
  std::vector<std::string> command = {"buffers", "explain", folder.write("tree.json", content)};
  if (!flag.empty()) command.emplace_back(flag);
  return test::run_program(command);
}

TEST(Explain, B49_TheFirstFailureIsReportedAndTheTextListsTheOthers) {
  const std::string tree =
      tree_of({images(entry("R8") + ", " + entry("GR88")), "'usage': ['cpu_read'], 'max_size': 9"});
  EXPECT_TRUE(has(run_explain(tree).out, R"("format": "GR88")"));
  const test::Outcome text = run_explain(tree, "");
  EXPECT_EQ(text.status, 1);
  EXPECT_TRUE(text.out.starts_with("not_supported: as GR88 LINEAR")) << text.out;
  EXPECT_TRUE(has(text.out, "Also tried:\n  not_supported: as R8 LINEAR"));
}

TEST(Explain, B52_GroupsAndJoinersAreReported) {
  const test::Outcome result = run_explain(
      "\xef\xbb\xbf" +
      swap_quotes(
          "{'participants': [{'name': 'g', 'one_of': [{'name': 'bad', 'constraints': {}},\r\n"
          "{'name': 'a', 'read_only': true, 'constraints': {'usage': ['cpu_write'], 'camping': 1, "
          "'min_size': 1},"
          " 'children': [{'name': 'late', 'attached': true, 'constraints': {'usage': ['cpu_read'], "
          "'camping': 1},"
          " 'children': [{'name': 'later', 'attached': true}]}]}]}]}",
          '\'', '"'));
  EXPECT_EQ(result.status, 0);
  const std::string out = swap_quotes(result.out, '"', '\'');
  EXPECT_TRUE(has(
      out,
      "'groups': {'g': 'a'}, 'participants': {'bad': {'status': 'not_chosen', 'access': 'none'}, "
      "'a': {'status': 'allocated', 'access': 'read'}, 'late': {'status': 'refused'"));
  EXPECT_TRUE(
      has(out, "'later': {'status': 'refused', 'access': 'none', 'error': 'not_supported'"));
}

TEST(Explain, B50_AJoinerOverALimitIsRefusedAlone) {
  const auto crowd = [](std::string_view prefix, int count) {
    std::string nodes;
    for (int index = 0; index < count; ++index)
      nodes += fmt::format("{}{{'name': '{}{}'}}", index > 0 ? ", " : "", prefix, index);
    return nodes;
  };
  const auto report = [&](std::string_view attached, const std::string& children) {
    const std::string text = fmt::format(
        "{{'participants': [{{'name': 'a', 'constraints': {{{}}}}}, {{'name': 'big', 'attached': "
        "{}, 'children': [{}]}}, {{'name': 'small', 'attached': true}}]}}",
        plain(), attached, children);
    const TreeFile file = must(parse_tree_file(swap_quotes(text, '\'', '"')));
    return swap_quotes(explanation_json(file, explain(file, Attempts::Drop)), '"', '\'');
  };
  std::string chain;
  for (int depth = 3; depth <= 257; ++depth)
    chain = fmt::format("{{'name': 'n{}', 'children': [{}]}}", depth, chain);
  for (const std::string& excess : {crowd("n", 1022), chain, crowd(std::string(64, 'n'), 1),
                                    "{'name': 'g', 'one_of': [" + crowd("n", 65) + "]}"}) {
    const std::string joined = report("true", excess);
    EXPECT_TRUE(
        has(joined, "'big': {'status': 'refused', 'access': 'none', 'error': 'invalid_args'"));
    EXPECT_TRUE(has(joined, "'small': {'status': 'allocated'"));
    EXPECT_TRUE(has(report("false", excess), "{'ok': false, 'error': 'invalid_args'"));
  }
  const std::string full = report("true", crowd("n", 1021));
  EXPECT_TRUE(has(full, "'big': {'status': 'allocated'"));
  EXPECT_TRUE(has(full, "'small': {'status': 'refused'"));
}

TEST(Explain, B52_ABadFileIsAWrongCall) {
  const std::pair<std::string, std::string_view> cases[] = {
      {"{\n  participants", "tree.json: not JSON: line 2, column 3: expected a key"},
      {"[]", "the top level: expected an object"},
      {tree_of({"'campng': 1"}),
       "participants[0].constraints: unknown key 'campng'; the nearest is 'camping'"},
      {tree_of({"'usage': ['cpu_rad']"}), "usage[0]: unknown usage 'cpu_rad'"},
      {tree_of({images(entry("nv12"))}), "the nearest is 'NV12'"},
      {tree_of({image("R8", "'modifier': '0x1'")}), "16 lower-case hex digits"},
      {tree_of({"'camping': -1"}), "camping: expected a whole number"},
      {tree_of({"'camping': 4294967296"}), "camping: expected a whole number"},
      {tree_of({"'camping': 1, 'camping': 2"}), "'camping' is given twice"},
      {R"({"participants": [{"name": "a"}, {"name": "a"}]})", "the name 'a' is used twice"},
      {R"({"participants": [{"name": "g", "one_of": []}]})", "the group is empty"},
      {R"({"participants": [{"name": "g", "one_of": [{"name": "a", "attached": true}]}]})",
       "not attached"}};
  for (const auto& [content, message] : cases) {
    const test::Outcome result = run_explain(content);
    EXPECT_EQ(result.status, 2) << content;
    EXPECT_EQ(result.out, "");
    EXPECT_TRUE(has(result.err, message));
  }
}

TEST(Explain, PassesTheSharedCases) {
  const auto tool = test::shared_path("tools/buffer-cases");
  if (!tool) GTEST_SKIP() << "no shared folder";
  const test::Outcome result = test::Process({*tool, test::program_path()}).wait();
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

}  // namespace
}  // namespace steadylight::buffers
