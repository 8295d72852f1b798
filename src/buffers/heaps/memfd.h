#pragma once

#include <cstdint>
#include <string>

#include "steadylight/base/owned_fd.h"
#include "steadylight/buffers/fault.h"

namespace steadylight::buffers {

std::uint64_t whole_pages(std::uint64_t bytes);

/// A zeroed file of whole pages that nobody can resize or seal further.
Outcome<OwnedFd> make_sealed_memfd(const std::string& name, std::uint32_t size);

/// The path through which a descriptor's file can be opened or watched.
std::string descriptor_path(const OwnedFd& fd);
/// A descriptor of the same memfd that can neither write nor be mapped for writing.
Outcome<OwnedFd> reopen_read_only(const OwnedFd& memfd);

}  // namespace steadylight::buffers
