#include "render/gles/gpu.h"

#include <drm_fourcc.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "render/gles/draw_buffer.h"
#include "render/gles/gles_painter.h"
#include "render/pixel_rects.h"

namespace steadylight::render {
namespace {

/// More buffers than a swap chain has. Past it, the old ones are gone.
constexpr std::size_t kMaxImportedTargets = 8;
constexpr std::size_t kCopiedRects = 16;
/// A driver may finish its shaders in the first draw, and no frame waits for that one.
constexpr Duration kWarmUpPatience = std::chrono::seconds(10);

Result<Context> context_for(const GpuSettings& settings) {
  if (settings.in_current_context) return Context::borrow_current();
  if (!settings.device.empty()) return Context::open(settings.device);
  // The first node may be a display controller's, or an accelerator that cannot draw.
  std::optional<Error> refusal;
  for (const std::string& node : find_render_nodes()) {
    Result<Context> context = Context::open(node);
    if (context && !context->is_software()) return context;
    if (!context) refusal = context.error();
  }
  if (refusal && !settings.accepts_software) return Failure(*refusal);
  return Context::open("");
}

/// A context with its programs, and the ways from it to a buffer.
///
/// It draws straight into a dma-buf that the driver can import. For any other buffer, or if samples
/// are asked for, it draws into one of its own and copies over what the buffer lacks.
class GlesGpu final : public Gpu {
 public:
  static Result<std::unique_ptr<Gpu>> open(const GpuSettings& settings);
  GlesGpu(Context context, const GpuSettings& settings);
  ~GlesGpu() override;

  Result<Painter*> begin() override;
  Result<> draw(StagedList& list, const GpuTarget& target, int age) override;
  bool may_still_write() const override { return in_place_ && context_.is_stuck(); }
  Result<> draw(StagedList& list, const Framebuffer& target) override;
  std::optional<TiledBuffer> make_tiled_buffer(int width, int height,
                                               std::span<const std::uint64_t> modifiers) override;
  void forget_targets() override;

  const std::string& description() const override { return context_.description(); }
  const GpuCounts& counts() const override { return counts_; }

 private:
  Result<> warm_up();
  const Texture* imported(const GpuTarget& target);
  void draw_off_screen(StagedList& list, int age);

  Context context_;
  int samples_;
  Duration patience_ = kWarmUpPatience;
  GpuCounts counts_;
  Programs programs_;
  GlesPainter painter_;
  /// By file. Null for a buffer that cannot be imported.
  std::map<std::pair<dev_t, ino_t>, std::unique_ptr<Texture>> targets_;
  /// While it exists, it holds the last frame.
  std::optional<DrawBuffer> draw_buffer_;
  std::vector<PixelRect> rects_;
  /// The last target was one that the GPU writes itself.
  bool in_place_ = false;
  bool makes_tiled_ = true;
};

Result<std::unique_ptr<Gpu>> GlesGpu::open(const GpuSettings& settings) {
  SL_TRY_ASSIGN(Context context, context_for(settings));
  if (context.is_software() && !settings.accepts_software)
    return fail("{} is a software driver", context.description());
  auto gpu = std::make_unique<GlesGpu>(std::move(context), settings);
  SL_TRY(gpu->programs_.load(gpu->context_, settings.cache_folder, gpu->counts_));
  if (settings.warms_up) SL_TRY(gpu->warm_up());
  gpu->patience_ = settings.patience;
  gpu->context_.release();
  return gpu;
}

GlesGpu::GlesGpu(Context context, const GpuSettings& settings)
    : context_(std::move(context)),
      samples_(settings.samples),
      painter_(context_, programs_, counts_) {}

GlesGpu::~GlesGpu() {
  // A lost context has freed its objects already.
  std::ignore = context_.make_current();
}

Result<> GlesGpu::warm_up() {
  using namespace displaylist;
  WorkerPool pool(1);
  StagedList list(pool, {});
  Pixmap picture(kFilterAlignment, kFilterAlignment);
  list.resize(picture.width, picture.height);
  Patch patch;
  const auto set = [&](ItemId id, const Item& item) {
    auto& change = std::get<SetItem>(patch.emplace_back(std::in_place_type<SetItem>));
    change.id = id;
    change.item = item;
  };
  set(kRootItem, Group{.blend = BlendMode::Screen, .shadows = {{.sigma = 1}}, .blur_sigma = 1});
  set(ItemId{1}, Draw{Rect{1, 1, 9, 9}, Color{1, 1, 1, 1}});
  patch.emplace_back(SetChildren{kRootItem, {ItemId{1}}});
  list.apply(patch);
  SL_TRY(draw(list, {picture.view()}, 0));
  forget_targets();
  return {};
}

Result<Painter*> GlesGpu::begin() {
  SL_TRY(context_.make_current());
  painter_.begin_frame();
  return &painter_;
}

Result<> GlesGpu::draw(StagedList& list, const GpuTarget& target, int age) {
  list.prepare(painter_);
  SL_TRY(painter_.status());
  const Texture* texture = imported(target);
  if (texture == nullptr && target.tiling != nullptr) return fail("it cannot use its own buffer");
  if (in_place_ != (texture != nullptr))
    draw_buffer_.reset();  // Its channels are the other way round.
  in_place_ = texture != nullptr;
  if (in_place_ && samples_ == 0) {
    painter_.draw(list.next_frame(painter_, age), {texture->framebuffer(), list.bounds()});
  } else {
    draw_off_screen(list, age);
    if (in_place_) DrawBuffer::copy(rects_, *texture);
  }
  // Also after an error, since what was queued before it must not land on the CPU's frame.
  Result<> queued = painter_.status();
  SL_TRY(context_.finish(patience_));
  if (!queued || in_place_) return queued;
  counts_.read_back_bytes += draw_buffer_->read(rects_, target.pixels);
  SL_TRY(context_.check_for_reset());
  return painter_.status();
}

/// Leaves what the target lacks in `rects_`, ready to be read.
void GlesGpu::draw_off_screen(StagedList& list, int age) {
  if (!draw_buffer_) {
    draw_buffer_.emplace(list.bounds().right, list.bounds().bottom, samples_);
    age = 0;
  }
  const Composition frame = list.next_frame(painter_, age);
  painter_.draw(frame, {draw_buffer_->framebuffer(), list.bounds(), false, !in_place_});
  frame.cells.rects(kCopiedRects, rects_);
  for (PixelRect& rect : rects_) rect = intersection(rect, list.bounds());
  draw_buffer_->resolve(rects_);
}

Result<> GlesGpu::draw(StagedList& list, const Framebuffer& target) {
  draw_buffer_.reset();
  painter_.draw(list.next_frame(painter_, target.age),
                {target.name, list.bounds(), target.bottom_up});
  SL_TRY(context_.check_for_reset());
  return painter_.status();
}

void GlesGpu::forget_targets() {
  targets_.clear();
  draw_buffer_.reset();
}

std::optional<TiledBuffer> GlesGpu::make_tiled_buffer(int width, int height,
                                                      std::span<const std::uint64_t> modifiers) {
  if (!makes_tiled_ || !painter_.status()) return {};
  targets_.clear();  // The buffer that it replaces should not be kept alive.
  std::optional<TiledBuffer> buffer = context_.allocate(width, height, modifiers);
  makes_tiled_ =
      buffer && imported({{nullptr, width, height}, buffer->fd.get(), &buffer->tiling}) != nullptr;
  return makes_tiled_ ? std::move(buffer) : std::nullopt;
}

/// Blending needs all 8 bits of a channel, so Rgb565 always goes through the draw buffer.
const Texture* GlesGpu::imported(const GpuTarget& target) {
  const auto& [pixels, fd, tiling] = target;
  struct stat file{};
  if (fd < 0 || pixels.layout != PixelLayout::Argb8888 || fstat(fd, &file) != 0) return nullptr;
  const std::pair identity{file.st_dev, file.st_ino};
  if (const auto known = targets_.find(identity); known != targets_.end())
    return known->second.get();
  if (targets_.size() == kMaxImportedTargets) targets_.clear();
  auto texture = std::make_unique<Texture>();
  const DmaBufImage image{
      fd, tiling != nullptr ? DRM_FORMAT_XRGB8888 : DRM_FORMAT_ARGB8888, pixels.width,
      pixels.height,
      tiling != nullptr ? *tiling : Tiling{.strides = {static_cast<std::uint32_t>(pixels.stride)}}};
  if (context_.import_into_texture(image) && texture->works_as_framebuffer()) {
    ++counts_.imported_buffers;
  } else {
    texture.reset();
  }
  return (targets_[identity] = std::move(texture)).get();
}

}  // namespace

Result<std::unique_ptr<Gpu>> open_gpu(const GpuSettings& settings) {
  return GlesGpu::open(settings);
}

}  // namespace steadylight::render
