#include "steadylight/buffers/fault.h"

#include <cerrno>

namespace steadylight::buffers {
namespace {

Code code_for_errno(int number) {
  switch (number) {
    case ENOMEM:
    case ENOSPC:
    case EMFILE:
    case ENFILE:
      return Code::NoMemory;
    case EACCES:
    case EPERM:
      return Code::AccessDenied;
    case ENOENT:
      return Code::NotFound;
    default:
      return Code::Internal;
  }
}

}  // namespace

Refusal refuse_with(Code code, std::string message) {
  return Refusal(Fault{{std::move(message)}, code});
}

Refusal refuse_errno(std::string_view what) {
  const Code code = code_for_errno(errno);
  return refuse_with(code, fail_errno(what).value().message);
}

}  // namespace steadylight::buffers
