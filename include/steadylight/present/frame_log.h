#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "steadylight/present/output.h"
#include "steadylight/present/pacer.h"
#include "steadylight/present/swap_chain.h"

namespace steadylight::present {

inline constexpr std::size_t kMaxStages = 6;

/// How a frame was made. Plain data, filled in by the process that draws.
struct FrameWork {
  int process_id = 0;
  /// When its inputs were read, and when drawing ended.
  Instant started;
  Instant drawn;
  /// The time that it shows.
  Duration animation_time{};
  std::optional<std::int64_t> target;
  PacingAction action = PacingAction::None;
  /// The earliest and the mean arrival time of the inputs that it is the first to show.
  std::optional<Instant> earliest_input;
  std::optional<Instant> mean_input;
  std::int64_t damaged_pixels = 0;
  /// In the order of FrameLogSettings::stages.
  std::array<Duration, kMaxStages> stages{};
};

/// An accepted call of SwapChain::present.
struct PresentCall {
  std::size_t display = 0;
  PresentId id = 0;
  Instant entered;
  Instant returned;
};

struct FrameLogSettings {
  std::string path;
  std::string application;
  OutputKind output = OutputKind::Virtual;
  /// Times are written from this one on.
  Instant origin;
  /// At most kMaxStages. "Draw" makes the column MsDraw.
  std::vector<std::string> stages;
};

/// A CSV file with PresentMon's column names and a row for each present. A row is written once the
/// next frame is shown, and reaches the file within a second of frames.
class FrameLog {
 public:
  static Result<FrameLog> create(const FrameLogSettings& settings);
  FrameLog(FrameLog&& other) noexcept;
  FrameLog& operator=(FrameLog&& other) noexcept;
  ~FrameLog();

  void add(const PresentCall& call, const Present& request, const FrameWork& work);
  /// Takes each of the chain's reports.
  Result<> complete(std::size_t display, const PresentReport& report);
  /// Writes the rest. Presents that still wait count as dropped.
  Result<> finish();

 private:
  class Writer;
  explicit FrameLog(std::unique_ptr<Writer> writer);

  std::unique_ptr<Writer> writer_;
};

}  // namespace steadylight::present
