#include "base/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/regular_file.h"

namespace steadylight {
namespace {

Failure too_large(const std::string& path, std::size_t max_bytes) {
  return fail("{}: the file is larger than the limit of {} bytes", path, max_bytes);
}

}  // namespace

Result<MappedFile> MappedFile::open(const std::string& path, std::size_t max_bytes) {
  SL_TRY_ASSIGN(const RegularFile opened, open_regular_file(path));
  MappedFile file;
  const std::size_t size = opened.size;
  if (size > max_bytes) return too_large(path, max_bytes);
  if (size == 0) return file;
  void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, opened.fd.get(), 0);
  if (address == MAP_FAILED) return fail_errno(path);
  file.data_ = {static_cast<char*>(address), [size](char* data) { munmap(data, size); }};
  file.size_ = size;
  return file;
}

Result<std::string> read_file(const std::string& path, std::size_t max_bytes) {
  const OwnedFd fd(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!fd) return fail_errno(path);
  struct stat status{};
  if (fstat(fd.get(), &status) != 0) return fail_errno(path);
  if (std::cmp_greater(status.st_size, max_bytes)) return too_large(path, max_bytes);
  // The size is only a hint: a pipe has none, and a file may grow.
  constexpr std::size_t kSpareBytes = 4096;
  std::string content(status.st_size + kSpareBytes, '\0');
  for (std::size_t size = 0; size <= max_bytes;) {
    if (size == content.size()) content.resize(std::min(2 * size - 1, max_bytes) + 1);
    const ssize_t count = TEMP_FAILURE_RETRY(read(fd.get(), &content[size], content.size() - size));
    if (count < 0) return fail_errno(path);
    size += count;
    if (count > 0) continue;
    content.resize(size);
    return content;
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
