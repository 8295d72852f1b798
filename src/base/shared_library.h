#pragma once

#include <string>

#include "steadylight/base/result.h"

namespace steadylight {

/// A library that is loaded on first use, so that runs which do not need it do not pay for it at
/// start. It stays loaded. Derive a table of its functions, and fill that with load_library():
///
///     struct Zlib : SharedLibrary { SL_IMPORT(crc32); };
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* soname);

  /// Fails if the library, or a function that was asked for, is missing.
  Result<> status() const;

 protected:
  void* address_of(const char* function);

 private:
  void* handle_;
  std::string problem_;
};

/// The one table of this type in the process. Any thread may call it.
template <typename Table>
Result<const Table*> load_library(const char* soname) {
  static const Table table{SharedLibrary(soname)};
  SL_TRY(table.status());
  return &table;
}

}  // namespace steadylight

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a declarator
#define SL_IMPORT(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(address_of(SL_QUOTE(name)))
// NOLINTEND(bugprone-macro-parentheses)
#define SL_QUOTE(text) SL_QUOTE_EXPANDED(text)
#define SL_QUOTE_EXPANDED(text) #text
