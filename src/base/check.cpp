#include "base/check.h"

#include <cstdlib>

#include "base/log.h"

namespace steadylight {

void broken_contract(const char* condition, const char* file, int line) {
  log_error("bug at {}:{}: {} does not hold", file, line, condition);
  std::abort();
}

}  // namespace steadylight
