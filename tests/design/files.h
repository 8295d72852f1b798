#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <string_view>

#include "design/document.h"
#include "support/expectations.h"
#include "support/paths.h"

namespace steadylight::design {

/// A REST response of the files form with one page. `layers` is JSON without its brackets, and may
/// use ' for ".
std::string rest_file(std::string_view layers);

/// A canvas.fig with a page "0:1" and a schema that fits these node changes, given like `layers`.
/// "1:2" becomes a GUID, "UPPER_CASE" an enum, and a "hash" bytes.
std::string fig_canvas(std::string_view changes, const std::vector<std::string>& blobs = {});
std::string deflated(std::string_view bytes);
std::string zip_archive(const std::map<std::string, std::string>& entries);

/// The first node of this name. Throws if there is none.
const Node& node_named(const Node& root, std::string_view name);

/// A result's value. Throws its message otherwise.
template <typename T>
T value_of(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

using test::fails_with;

class DesignTest : public testing::Test {
 protected:
  Result<Document> try_open(std::string_view bytes) {
    return open_document(folder.write("design" + std::to_string(++files_), bytes));
  }
  /// The document stays open until the next call.
  const Node& open_view(std::string_view bytes, std::string_view name) {
    document = value_of(try_open(bytes));
    return *value_of(document->view(name));
  }
  const Node& swapped(const Node& instance, const VariantProperties& wanted) const {
    return *value_of(document->with_variant(instance, wanted));
  }

  test::ScratchFolder folder;
  std::optional<Document> document;

 private:
  int files_ = 0;
};

inline Color color_of(const Node& node) {
  return std::get<Bound<Color>>(node.style.fills.at(0).source).value;
}

}  // namespace steadylight::design
