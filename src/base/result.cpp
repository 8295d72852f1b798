#include "steadylight/base/result.h"

#include <cerrno>
#include <system_error>

namespace steadylight {

Failure fail_errno(std::string_view what) {
  const int code = errno;
  return fail("{}: {}", what, std::generic_category().message(code));
}

}  // namespace steadylight
