#include "base/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "steadylight/base/owned_fd.h"

namespace steadylight {
namespace {

Failure too_large(const std::string& path, std::size_t max_bytes) {
  return fail("{}: the file is larger than the limit of {} bytes", path, max_bytes);
}

}  // namespace

Result<MappedFile> MappedFile::open(const std::string& path, std::size_t max_bytes) {
  const OwnedFd fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!fd || fstat(fd.get(), &status) != 0) return fail_errno(path);
  if (!S_ISREG(status.st_mode)) return fail("{}: not a regular file", path);
  MappedFile file;
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > max_bytes) return too_large(path, max_bytes);
  if (size == 0) return file;
  void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd.get(), 0);
  if (address == MAP_FAILED) return fail_errno(path);
  file.data_ = {static_cast<char*>(address), [size](char* data) { munmap(data, size); }};
  file.size_ = size;
  return file;
}

Result<std::string> read_file(const std::string& path, std::size_t max_bytes) {
  const OwnedFd fd(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!fd) return fail_errno(path);
  std::string content;
  std::array<char, 65536> block;
  while (content.size() <= max_bytes) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(fd.get(), block.data(), block.size()));
    if (count < 0) return fail_errno(path);
    if (count == 0) return content;
    content.append(block.data(), count);
  }
  return too_large(path, max_bytes);
}

Result<> write_file(const std::string& path, std::string_view bytes) {
  const OwnedFd fd(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!fd) return fail_errno(path);
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(fd.get(), bytes.data(), bytes.size()));
    if (count < 0) return fail_errno(path);
    bytes.remove_prefix(count);
  }
  return {};
}

}  // namespace steadylight
