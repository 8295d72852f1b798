#pragma once

#include <memory>
#include <vector>

#include "app/surfaces/protocol.h"
#include "displaylist/video_frame.h"
#include "steadylight/buffers/client.h"

namespace steadylight::app {

/// The buffers that one producer shares with the renderer.
class SurfacePool {
 public:
  /// Has the buffer service at `service` find buffers that suit both sides. Blocks until it has.
  static Result<SurfacePool> negotiate(const Registration& wanted, const std::string& service);
  /// Takes over the pool that a producer had with an earlier renderer.
  static Result<SurfacePool> resume(const Registration& wanted, std::vector<OwnedFd> files);

  /// Sends the producer its descriptors, and closes them here.
  Result<> grant(int socket);

  std::size_t size() const { return memory_.size(); }
  /// Readable once the devices that the kernel knows of have finished writing.
  int fd(std::size_t index) const { return memory_[index]->buffer.fd.get(); }
  /// Starts reading. The frame keeps the memory alive, also after the pool has gone.
  Result<std::shared_ptr<const displaylist::VideoFrame>> open_frame(std::size_t index) const;
  Result<> close_frame(std::size_t index) const;

 private:
  struct Memory {
    buffers::Buffer buffer;
    buffers::Mapping mapping;
  };

  Result<> map(const buffers::ImageSettings& image, std::vector<buffers::Buffer> readable);

  /// They keep the collection in `buffers list`.
  std::vector<buffers::View> views_;
  std::vector<buffers::Buffer> writable_;
  std::vector<std::shared_ptr<const Memory>> memory_;
  /// All but its memory.
  displaylist::VideoFrame layout_;
};

}  // namespace steadylight::app
