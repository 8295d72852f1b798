#include <algorithm>
#include <array>
#include <cmath>

#include "present/log/frame_summary.h"

namespace steadylight::present {
namespace {

constexpr int kPlotLeft = 70;
constexpr int kPlotWidth = 900;
constexpr int kPanelHeight = 100;
constexpr int kPanelPitch = 150;
constexpr int kTitleHeight = 34;

struct Panel {
  std::string_view column;
  std::string_view label;
};
constexpr std::array<Panel, 4> kPanels = {{{"MsBetweenDisplayChange", "Between shown frames (ms)"},
                                           {"MsCPUBusy", "Work for a frame (ms)"},
                                           {"MsSignalToFlip", "Signal to flip (ms)"},
                                           {"DamagedPixels", "Damaged pixels"}}};

/// What is not plain ASCII text becomes '?', since the log's bytes need not be UTF-8.
std::string svg_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool markup = letter == '<' || letter == '>' || letter == '&';
    escaped += markup                         ? fmt::format("&#{};", static_cast<int>(letter))
               : letter < ' ' || letter > '~' ? "?"
                                              : std::string(1, letter);
  }
  return escaped;
}

/// The frames that fall on one column of pixels.
struct Bucket {
  double least = INFINITY;
  double most = -INFINITY;
  bool trouble = false;
};

class Plot {
 public:
  void add(const FrameTable& table) {
    first_ = INFINITY;
    last_ = -INFINITY;
    for (const double time : table.column("CPUStartTime")) {
      first_ = std::fmin(first_, time);
      last_ = std::fmax(last_, time);
    }
    label(kPlotLeft, top_ + 24, "class='title'",
          svg_text(table.title) + " <tspan fill='#d33'>(red: late or dropped)</tspan>");
    top_ += kTitleHeight;
    for (const Panel& panel : kPanels) add_panel(table, panel);
  }

  std::string finish() const {
    return fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {0} {1}' width='{0}' height='{1}' "
        "font-family='sans-serif' font-size='12'>\n<style>.title{{font-size:15px}}</style>\n"
        "<rect width='{0}' height='{1}' fill='white'/>\n{2}</svg>\n",
        kPlotLeft + kPlotWidth + 30, top_ + 10, body_);
  }

 private:
  void label(double x, double y, std::string_view attributes, const std::string& text) {
    body_ += fmt::format("<text x='{:.0f}' y='{:.0f}' {}>{}</text>\n", x, y, attributes, text);
  }

  std::vector<Bucket> gather(const FrameTable& table, std::string_view column) const {
    std::vector<Bucket> buckets(kPlotWidth);
    for (std::size_t row = 0; row < table.rows; ++row) {
      const double share = (table.at("CPUStartTime", row) - first_) / std::max(last_ - first_, 1.0);
      if (std::isnan(share)) continue;
      Bucket& bucket = buckets[static_cast<std::size_t>(share * (kPlotWidth - 1))];
      bucket.least = std::fmin(bucket.least, table.at(column, row));
      bucket.most = std::fmax(bucket.most, table.at(column, row));
      bucket.trouble |= std::isnan(table.at("MsUntilDisplayed", row)) ||
                        table.at("PresentRefresh", row) > table.at("TargetRefresh", row);
    }
    return buckets;
  }

  void add_panel(const FrameTable& table, const Panel& panel) {
    const std::vector<Bucket> buckets = gather(table, panel.column);
    double most = -INFINITY;
    for (const Bucket& bucket : buckets) most = std::max(most, bucket.most);
    if (std::isinf(most)) return;
    const double unit = std::pow(10, std::floor(std::log10(std::max(most, 0.01))));
    const double scale = (std::floor(std::max(most, 0.0) / unit) + 1) * unit;
    const int bottom = top_ + 20 + kPanelHeight;
    add_axes(panel.label, scale, bottom);

    std::string values;
    std::string trouble;
    const auto height = [&](double value) {
      return bottom - std::max(value, 0.0) / scale * kPanelHeight;
    };
    for (int x = 0; x < kPlotWidth; ++x) {
      const Bucket& bucket = buckets[x];
      if (bucket.trouble) trouble += fmt::format("M{} {}v-{}", kPlotLeft + x, bottom, kPanelHeight);
      if (std::isinf(bucket.most)) continue;
      values += fmt::format("{}{} {:.1f}V{:.1f}", values.empty() ? 'M' : 'L', kPlotLeft + x,
                            height(bucket.least), height(bucket.most));
    }
    body_ += fmt::format(
        "<path d='{}' stroke='#d33' stroke-opacity='.4' stroke-width='2'/>\n"
        "<path d='{}' fill='none' stroke='#1a5fb4' stroke-linejoin='round'/>\n",
        trouble, values);
    top_ += kPanelPitch;
  }

  void add_axes(std::string_view title, double scale, int bottom) {
    label(kPlotLeft, top_ + 14, "", std::string(title));
    for (const double share : {0.0, 0.5, 1.0}) {
      const double y = bottom - share * kPanelHeight;
      body_ += fmt::format("<path d='M{} {}h{}' stroke='#ccc'/>\n", kPlotLeft, y, kPlotWidth);
      label(kPlotLeft - 6, y + 4, "text-anchor='end'", fmt::format("{:.7g}", share * scale));
    }
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
      label(kPlotLeft + share * kPlotWidth, bottom + 15, "text-anchor='middle' fill='#666'",
            fmt::format("{:.2f} s", (first_ + share * (last_ - first_)) / 1000));
    }
  }

  std::string body_;
  int top_ = 0;
  double first_ = 0;
  double last_ = 0;
};

}  // namespace

std::string plot_frames(const std::vector<FrameTable>& tables) {
  Plot plot;
  for (const FrameTable& table : tables) plot.add(table);
  return plot.finish();
}

}  // namespace steadylight::present
