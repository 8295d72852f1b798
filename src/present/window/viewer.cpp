#include "present/window/viewer.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <deque>
#include <thread>

#include "base/unix_socket.h"
#include "present/output/framebuffer.h"
#include "present/window/messages.h"
#include "present/window/sdl.h"

namespace steadylight::present {
namespace {

using News = WindowNews::Kind;

void tell_parent(int socket, WindowNews news, std::string_view text = "") {
  text.copy(news.text.data(), news.text.size() - 1);
  while (send_packet(socket, std::as_bytes(std::span(&news, 1))) == Transfer::WouldBlock) {
    if (!wait_for(socket, POLLOUT, Instant::max())) return;
  }
}

struct Delivery {
  ShowRequest request;
  OwnedFd fd;
};

class Viewer {
 public:
  Viewer(int socket, const Sdl& sdl) : socket_(socket), sdl_(sdl) {}

  /// Returns only on failure.
  Result<> run(const ViewerSettings& settings) {
    SL_TRY(open(settings));
    tell_size();
    std::thread([this] { forward_requests(); }).detach();
    SDL_Event event;
    while (sdl_.SDL_WaitEvent(&event) != 0) SL_TRY(handle(event));
    return sdl_failure();
  }

 private:
  Failure sdl_failure() const { return fail("{}", sdl_.SDL_GetError()); }

  Result<> open(const ViewerSettings& settings) {
    sdl_.SDL_SetHint(SDL_HINT_VIDEODRIVER, settings.drivers.c_str());
    sdl_.SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    sdl_.SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    sdl_.SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (sdl_.SDL_VideoInit(nullptr) != 0) return sdl_failure();
    SDL_Rect desktop{0, 0, settings.width, settings.height};
    sdl_.SDL_GetDisplayUsableBounds(0, &desktop);
    const double shrink =
        std::min({1.0, 1.0 * desktop.w / settings.width, 1.0 * desktop.h / settings.height});
    window_ = sdl_.SDL_CreateWindow(
        settings.title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
        static_cast<int>(settings.width * shrink), static_cast<int>(settings.height * shrink),
        SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window_ == nullptr) return sdl_failure();
    renderer_ = sdl_.SDL_CreateRenderer(window_, -1, SDL_RENDERER_PRESENTVSYNC);
    return renderer_ != nullptr ? Result<>() : sdl_failure();
  }

  /// SDL cannot wait for a socket, so a thread turns each request into an event.
  [[noreturn]] void forward_requests() const {
    while (wait_for(socket_, POLLIN, Instant::max())) {
      auto delivery = std::make_unique<Delivery>();
      auto packet =
          receive_packet(socket_, std::as_writable_bytes(std::span(&delivery->request, 1)));
      if (!packet || packet->state == Transfer::Closed) break;
      if (packet->fds.empty()) continue;
      delivery->fd = std::move(packet->fds[0]);
      SDL_Event event{.user = {.type = SDL_USEREVENT, .data1 = delivery.release()}};
      sdl_.SDL_PushEvent(&event);
    }
    _exit(0);
  }

  Result<> handle(const SDL_Event& event) {
    if (event.type == SDL_USEREVENT) {
      const std::unique_ptr<Delivery> delivery(static_cast<Delivery*>(event.user.data1));
      SL_TRY(upload(*delivery));
      tell_parent(socket_, {News::Taken});
      paint();
    } else if (event.type == SDL_WINDOWEVENT) {
      handle_window(event.window.event);
    } else if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && event.key.repeat == 0) {
      std::string name = sdl_.SDL_GetKeyName(event.key.keysym.sym);
      for (char& letter : name) letter = std::tolower(static_cast<unsigned char>(letter));
      tell_parent(socket_, {event.type == SDL_KEYDOWN ? News::KeyDown : News::KeyUp}, name);
    }
    return {};
  }

  void handle_window(int event) {
    switch (event) {
      case SDL_WINDOWEVENT_SIZE_CHANGED:
      case SDL_WINDOWEVENT_DISPLAY_CHANGED:
        return tell_size();
      case SDL_WINDOWEVENT_EXPOSED:
        return paint();
      case SDL_WINDOWEVENT_HIDDEN:
      case SDL_WINDOWEVENT_MINIMIZED:
      case SDL_WINDOWEVENT_SHOWN:
      case SDL_WINDOWEVENT_RESTORED:
      case SDL_WINDOWEVENT_MAXIMIZED:
      case SDL_WINDOWEVENT_FOCUS_GAINED:
        return tell_visibility();
      case SDL_WINDOWEVENT_CLOSE:
        return tell_parent(socket_, {News::Closed});
      default:
        return;
    }
  }

  /// By the window's state, since SDL hides and shows it once while it makes the renderer.
  void tell_visibility() const {
    const bool hidden =
        (sdl_.SDL_GetWindowFlags(window_) & (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED)) != 0;
    tell_parent(socket_, {hidden ? News::Hidden : News::Shown});
  }

  void tell_size() const {
    WindowNews news{News::Sized};
    sdl_.SDL_GetRendererOutputSize(renderer_, &news.width, &news.height);
    SDL_DisplayMode monitor{};
    sdl_.SDL_GetCurrentDisplayMode(sdl_.SDL_GetWindowDisplayIndex(window_), &monitor);
    news.hertz = monitor.refresh_rate;
    tell_parent(socket_, news);
  }

  Result<PixelView> pixels_of(const Delivery& delivery) {
    for (const auto& [id, buffer] : mapped_) {
      if (id == delivery.request.buffer) return buffer.pixels();
    }
    SL_TRY_ASSIGN(MappedBuffer buffer,
                  MappedBuffer::map(delivery.fd.get(), delivery.request.shape));
    if (mapped_.size() == kMaxBuffers) mapped_.pop_front();
    return mapped_.emplace_back(delivery.request.buffer, std::move(buffer)).second.pixels();
  }

  Result<> upload(Delivery& delivery) {
    const BufferShape& shape = delivery.request.shape;
    if (shape != texture_shape_) {
      if (texture_ != nullptr) sdl_.SDL_DestroyTexture(texture_);
      const auto format =
          shape.layout == PixelLayout::Rgb565 ? SDL_PIXELFORMAT_RGB565 : SDL_PIXELFORMAT_XRGB8888;
      texture_ = sdl_.SDL_CreateTexture(renderer_, format, SDL_TEXTUREACCESS_STATIC, shape.width,
                                        shape.height);
      if (texture_ == nullptr) return sdl_failure();
      texture_shape_ = shape;
      mapped_.clear();
      delivery.request.damage = Damage::within(shape.width, shape.height);
    }
    SL_TRY_ASSIGN(const PixelView pixels, pixels_of(delivery));
    for (const PixelRect& rect : delivery.request.damage.rects()) {
      const SDL_Rect area{rect.left, rect.top, rect.width(), rect.height()};
      const std::byte* first = pixels.row(rect.top) + rect.left * bytes_per_pixel(shape.layout);
      if (sdl_.SDL_UpdateTexture(texture_, &area, first, static_cast<int>(shape.stride)) != 0) {
        return sdl_failure();
      }
    }
    return {};
  }

  void paint() const {
    sdl_.SDL_RenderClear(renderer_);
    if (texture_ != nullptr) sdl_.SDL_RenderCopy(renderer_, texture_, nullptr, nullptr);
    sdl_.SDL_RenderPresent(renderer_);
  }

  int socket_;
  const Sdl& sdl_;
  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
  SDL_Texture* texture_ = nullptr;
  BufferShape texture_shape_;
  std::deque<std::pair<std::uint32_t, MappedBuffer>> mapped_;
};

}  // namespace

void run_viewer(int socket, const ViewerSettings& settings) {
  const Result<const Sdl*> sdl = load_library<Sdl>("libSDL2-2.0.so.0");
  if (!sdl) {
    tell_parent(socket, {News::Failed}, sdl.error().message + "; install SDL2");
    _exit(1);
  }
  Viewer viewer(socket, **sdl);
  tell_parent(socket, {News::Failed}, viewer.run(settings).error().message);
  _exit(1);
}

}  // namespace steadylight::present
