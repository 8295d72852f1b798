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

Result<Bytes> bytes_of(const std::string& path, Hold hold) {
  // Either way this refuses a pipe, and too large a file, before anything is read.
  SL_TRY_ASSIGN(const MappedFile file, MappedFile::open(path, kMaxFileBytes));
  if (hold == Hold::Mapped) return Bytes{file.bytes(), std::make_shared<MappedFile>(file)};
  // Copying from the mapping would crash if the file shrank meanwhile.
  SL_TRY_ASSIGN(std::string content, read_file(path, kMaxFileBytes));
  const auto copy = std::make_shared<std::string>(std::move(content));
  return Bytes{*copy, copy};
}

Result<Variables> read_variables_beside(const std::string& design, Hold hold) {
  const std::size_t dot = design.find_last_of("./");
  const bool has_extension = dot != std::string::npos && design[dot] == '.';
  const std::string path =
      design.substr(0, has_extension ? dot : design.size()) + ".variables.json";
  if (access(path.c_str(), F_OK) != 0) return Variables();
  SL_TRY_ASSIGN(const Bytes bytes, bytes_of(path, hold));
  return naming(path, read_rest_variables(bytes.view));
}

}  // namespace

Result<Document> open_document(const std::string& path, Hold hold) {
  SL_TRY_ASSIGN(const Bytes bytes, bytes_of(path, hold));
  SL_TRY_ASSIGN(Contents contents, naming(path, read_any_format(bytes)));
  if (contents.format == "rest") {
    SL_TRY_ASSIGN(contents.variables, read_variables_beside(path, hold));
  }
  SL_TRY(naming(path, contents.variables.check_aliases()));
  return Document(path, std::move(contents));
}

}  // namespace steadylight::design
