// A camera and a viewer agree on buffers, then pass frames through them with no copy.
// Start `steadylight buffers serve`, then run: buffers_example [SOCKET]

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "steadylight/buffers/client.h"
#include "steadylight/buffers/names.h"

namespace {

using namespace steadylight;
using namespace steadylight::buffers;

constexpr std::uint8_t kFrames = 6;

Instant soon() {
  return monotonic_now() + std::chrono::seconds(30);
}

Constraints camera_needs() {
  const auto offer = [](Format format) {
    return ImageConstraints{.format = format,
                            .color_spaces = {ColorSpace::Rec709},
                            .width = {.min = 1280},
                            .height = {.min = 720}};
  };
  return {.usage = {Usage::CpuWrite},
          .camping = 1,
          .images = {offer(Format::Nv12), offer(Format::Yuyv)}};
}

Constraints viewer_needs() {
  return {.usage = {Usage::CpuRead},
          .camping = 1,
          .images = {{.format = Format::Yuyv,
                      .color_spaces = {ColorSpace::Any},
                      .stride = {.divisor = 1024}}}};
}

struct Member {
  View view;
  Settings settings;
  std::vector<Mapping> mappings;
};

Result<Member> join(Allocator& allocator, Token token, std::string_view label, Constraints needs) {
  SL_TRY_ASSIGN(View view, allocator.bind(std::move(token)));
  SL_TRY(view.set_label(label));
  SL_TRY(view.set_constraints(std::move(needs)));
  SL_TRY_ASSIGN(const Allocation allocation, view.wait(soon()));
  Member member{std::move(view), allocation.settings};
  for (const Buffer& buffer : allocation.buffers) {
    SL_TRY_ASSIGN(Mapping mapping, Mapping::map(buffer));
    member.mappings.push_back(std::move(mapping));
  }
  return member;
}

// The service passes no frames. Here the two send buffer indices: filled one way, free the other.
Result<> send_index(int peer, std::uint8_t index) {
  if (send(peer, &index, 1, MSG_NOSIGNAL) != 1) return fail_errno("send");
  return {};
}

Result<std::uint8_t> receive_index(int peer, const Member& member) {
  std::uint8_t index = 0;
  if (recv(peer, &index, 1, 0) != 1 || index >= member.mappings.size())
    return fail("the peer has gone");
  return index;
}

Result<> run_camera(const std::string& socket, Token token, int viewer) {
  SL_TRY_ASSIGN(Allocator allocator, Allocator::connect(socket));
  SL_TRY_ASSIGN(Member camera, join(allocator, std::move(token), "camera", camera_needs()));
  for (std::uint8_t frame = 0; frame < kFrames; ++frame) {
    SL_TRY_ASSIGN(const std::uint8_t index, receive_index(viewer, camera));
    const Mapping& mapping = camera.mappings[index];
    SL_TRY(mapping.begin_access());
    std::ranges::fill(mapping.bytes(), std::byte{frame});
    SL_TRY(mapping.end_access());
    SL_TRY(send_index(viewer, index));
  }
  SL_TRY(camera.view.close());
  return {};
}

Result<> run_viewer(Allocator& allocator, Token token, int camera) {
  SL_TRY_ASSIGN(Member viewer, join(allocator, std::move(token), "viewer", viewer_needs()));
  fmt::print("{}\n", describe(viewer.settings));
  const std::uint32_t count = viewer.settings.count;
  for (std::uint32_t index = 0; index < count; ++index) SL_TRY(send_index(camera, index));
  for (std::uint32_t frame = 0; frame < kFrames; ++frame) {
    SL_TRY_ASSIGN(const std::uint8_t index, receive_index(camera, viewer));
    const Mapping& mapping = viewer.mappings[index];
    SL_TRY(mapping.begin_access());
    fmt::print("buffer {} holds frame {}\n", index, static_cast<int>(mapping.bytes().back()));
    SL_TRY(mapping.end_access());
    if (frame + count < kFrames) SL_TRY(send_index(camera, index));
  }
  SL_TRY(viewer.view.close());
  return {};
}

Result<> run(const std::string& socket) {
  SL_TRY_ASSIGN(Allocator allocator, Allocator::connect(socket));
  SL_TRY_ASSIGN(Token viewers, allocator.allocate_shared());
  SL_TRY(viewers.set_name(1, "rear-camera"));
  SL_TRY_ASSIGN(Token cameras, viewers.duplicate());
  SL_TRY(viewers.sync(soon()));

  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) != 0) return fail_errno("socketpair");
  const pid_t child = fork();
  if (child < 0) return fail_errno("fork");
  // A token is a descriptor, so it could go over SCM_RIGHTS as well. Each process drops its copy of
  // the other's, or that one's death would go unnoticed.
  std::move(child == 0 ? viewers : cameras).into_fd().reset();
  close(ends[child == 0 ? 0 : 1]);
  if (child == 0) return run_camera(socket, std::move(cameras), ends[1]);
  SL_TRY(run_viewer(allocator, std::move(viewers), ends[0]));
  waitpid(child, nullptr, 0);
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  const Result<> result = run(argc > 1 ? argv[1] : default_socket_path());
  if (!result) fmt::print(stderr, "{}\n", result.error().message);
  return result ? 0 : 1;
}
