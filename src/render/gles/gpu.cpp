#include "render/gles/gpu.h"

#include <drm_fourcc.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "render/gles/gles_painter.h"
#include "render/pixel_rects.h"

namespace steadylight::render {
namespace {

/// More buffers than a swap chain has. Past it, the old ones are gone.
constexpr std::size_t kMaxImportedTargets = 8;
constexpr std::size_t kReadBackRects = 16;

Result<Context> context_for(const GpuSettings& settings) {
  if (settings.in_current_context) return Context::borrow_current();
  if (!settings.device.empty()) return Context::open(settings.device);
  if (const std::string node = find_render_node(); !node.empty()) {
    if (Result<Context> context = Context::open(node); context || !settings.accepts_software)
      return context;
  }
  return Context::open("");
}

/// A context with its programs, and the ways from it to a buffer.
///
/// It draws straight into a dma-buf that the driver can import. For any other buffer, it draws into
/// one of its own and copies out what the buffer lacks.
class GlesGpu final : public Gpu {
 public:
  static Result<std::unique_ptr<Gpu>> open(const GpuSettings& settings);
  GlesGpu(Context context, const GpuSettings& settings);
  ~GlesGpu() override;

  Result<Painter*> begin() override;
  Result<OwnedFd> draw(StagedList& list, const PixelView& pixels, int fd, int age) override;
  Result<> draw(StagedList& list, const Framebuffer& target) override;
  void forget_targets() override;

  const std::string& description() const override { return context_.description(); }
  const GpuCounts& counts() const override { return counts_; }

 private:
  Result<> warm_up();
  const Texture* imported(const PixelView& pixels, int fd);
  void read_back(const displaylist::Damage& cells, const PixelView& pixels);

  Context context_;
  bool imports_;
  GpuCounts counts_;
  Programs programs_;
  GlesPainter painter_;
  /// By inode. Null for a buffer that cannot be imported.
  std::map<ino_t, std::unique_ptr<Texture>> targets_;
  /// While it exists, it holds the last frame.
  std::optional<Texture> draw_buffer_;
  std::vector<PixelRect> rects_;
  std::vector<std::uint32_t> wide_pixels_;
};

Result<std::unique_ptr<Gpu>> GlesGpu::open(const GpuSettings& settings) {
  SL_TRY_ASSIGN(Context context, context_for(settings));
  if (context.is_software() && !settings.accepts_software)
    return fail("{} is a software driver", context.description());
  auto gpu = std::make_unique<GlesGpu>(std::move(context), settings);
  SL_TRY(gpu->programs_.load(gpu->context_, settings.cache_folder, gpu->counts_));
  if (settings.warms_up) SL_TRY(gpu->warm_up());
  gpu->context_.release();
  return gpu;
}

// A software driver can map buffers only through a card's own node, which is never the default.
GlesGpu::GlesGpu(Context context, const GpuSettings& settings)
    : context_(std::move(context)),
      imports_(!context_.is_software() || !settings.device.empty()),
      painter_(context_, programs_, !context_.is_software() || settings.frames_are_on_device,
               counts_) {}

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
  Patch patch{
      SetItem{kRootItem,
              Group{.blend = BlendMode::Screen, .shadows = {{.sigma = 1}}, .blur_sigma = 1}},
      SetItem{ItemId{1}, Draw{Rect{1, 1, 9, 9}, Color{1, 1, 1, 1}}},
      SetChildren{kRootItem, {ItemId{1}}}};
  list.apply(patch);
  SL_TRY(draw(list, picture.view(), -1, 0));
  forget_targets();
  return {};
}

Result<Painter*> GlesGpu::begin() {
  SL_TRY(context_.make_current());
  painter_.begin_frame();
  return &painter_;
}

Result<OwnedFd> GlesGpu::draw(StagedList& list, const PixelView& pixels, int fd, int age) {
  list.prepare(painter_);
  SL_TRY(painter_.status());
  if (const Texture* target = imported(pixels, fd)) {
    draw_buffer_.reset();
    painter_.draw(list.next_frame(painter_, age), {target->framebuffer(), list.bounds()});
    OwnedFd fence = context_.finish_with_fence();
    SL_TRY(painter_.status());
    return fence;
  }
  if (!draw_buffer_) {
    draw_buffer_.emplace(pixels.width, pixels.height, kFourBytes);
    age = 0;
  }
  const Composition frame = list.next_frame(painter_, age);
  painter_.draw(frame, {draw_buffer_->framebuffer(), list.bounds(), false, true});
  SL_TRY(painter_.status());
  read_back(frame.cells, pixels);
  SL_TRY(painter_.status());
  return OwnedFd();
}

Result<> GlesGpu::draw(StagedList& list, const Framebuffer& target) {
  draw_buffer_.reset();
  painter_.draw(list.next_frame(painter_, target.age),
                {target.name, list.bounds(), target.bottom_up});
  return painter_.status();
}

void GlesGpu::forget_targets() {
  targets_.clear();
  draw_buffer_.reset();
}

/// Blending needs all 8 bits of a channel, so Rgb565 always goes through the draw buffer.
const Texture* GlesGpu::imported(const PixelView& pixels, int fd) {
  struct stat file{};
  if (!imports_ || fd < 0 || pixels.layout != PixelLayout::Argb8888 || fstat(fd, &file) != 0)
    return nullptr;
  if (const auto known = targets_.find(file.st_ino); known != targets_.end())
    return known->second.get();
  if (targets_.size() == kMaxImportedTargets) targets_.clear();
  auto texture = std::make_unique<Texture>();
  const DmaBufPlane plane{fd, DRM_FORMAT_ARGB8888, pixels.width, pixels.height,
                          static_cast<int>(pixels.stride)};
  if (context_.import_into_texture(plane) && texture->works_as_framebuffer()) {
    ++counts_.imported_buffers;
  } else {
    texture.reset();
  }
  return (targets_[file.st_ino] = std::move(texture)).get();
}

void GlesGpu::read_back(const displaylist::Damage& cells, const PixelView& pixels) {
  gl().glBindFramebuffer(GL_FRAMEBUFFER, draw_buffer_->framebuffer());
  const bool narrows = pixels.layout == PixelLayout::Rgb565;
  gl().glPixelStorei(GL_PACK_ROW_LENGTH, narrows ? 0 : pixels.stride / kFourBytes.bytes);
  cells.rects(kReadBackRects, rects_);
  for (const PixelRect& whole : rects_) {
    const PixelRect rect = intersection(whole, {0, 0, pixels.width, pixels.height});
    const int width = rect.width();
    if (narrows) wide_pixels_.resize(static_cast<std::size_t>(width) * rect.height());
    gl().glReadPixels(rect.left, rect.top, width, rect.height(), GL_RGBA, GL_UNSIGNED_BYTE,
                      narrows ? static_cast<void*>(wide_pixels_.data())
                              : pixels.row(rect.top) + rect.left * kFourBytes.bytes);
    counts_.read_back_bytes += std::int64_t{width} * rect.height() * kFourBytes.bytes;
    for (int y = 0; narrows && y < rect.height(); ++y) {
      const std::uint32_t* from = wide_pixels_.data() + y * width;
      auto* to = reinterpret_cast<std::uint16_t*>(pixels.row(rect.top + y)) + rect.left;
      std::transform(from, from + width, to, rgb565_of);
    }
  }
}

}  // namespace

Result<std::unique_ptr<Gpu>> open_gpu(const GpuSettings& settings) {
  return GlesGpu::open(settings);
}

}  // namespace steadylight::render
