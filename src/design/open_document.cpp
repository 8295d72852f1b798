#include <unistd.h>

#include "base/file.h"
#include "design/document.h"
#include "design/readers.h"
#include "design/reading.h"

namespace steadylight::design {
namespace {

Result<Contents> read_any_format(const Bytes& file) {
  if (file.view.empty()) return fail("the file is empty");
  if (looks_like_dcf(file.view)) return read_dcf(file);
  return fail("not a design: expected a DesignCompose .dcf, a Figma .fig or Figma REST JSON");
}

}  // namespace

Result<Document> open_document(const std::string& path) {
  SL_TRY_ASSIGN(const MappedFile file, MappedFile::open(path, kMaxFileBytes));
  Result<Contents> contents = read_any_format({file.bytes(), std::make_shared<MappedFile>(file)});
  if (!contents) return fail("{}: {}", path, contents.error().message);
  if (const Result<> sound = contents->variables.check_aliases(); !sound) {
    return fail("{}: {}", path, sound.error().message);
  }
  return Document(path, std::move(*contents));
}

}  // namespace steadylight::design
