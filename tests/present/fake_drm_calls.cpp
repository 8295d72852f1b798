// Leads the process's system calls to the fake DRM device.
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>

#include "fake_drm.h"

/// Replaces the C library's, for libdrm too.
extern "C" int ioctl(int fd, unsigned long request, ...) noexcept {
  std::va_list arguments;
  va_start(arguments, request);
  void* argument = va_arg(arguments, void*);
  va_end(arguments);
  auto* fake = steadylight::present::FakeDrm::current;
  const auto error = fake != nullptr ? fake->handle(fd, request, argument) : std::nullopt;
  if (!error) return static_cast<int>(syscall(SYS_ioctl, fd, request, argument));
  errno = *error;
  return *error == 0 ? 0 : -1;
}

/// The linker sends our own calls of mmap here.
extern "C" void* __wrap_mmap(  // NOLINT(readability-identifier-naming)
    void* address, std::size_t length, int protection, int flags, int fd, off_t offset) noexcept {
  auto* fake = steadylight::present::FakeDrm::current;
  const int file = fake != nullptr && offset != 0 ? fake->file_to_map(fd, offset) : -1;
  return mmap64(address, length, protection, flags, file < 0 ? fd : file, file < 0 ? offset : 0);
}
