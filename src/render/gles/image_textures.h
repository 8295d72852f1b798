#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "displaylist/video_frame.h"
#include "render/gles/programs.h"
#include "render/gles/texture.h"
#include "render/shader.h"

namespace steadylight::render {

/// Keeps a texture for each image and each buffer of a producer, for as long as that exists.
class ImageTextures {
 public:
  ImageTextures(const Context& context, GpuCounts& counts) : context_(context), counts_(counts) {}

  /// Uploads the shader's image or frame if it is new.
  void load(const Shader& shader);
  /// Binds what was loaded, and describes it to the program.
  void bind(const Shader& shader, const Program& program) const;
  void drop_unused();

 private:
  /// What the shader must do with a texel.
  enum class TexelLayout : std::uint8_t { Premultiplied, Straight, Lossy, Nv12, Yuyv };

  struct Entry {
    std::weak_ptr<const void> owner;
    Texture texture;
    Texture chroma;
    TexelLayout layout = TexelLayout::Premultiplied;
    /// Of a buffer: the frame that it last held, and how that lay in it.
    std::weak_ptr<const displaylist::VideoFrame> frame;
    std::array<int, 4> shape{};
    /// One for each plane, or none if its frames are uploaded.
    std::vector<Context::Image> imported;
  };

  void load_image(const std::shared_ptr<const Pixmap>& image, Entry& entry);
  void load_frame(const displaylist::VideoFrame& frame, Entry& entry);

  const Context& context_;
  GpuCounts& counts_;
  std::map<const void*, Entry> entries_;
};

}  // namespace steadylight::render
