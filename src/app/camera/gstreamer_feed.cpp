#include <gst/gst.h>

#include <algorithm>

#include "app/camera/feed.h"
#include "base/shared_library.h"

namespace steadylight::app {
namespace {

struct Gst : SharedLibrary {
  SL_IMPORT(g_error_free);
  SL_IMPORT(g_object_get);
  SL_IMPORT(g_object_set);
  SL_IMPORT(g_signal_emit_by_name);
  SL_IMPORT(gst_bin_get_by_name);
  SL_IMPORT(gst_buffer_map);
  SL_IMPORT(gst_buffer_unmap);
  SL_IMPORT(gst_bus_pop_filtered);
  SL_IMPORT(gst_caps_get_structure);
  SL_IMPORT(gst_element_seek_simple);
  SL_IMPORT(gst_element_set_state);
  SL_IMPORT(gst_init);
  SL_IMPORT(gst_message_parse_error);
  SL_IMPORT(gst_mini_object_unref);
  SL_IMPORT(gst_object_unref);
  SL_IMPORT(gst_parse_launch);
  SL_IMPORT(gst_sample_get_buffer);
  SL_IMPORT(gst_sample_get_caps);
  SL_IMPORT(gst_structure_get_int);
  SL_IMPORT(gst_structure_get_string);
};

constexpr GstClockTime kPullInterval = 100 * GST_MSECOND;
/// A frame that is later than this moves the timeline. One that is less late is dropped.
constexpr Duration kLongestCatchUp = std::chrono::milliseconds(100);
/// Files round their time stamps, often to milliseconds.
constexpr Duration kStampSlack = std::chrono::milliseconds(1);

std::string launch_line(const CameraSource& source) {
  const std::string size =
      source.size ? fmt::format(",width={},height={}", (*source.size)[0], (*source.size)[1]) : "";
  return fmt::format(
      "{} ! videoconvert ! videoscale ! video/x-raw,format=NV12,colorimetry={{bt709,bt601}}{} ! "
      "appsink name=steadylight_sink sync=false max-buffers=1",
      source.pipeline.empty() ? "filesrc name=steadylight_file ! decodebin" : source.pipeline,
      size);
}

/// A live source's frames are shown as they come. Others go to the refresh that their time stamp
/// says.
class GstreamerFeed final : public Feed {
 public:
  GstreamerFeed(const Gst& gst, const CameraSource& source)
      : gst_(gst), source_(source), name_(source.pipeline.empty() ? source.path : "the pipeline") {}

  ~GstreamerFeed() override {
    sample_.reset();
    if (pipeline_) gst_.gst_element_set_state(pipeline_.get(), GST_STATE_NULL);
  }

  Result<> start() {
    gst_.gst_init(nullptr, nullptr);
    GError* error = nullptr;
    pipeline_ = owned(gst_.gst_parse_launch(launch_line(source_).c_str(), &error));
    if (error != nullptr) return failure_of(error);
    sink_ = element("steadylight_sink");
    if (source_.pipeline.empty())
      gst_.g_object_set(element("steadylight_file").get(), "location", name_.c_str(), nullptr);
    live_ = gst_.gst_element_set_state(pipeline_.get(), GST_STATE_PAUSED) ==
            GST_STATE_CHANGE_NO_PREROLL;
    gst_.g_object_set(sink_.get(), "drop", gboolean{live_}, nullptr);
    gst_.gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
    SL_TRY(pull());
    if (!sample_) return fail("{} has no video", name_);
    return {};
  }

  SurfaceRequest request() const override { return shape_; }

  SurfaceProducer::Outcome<End> feed(SurfaceProducer& producer) override {
    const SurfaceRequest registered = shape_;
    origin_.reset();
    while (sample_) {
      if (std::tie(shape_.width, shape_.height, shape_.color_space) !=
          std::tie(registered.width, registered.height, registered.color_space))
        return End::NewFormat;
      SL_TRY_ASSIGN(const SurfaceBuffer* buffer, producer.acquire(Instant::max()));
      SL_TRY(or_give_up(copy_sample(*buffer)));
      if (!live_) SL_TRY(wait_for_turn(producer));
      SL_TRY(producer.submit(*buffer, -1, live_ ? arrived_ : Instant::max()));
      SL_TRY(or_give_up(pull_one_in_time()));
    }
    return End::Finished;
  }

 private:
  std::shared_ptr<GstElement> owned(GstElement* object) const {
    if (object == nullptr) return nullptr;
    return {object, gst_.gst_object_unref};
  }
  std::shared_ptr<GstElement> element(const char* name) const {
    return owned(gst_.gst_bin_get_by_name(GST_BIN_CAST(pipeline_.get()), name));
  }
  Failure failure_of(GError* error) const {
    const std::unique_ptr<GError, decltype(gst_.g_error_free)> owner(error, gst_.g_error_free);
    return fail("{}: {}", name_, error->message);
  }

  /// Returns whether the stream has ended.
  Result<bool> check_bus() const {
    GstMessage* message =
        gst_.gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline_.get()), GST_MESSAGE_ERROR);
    if (message != nullptr) return error_in(message);
    gboolean ended = 0;
    gst_.g_object_get(sink_.get(), "eos", &ended, nullptr);
    return ended != 0;
  }
  Failure error_in(GstMessage* message) const {
    GError* error = nullptr;
    gst_.gst_message_parse_error(message, &error, nullptr);
    gst_.gst_mini_object_unref(GST_MINI_OBJECT_CAST(message));
    return failure_of(error);
  }

  /// Leaves no sample at the end of a stream that cannot start again.
  Result<> pull() {
    bool may_rewind = sample_ && source_.pipeline.empty();
    sample_.reset();
    GstSample* sample = nullptr;
    for (GstClockTime patience = 0;; patience = kPullInterval) {
      gst_.g_signal_emit_by_name(sink_.get(), "try-pull-sample", patience, &sample);
      // One that was waiting may be as old as the last look, which is long ago if we were hidden.
      const Instant last_look = std::exchange(looked_, monotonic_now());
      arrived_ = patience == 0 ? last_look : looked_;
      if (sample != nullptr) break;
      SL_TRY_ASSIGN(const bool ended, check_bus());
      if (!ended) continue;
      if (!std::exchange(may_rewind, false) ||
          gst_.gst_element_seek_simple(pipeline_.get(), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0) ==
              0)
        return {};
      if (origin_) *origin_ += end_stamp_;
    }
    sample_.reset(sample, [&gst = gst_](GstSample* old) {
      gst.gst_mini_object_unref(GST_MINI_OBJECT_CAST(old));
    });
    describe_sample();
    return {};
  }

  void describe_sample() {
    const GstStructure* caps =
        gst_.gst_caps_get_structure(gst_.gst_sample_get_caps(sample_.get()), 0);
    int width = 0;
    int height = 0;
    gst_.gst_structure_get_int(caps, "width", &width);
    gst_.gst_structure_get_int(caps, "height", &height);
    const bool is_709 =
        std::string_view(gst_.gst_structure_get_string(caps, "colorimetry")) == "bt709";
    shape_ = {.width = width & ~1U,
              .height = height & ~1U,
              .format = buffers::Format::Nv12,
              .color_space = is_709 ? buffers::ColorSpace::Rec709 : buffers::ColorSpace::Rec601Pal};
    // A sink that takes no video meta gets GStreamer's default layout.
    stride_ = GST_ROUND_UP_4(width);
    chroma_offset_ = stride_ * GST_ROUND_UP_2(height);
    const GstBuffer* buffer = gst_.gst_sample_get_buffer(sample_.get());
    stamp_ = GST_BUFFER_PTS_IS_VALID(buffer) ? Duration(buffer->pts) : end_stamp_;
    end_stamp_ = stamp_ + Duration(GST_BUFFER_DURATION_IS_VALID(buffer) ? buffer->duration : 0);
  }

  /// Drops the frames whose time is over before the next refresh.
  Result<> pull_one_in_time() {
    do {
      SL_TRY(pull());
    } while (sample_ && origin_ && end_stamp_ > stamp_ &&
             *origin_ + end_stamp_ <= next_refresh_ + kStampSlack);
    return {};
  }

  SurfaceProducer::Outcome<> wait_for_turn(SurfaceProducer& producer) {
    const Instant due = origin_ ? *origin_ + stamp_ - kStampSlack : Instant();
    SL_TRY_ASSIGN(const auto start, producer.wait_for_start(Instant::max(), due));
    const present::RefreshClock& target = start->target;
    if (!origin_ || target.time - due > kLongestCatchUp) origin_ = target.time - stamp_;
    next_refresh_ = target.time + target.period();
    return {};
  }

  Result<> copy_sample(const SurfaceBuffer& to) const {
    GstBuffer* buffer = gst_.gst_sample_get_buffer(sample_.get());
    GstMapInfo map{};
    if (gst_.gst_buffer_map(buffer, &map, GST_MAP_READ) == 0)
      return fail("{}: a frame cannot be read", name_);
    Result<> copied = copy_frame(
        {std::as_bytes(std::span(map.data, map.size)), stride_, chroma_offset_}, shape_, to);
    gst_.gst_buffer_unmap(buffer, &map);
    return copied;
  }

  const Gst& gst_;
  CameraSource source_;
  std::string name_;
  std::shared_ptr<GstElement> pipeline_;
  std::shared_ptr<GstElement> sink_;
  bool live_ = false;

  std::shared_ptr<GstSample> sample_;
  SurfaceRequest shape_;
  std::size_t stride_ = 0;
  std::size_t chroma_offset_ = 0;
  Duration stamp_{};
  Duration end_stamp_{};
  Instant arrived_;
  Instant looked_ = monotonic_now();

  /// When time stamp 0 is on screen.
  std::optional<Instant> origin_;
  Instant next_refresh_;
};

}  // namespace

Result<std::unique_ptr<Feed>> open_gstreamer(const CameraSource& source) {
  SL_TRY_ASSIGN(const Gst* gst, load_library<Gst>("libgstreamer-1.0.so.0"));
  auto feed = std::make_unique<GstreamerFeed>(*gst, source);
  SL_TRY(feed->start());
  return feed;
}

}  // namespace steadylight::app
