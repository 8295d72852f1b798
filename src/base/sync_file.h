#pragma once

#include <linux/sync_file.h>
#include <sys/ioctl.h>

namespace steadylight {

/// A sync file signals also when its GPU work was lost. False for any other kind of descriptor.
inline bool signalled_an_error(int fence) {
  sync_file_info info{};
  return ioctl(fence, SYNC_IOC_FILE_INFO, &info) == 0 && info.status < 0;
}

}  // namespace steadylight
