#include "app/record/playback.h"

#include "app/loop/capture.h"
#include "app/record/record_json.h"
#include "app/record/replayer.h"
#include "base/file.h"
#include "render/cpu/cpu_renderer.h"

namespace steadylight::app {
namespace {

/// Draws replayed frames on one display, at the pace at which they came.
class Projector {
 public:
  Projector(const RunOptions& options, guard::OutputLoopSettings settings, Color background)
      : options_(options), settings_(std::move(settings)), background_(background) {}

  Result<bool> show(const ReplayedFrame& frame) {
    // An idle cluster's record can span hours.
    constexpr Duration kLongestPause = std::chrono::seconds(1);
    if (!output_) SL_TRY(open(frame.size));
    if (frames_ > 0) played_ += std::clamp(frame.shown - last_shown_, Duration(), kLongestPause);
    last_shown_ = frame.shown;
    if (frames_++ == options_.frames ||
        (options_.seconds && to_seconds(played_) > *options_.seconds))
      return false;
    while (output_->now() < origin_ + played_) SL_TRY(output_->wait(origin_ + played_));
    SL_TRY(draw(frame));
    SL_TRY(capture_.add(output_->display(0), Instant(played_)));
    while (const auto event = output_->next_event())
      if (event->kind == present::OutputEvent::Kind::Closed) return false;
    return true;
  }

  Result<> finish() { return capture_.finish(output_->display(0), Instant(played_)); }

 private:
  Result<> open(std::array<int, 2> size) {
    const guard::PictureSize picture{size[0], size[1]};
    SL_TRY_ASSIGN(output_, guard::OutputLoop::open_output(settings_, {&picture, 1}));
    const present::Rotation rotation = settings_.screens[0].rotation;
    const auto model =
        rotation == present::Rotation::None ? present::SwapModel::Flip : present::SwapModel::Copy;
    SL_TRY_ASSIGN(chain_, present::SwapChain::create(output_->display(0),
                                                     {.model = model, .rotation = rotation}));
    origin_ = output_->now();
    return {};
  }

  Result<> draw(const ReplayedFrame& frame) {
    SL_TRY_ASSIGN(const present::BackBuffer buffer, chain_->acquire());
    const std::array size{buffer.shape.width, buffer.shape.height};
    if (frame.begins) {
      renderer_.emplace(render::CpuSettings{size[0], size[1], background_});
      draws_ = 0;
    } else if (size != size_) {
      renderer_->resize(size[0], size[1]);
    }
    size_ = size;
    renderer_->apply(frame.patch);
    renderer_->draw(buffer.pixels, buffer.age <= draws_++ ? buffer.age : 0);
    SL_TRY(chain_->present({.buffer = buffer.index}));
    return chain_->wait_until_waiting(0);
  }

  const RunOptions& options_;
  guard::OutputLoopSettings settings_;
  Color background_;
  Capture capture_{options_};
  std::unique_ptr<present::Output> output_;
  std::optional<present::SwapChain> chain_;
  std::optional<render::CpuRenderer> renderer_;
  std::array<int, 2> size_{};
  int draws_ = 0;  ///< By this renderer.
  int frames_ = 0;
  Instant origin_;
  Instant last_shown_;
  Duration played_{};
};

Result<> play_on_its_display(const FaultRecord& record, const AppSpec& whole,
                             const Definition& definition, const RunOptions& options,
                             guard::OutputLoopSettings settings) {
  const std::size_t display = record.header.display;
  if (display >= whole.displays.size())
    return fail("{} has no display {}", whole.path, display + 1);
  settings.output.displays = {settings.output.displays[display]};
  settings.screens = {settings.screens[display]};
  // Off the vehicle, the display takes the recorded size.
  if (settings.output.kind != present::OutputKind::Kms) settings.output.displays[0].mode.clear();
  const AppSpec app = display == 0 ? whole : app_on_display(whole, display);
  Projector projector(options, std::move(settings), app.design.background);
  SL_TRY(replay_frames(record, app, display == 0 ? definition : Definition(),
                       std::bind_front(&Projector::show, &projector)));
  return projector.finish();
}

}  // namespace

Result<> play_fault_record(const AppSpec& app, const Definition& definition,
                           const RunOptions& options, guard::OutputLoopSettings displays) {
  if (options.watch || options.hold || !options.frame_log.empty())
    return fail("--replay runs without --watch, --hold and --frame-log");
  const auto in_record = [&](const Error& error) {
    return Error{fmt::format("{}: {}", options.replay, error.message)};
  };
  SL_TRY_ASSIGN(const std::string bytes, read_file(options.replay, kMaxRecordBytes));
  SL_TRY_ASSIGN(const FaultRecord record, read_fault_record(bytes).map_error(in_record));
  fmt::print("{}", record_json_lines(record));
  return play_on_its_display(record, app, definition, options, std::move(displays))
      .map_error(in_record);
}

}  // namespace steadylight::app
