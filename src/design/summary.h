#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "design/document.h"

namespace steadylight::design {

/// What a file holds, for people who bind an app to it.
struct Summary {
  struct Root {
    std::string name;
    std::string id;
    Size size;
  };
  /// Something about one node. `view` is the first view that holds that node.
  struct Note {
    std::string view;
    std::string name;
    std::string id;
    std::string what;
  };
  struct Image {
    std::string key;
    bool embedded = false;
  };

  /// Without variants and nested frames.
  std::vector<Root> roots;
  std::vector<Note> placeholders;  ///< With their kinds, such as "text".
  std::vector<Note> meters;        ///< With their kinds, such as "arc".
  std::vector<Note> undrawn;
  /// From set to property to values.
  std::map<std::string, std::map<std::string, std::vector<std::string>>> variants;
  /// Ids that nodes refer to and the file does not define.
  std::set<std::string> undefined_variables;
  /// From family to styles, such as "700 italic".
  std::map<std::string, std::set<std::string>> fonts;
  std::vector<Image> images;
};

/// Decodes every view, one at a time, and keeps none. No other thread may use `document` meanwhile.
Result<Summary> summarize(const Document& document);

}  // namespace steadylight::design
