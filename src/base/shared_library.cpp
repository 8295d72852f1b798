#include "base/shared_library.h"

#include <dlfcn.h>

namespace steadylight {

SharedLibrary::SharedLibrary(const char* soname) : handle_(dlopen(soname, RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) problem_ = dlerror();
}

Result<> SharedLibrary::status() const {
  if (!problem_.empty()) return fail("cannot load a library: {}", problem_);
  return {};
}

void* SharedLibrary::address_of(const char* function) {
  if (!problem_.empty()) return nullptr;
  void* address = dlsym(handle_, function);
  if (address == nullptr) problem_ = dlerror();
  return address;
}

}  // namespace steadylight
