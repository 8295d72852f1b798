#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "design/habits.h"
#include "design/node.h"
#include "design/variables.h"
#include "steadylight/base/result.h"

namespace steadylight::design {

/// A tree that can be drawn on its own. It is decoded on first use.
struct View {
  std::string id;
  std::string name;
  /// Of a variant, whose name then lists its properties.
  std::string set_name;
  /// Tells sets of one name apart.
  std::string set_id;
  /// A frame inside another view. It is found only if no other view has its name.
  bool nested = false;
  std::function<Result<Node>()> decode;
};

/// What a reader makes of a file.
struct Contents {
  std::string format;  ///< "dcf", "rest" or "fig".
  std::string name;
  Habits habits;
  Variables variables;
  std::vector<View> views;
  /// By key. Each gives encoded bytes that live as long as the function does.
  std::map<std::string, std::function<Result<std::string_view>()>> images;
};

/// One design file. Any thread may call it. Copies share their nodes, which keep their addresses
/// until the last copy goes. No lookup succeeds with null, and each error names the file.
class Document {
 public:
  /// `path` is for messages.
  Document(std::string path, Contents contents);

  const std::string& path() const;
  const Contents& contents() const;
  const Habits& habits() const { return contents().habits; }
  const Variables& variables() const { return contents().variables; }

  /// The view with this name, or else with this id. A component set's name gives the variant
  /// that fits `wanted` best.
  Result<const Node*> view(std::string_view name, const VariantProperties& wanted = {}) const;
  /// `listed` is one of contents().views.
  Result<const Node*> view(const View& listed) const;

  /// What `instance` shows when the app sets `wanted`. Properties that its set lacks are ignored,
  /// and a variant's value "*" fits any. That is `instance` itself if it has no variants, nothing
  /// changes or no variant fits. Otherwise it is the other variant, with the id, name, place and
  /// overrides of `instance`, which must be a node of this document. Equal calls give one node.
  Result<const Node*> with_variant(const Node& instance, const VariantProperties& wanted) const;

  /// The values of each property of a set, in the file's order. Decodes nothing.
  std::map<std::string, std::vector<std::string>> variant_values(std::string_view set_name) const;

  /// An embedded image's encoded bytes. Empty if the file does not hold it.
  Result<std::string_view> image(const std::string& key) const;

 private:
  struct State;

  /// The layer with this id in any view. Decodes views until it is found.
  Result<const Node*> inner_node(std::string_view id) const;

  std::shared_ptr<State> state_;
};

enum class Hold : std::uint8_t {
  Mapped,  ///< Reads only what is used. Nobody may write into the file while it is open.
  Copied,  ///< Never touches the file again.
};

/// Opens a .dcf, Figma REST or .fig file, whatever its name. A REST file NAME.json takes its
/// variables from NAME.variables.json, if that lies beside it.
Result<Document> open_document(const std::string& path, Hold hold = Hold::Mapped);

}  // namespace steadylight::design
