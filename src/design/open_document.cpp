#include <unistd.h>

#include "base/file.h"
#include "design/document.h"
#include "design/readers.h"
#include "design/reading.h"

namespace steadylight::design {
namespace {

template <typename T>
Result<T> naming(const std::string& path, Result<T> result) {
  if (!result) return fail("{}: {}", path, result.error().message);
  return result;
}

Result<Contents> read_any_format(const Bytes& file) {
  if (file.view.empty()) return fail("the file is empty");
  // A .dcf header of 123 bytes starts with "{", so that format is tried first.
  if (looks_like_dcf(file.view)) return read_dcf(file);
  if (looks_like_fig(file.view)) return read_fig(file);
  if (looks_like_json(file.view)) return read_rest(file.view);
  if (file.view.starts_with("\xFF\xFE") || file.view.starts_with("\xFE\xFF")) {
    return fail("the file is UTF-16 text: save it as UTF-8");
  }
  if (file.view.starts_with("version https://git-lfs")) {
    return fail("this is a Git LFS pointer, and not the file itself: run `git lfs pull`");
  }
  return fail("not a design: expected a DesignCompose .dcf, a Figma .fig or Figma REST JSON");
}

Result<Variables> read_variables_beside(const std::string& design) {
  const std::size_t dot = design.find_last_of("./");
  const bool has_extension = dot != std::string::npos && design[dot] == '.';
  const std::string path =
      design.substr(0, has_extension ? dot : design.size()) + ".variables.json";
  if (access(path.c_str(), F_OK) != 0) return Variables();
  SL_TRY_ASSIGN(const MappedFile file, MappedFile::open(path, kMaxFileBytes));
  return naming(path, read_rest_variables(file.bytes()));
}

}  // namespace

Result<Document> open_document(const std::string& path) {
  SL_TRY_ASSIGN(const MappedFile file, MappedFile::open(path, kMaxFileBytes));
  const Bytes bytes{file.bytes(), std::make_shared<MappedFile>(file)};
  SL_TRY_ASSIGN(Contents contents, naming(path, read_any_format(bytes)));
  if (contents.format == "rest") {
    SL_TRY_ASSIGN(contents.variables, read_variables_beside(path));
  }
  SL_TRY(naming(path, contents.variables.check_aliases()));
  return Document(path, std::move(contents));
}

}  // namespace steadylight::design
