#include "render/gles/image_textures.h"

#include <drm_fourcc.h>

#include <bit>
#include <span>
#include <utility>

#include "assets/image/compressed_image.h"

namespace steadylight::render {
namespace {

using displaylist::VideoFormat;
using displaylist::VideoFrame;

std::shared_ptr<const void> owner_of(const Shader& shader) {
  if (shader.video) return shader.video->memory;
  return shader.image;
}

/// Values count as sRGB and are blended so, hence the formats that convert nothing.
GLenum gl_format_of(const assets::CompressedImage& image) {
  return image.codec == assets::BlockCodec::Astc ? GL_COMPRESSED_RGBA_ASTC_4x4_KHR + image.variant
                                                 : GL_COMPRESSED_RGB8_ETC2 + 2 * image.variant;
}

struct FramePlane {
  Texture& texture;
  TextureFormat format;
  DmaBufImage place;
};

/// All of them, or none.
std::vector<Context::Image> import_planes(const Context& context,
                                          std::span<const FramePlane> planes) {
  std::vector<Context::Image> images;
  for (const FramePlane& plane : planes) {
    plane.texture.bind(Unit::Spare);
    if (plane.place.fd < 0 || !images.emplace_back(context.import_into_texture(plane.place)))
      return {};
  }
  return images;
}

}  // namespace

void ImageTextures::load(const Shader& shader) {
  if (shader.texture) return;
  const std::shared_ptr<const void> owner = owner_of(shader);
  auto found = entries_.find(owner.get());
  if (found != entries_.end() && found->second.owner.expired()) entries_.erase(found);
  const auto [place, is_new] = entries_.try_emplace(owner.get());
  Entry& entry = place->second;
  entry.owner = owner;
  if (!shader.video) {
    if (is_new) load_image(shader.image, entry);
  } else if (std::exchange(entry.frame, shader.video).lock() != shader.video) {
    load_frame(*shader.video, entry);
  }
}

void ImageTextures::load_image(const std::shared_ptr<const Pixmap>& image, Entry& entry) {
  const assets::CompressedImage* blocks = assets::compressed_form(image);
  if (blocks != nullptr && (blocks->codec == assets::BlockCodec::Etc2 ||
                            context_.has_gl_extension("GL_KHR_texture_compression_astc_ldr"))) {
    entry.texture.bind(Unit::Spare);
    gl().glCompressedTexImage2D(GL_TEXTURE_2D, 0, gl_format_of(*blocks), image->width,
                                image->height, 0, blocks->bytes.size(), blocks->bytes.data());
    entry.layout = blocks->premultiplied ? TexelLayout::Lossy : TexelLayout::Straight;
    counts_.uploaded_bytes += std::ssize(blocks->bytes);
    return;
  }
  entry.texture.assign(image->width, image->height, kFourBytes, image->pixels.data());
  entry.texture.swizzle(GL_BLUE, GL_RED, GL_ALPHA);
  counts_.uploaded_bytes += std::ssize(image->pixels) * kFourBytes.bytes;
}

/// Each plane is a plain texture of its bytes, so that the shader converts as the CPU does.
void ImageTextures::load_frame(const VideoFrame& frame, Entry& entry) {
  const bool is_nv12 = frame.format == VideoFormat::Nv12;
  const bool is_yuyv = frame.format == VideoFormat::Yuyv;
  const int pairs = (frame.width + 1) / 2;
  const auto stride = static_cast<std::uint32_t>(frame.stride);
  const auto chroma_offset = static_cast<std::uint32_t>(frame.chroma_offset);
  const std::array<FramePlane, 2> both{{
      {entry.texture,
       is_nv12 ? kOneByte : kFourBytes,
       {frame.dma_buf,
        is_nv12 ? DRM_FORMAT_R8 : DRM_FORMAT_ABGR8888,
        is_yuyv ? pairs : frame.width,
        frame.height,
        {.strides = {stride}}}},
      {entry.chroma,
       kTwoBytes,
       {frame.dma_buf,
        DRM_FORMAT_GR88,
        pairs,
        (frame.height + 1) / 2,
        {.strides = {stride}, .offsets = {chroma_offset}}}},
  }};
  const std::span<const FramePlane> planes(both.data(), is_nv12 ? 2 : 1);
  const std::array shape{frame.width, frame.height, frame.stride, frame.chroma_offset};
  if (std::exchange(entry.shape, shape) != shape) {
    entry.imported = import_planes(context_, planes);
    counts_.imported_buffers += entry.imported.empty() ? 0 : 1;
    const bool blue_first = frame.format <= VideoFormat::Argb8888;
    entry.texture.swizzle(blue_first ? GL_BLUE : GL_RED, blue_first ? GL_RED : GL_BLUE,
                          frame.has_alpha() || is_yuyv ? GL_ALPHA : GL_ONE);
    if (frame.is_yuv()) entry.layout = is_nv12 ? TexelLayout::Nv12 : TexelLayout::Yuyv;
  } else {
    for (std::size_t plane = 0; plane < entry.imported.size(); ++plane) {
      planes[plane].texture.bind(Unit::Spare);
      context_.renew_texture(entry.imported[plane]);
    }
  }
  if (!entry.imported.empty()) return;
  for (const auto& [texture, format, place] : planes) {
    texture.assign(place.width, place.height, format, frame.memory.get() + place.tiling.offsets[0],
                   frame.stride);
    counts_.uploaded_bytes += std::int64_t{place.width} * place.height * format.bytes;
  }
}

void ImageTextures::bind(const Shader& shader, const Program& program) const {
  if (shader.texture) {
    shader.texture->bind(Unit::Image);
    gl().glUniform3i(program.image_form, shader.texture->width(), shader.texture->height(), 0);
    return;
  }
  const Entry& entry = entries_.at(owner_of(shader).get());
  const auto layout = static_cast<GLint>(entry.layout);
  entry.texture.bind(Unit::Image);
  if (!shader.video)
    return gl().glUniform3i(program.image_form, shader.image->width, shader.image->height, layout);
  entry.chroma.bind(Unit::Chroma);
  gl().glUniform3i(program.image_form, shader.video->width, shader.video->height, layout);
  const auto factors = std::bit_cast<std::array<float, 6>>(YuvToRgb(*shader.video));
  gl().glUniform3fv(program.yuv, 2, factors.data());
}

void ImageTextures::drop_unused() {
  std::erase_if(entries_, [](const auto& entry) { return entry.second.owner.expired(); });
}

}  // namespace steadylight::render
