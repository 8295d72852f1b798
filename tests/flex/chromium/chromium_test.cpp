#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <sstream>
#include <string>

#include "flex/sample_tree.h"
#include "steadylight/base/result.h"
#include "support/program.h"

namespace steadylight::scene::flex {
namespace {

// Chromium counts in 1/64 pixel. A larger page keeps its rounding from moving a line break.
constexpr float kZoom = 8;

std::string css(Length length, const char* automatic = "auto") {
  if (length.is_auto()) return automatic;
  return length.unit == Length::Unit::Points ? fmt::format("{}px", length.value * kZoom)
                                             : fmt::format("{}%", length.value * 100);
}

std::string css(const Edges& edges, const char* automatic) {
  return fmt::format("{} {} {} {}", css(edges.top, automatic), css(edges.right, automatic),
                     css(edges.bottom, automatic), css(edges.left, automatic));
}

std::string container_css(const Style& style) {
  constexpr std::array kDirections{"row", "column", "row-reverse", "column-reverse"};
  constexpr std::array kWraps{"nowrap", "wrap", "wrap-reverse"};
  constexpr std::array kDistributions{"flex-start",   "flex-end",     "center", "space-between",
                                      "space-around", "space-evenly", "stretch"};

  return fmt::format("flex-flow:{} {};justify-content:{};align-content:{};gap:{}px {}px;",
                     kDirections[static_cast<int>(style.direction)],
                     kWraps[static_cast<int>(style.wrap)],
                     kDistributions[static_cast<int>(style.justify_content)],
                     kDistributions[static_cast<int>(style.align_content)],
                     (style.is_row() ? style.cross_gap : style.main_gap) * kZoom,
                     (style.is_row() ? style.main_gap : style.cross_gap) * kZoom);
}

std::string item_css(const Style& style) {
  constexpr std::array kAlignments{"auto",   "flex-start", "flex-end",
                                   "center", "baseline",   "stretch"};
  return fmt::format(
      "position:{};align-items:{};align-self:{};flex:{} {} {};width:{};height:{};min-width:{};"
      "min-height:{};max-width:{};max-height:{};margin:{};padding:{};inset:{}",
      style.absolute ? "absolute" : "relative", kAlignments[static_cast<int>(style.align_items)],
      kAlignments[static_cast<int>(style.align_self)], style.grow, style.shrink, css(style.basis),
      css(style.width), css(style.height), css(style.min_width, "0"), css(style.min_height, "0"),
      css(style.max_width, "none"), css(style.max_height, "none"), css(style.margin, "0"),
      css(style.padding, "0"), css(style.inset, "auto"));
}

std::string html_of(const Sample& sample, std::size_t index) {
  const auto& [style, words, children] = sample[index];
  const char* display = words.count > 0 ? "block" : "flex";
  std::string html =
      fmt::format("<div id={} style='display:{};{}{}'>", index, style.hidden ? "none" : display,
                  words.count > 0 ? "" : container_css(style), item_css(style));
  for (int i = 0; i < words.count; ++i) {
    html += fmt::format("<b style='width:{}px;height:{}px'></b>", words.size.width * kZoom,
                        words.size.height * kZoom);
  }
  for (const std::size_t child : children) html += "\n" + html_of(sample, child);
  return html + "</div>";
}

// The page replaces itself with four numbers for each node of each tree.
std::string page_of(const std::vector<Sample>& samples) {
  std::string page =
      "<!doctype html><style>*{box-sizing:border-box;font-size:0;line-height:0}"
      "b{display:inline-block}section{position:absolute;left:0;top:0;width:200000px}</style>";
  for (const Sample& sample : samples) page += "<section>" + html_of(sample, 0) + "</section>";
  return page + R"(<script>
    const numbers = [];
    for (const section of document.querySelectorAll('section')) {
      for (const node of [...section.querySelectorAll('div')].sort((a, b) => a.id - b.id)) {
        const box = node.getBoundingClientRect(), parent = node.parentNode.getBoundingClientRect();
        numbers.push(box.x - parent.x, box.y - parent.y, box.width, box.height);
      }
    }
    document.body.textContent = numbers.join(' ');
  </script>)";
}

std::istringstream run_chromium(const std::string& page) {
  const test::ScratchFolder folder;
  std::vector<std::string> command{"chromium",
                                   "--headless",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--user-data-dir=" + folder.path("profile"),
                                   "--dump-dom",
                                   "file://" + folder.write("page.html", page)};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const test::Outcome outcome = test::Process(command).wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const std::size_t body = outcome.out.find("<body>");
  return std::istringstream(body == std::string::npos ? "" : outcome.out.substr(body + 6));
}

// Leaves out what has another meaning in a page. No reader makes any of it of a Figma file.
Sample comparable(Sample sample) {
  for (auto& [style, words, children] : sample) {
    // In a column, browsers make up baselines at the sides of boxes.
    if (!style.is_row()) {
      if (style.align_items == Align::Baseline) style.align_items = Align::Start;
      for (const std::size_t child : children) {
        Align& align = sample[child].style.align_self;
        if (align == Align::Baseline) align = Align::Start;
      }
    }
    // They find the width of a wrapping column anew for a height that its parent gives it.
    if (!style.is_row() && style.wrap != Wrap::None && style.width.unit != Length::Unit::Points) {
      style.height = Length::points(150);
      style.basis = style.min_height = style.max_height = {};
      style.grow = style.shrink = 0;
    }
    // They can align an absolute box between two insets. In a design it spans them.
    if (style.absolute && !style.inset.top.is_auto() && !style.inset.bottom.is_auto()) {
      style.align_self = Align::Auto;
    }
  }
  // A root has no parent for its margins, insets and fractions to refer to.
  Style& root = sample[0].style;
  root.absolute = true;
  root.margin = root.padding = {};
  root.inset = {Length::points(0), Length::points(0)};
  for (Length* length : {&root.width, &root.height, &root.min_width, &root.min_height,
                         &root.max_width, &root.max_height}) {
    if (length->unit == Length::Unit::Fraction) *length = {};
  }
  return sample;
}

std::string describe(const Box& box) {
  return fmt::format("{}x{} at {},{}", box.size.width, box.size.height, box.position.x,
                     box.position.y);
}

std::string differences(const Sample& sample, std::istream& numbers) {
  std::vector<Box> expected(sample.size());
  for (Box& box : expected) {
    for (float* value : {&box.position.x, &box.position.y, &box.size.width, &box.size.height}) {
      numbers >> *value;
      *value /= kZoom;
    }
  }
  SampleTree tree(sample);
  tree.lay_out();
  std::string found;
  for (const std::size_t node : tree.shown()) {
    const Box &ours = tree.box(node), &theirs = expected[node];
    const Point moved = ours.position - theirs.position;
    const float error = std::max({std::abs(moved.x), std::abs(moved.y),
                                  std::abs(ours.size.width - theirs.size.width),
                                  std::abs(ours.size.height - theirs.size.height)});
    if (!(error <= 0.5F))
      found +=
          fmt::format("node {}: {}, but {} in Chromium\n", node, describe(ours), describe(theirs));
  }
  return found;
}

void compare_random_trees(unsigned count, int most_nodes) {
  const unsigned first_seed = GTEST_FLAG_GET(random_seed) * count;
  std::vector<Sample> samples(count);
  for (unsigned i = 0; i < count; ++i) {
    samples[i] = comparable(RandomLayouts(first_seed + i).sample(most_nodes));
  }
  std::istringstream numbers = run_chromium(page_of(samples));
  for (unsigned i = 0; i < count; ++i) {
    const std::string found = differences(samples[i], numbers);
    ASSERT_TRUE(numbers) << "Chromium gave too few numbers";
    EXPECT_TRUE(found.empty()) << "seed " << first_seed + i << '\n'
                               << found << html_of(samples[i], 0);
  }
}

TEST(FlexAgainstChromium, SmallTrees) {
  compare_random_trees(6000, 7);
}

TEST(FlexAgainstChromium, LargeTrees) {
  compare_random_trees(1000, 40);
}

}  // namespace
}  // namespace steadylight::scene::flex
