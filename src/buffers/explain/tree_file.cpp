#include "buffers/explain/tree_file.h"

#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <unordered_set>

#include "base/json_syntax.h"
#include "base/nearest_name.h"
#include "buffers/solver/fields.h"
#include "buffers/solver/formats.h"
#include "steadylight/buffers/names.h"

namespace steadylight::buffers {
namespace {

/// A JSON value, and the way to it for messages.
struct Located {
  simdjson::dom::element json;
  const Located* outer = nullptr;
  std::string_view key;
  std::size_t index = 0;

  std::string path() const {
    if (!outer) return "";
    if (key.empty()) return fmt::format("{}[{}]", outer->path(), index);
    return fmt::format("{}{}{}", outer->path(), outer->outer ? "." : "", key);
  }
  Failure error(std::string_view cause) const {
    return fail("{}: {}", outer ? path() : "the top level", cause);
  }
  template <typename T>
  Result<T> as(std::string_view expected) const {
    T value{};
    if (json.get(value) == simdjson::SUCCESS) return value;
    return error(fmt::format("expected {}", expected));
  }
  Failure unknown(std::string_view what, std::string_view name,
                  std::span<const std::string> known) const {
    return error(fmt::format("unknown {} '{}'{}", what, name, nearest_name_hint(name, known)));
  }
};

using ReadValue = std::function<Result<>(const Located&)>;

struct Key {
  std::string_view name;
  ReadValue read;
  bool required = false;
};

Result<> read_array(const Located& array, const ReadValue& read_item) {
  SL_TRY_ASSIGN(const auto items, array.as<simdjson::dom::array>("a list"));
  std::size_t index = 0;
  for (const simdjson::dom::element item : items) SL_TRY(read_item({item, &array, "", index++}));
  return {};
}

/// Reads the members in the order of `keys`, whatever the file's order is.
Result<> read_object(const Located& object, const std::vector<Key>& keys) {
  SL_TRY_ASSIGN(const auto members, object.as<simdjson::dom::object>("an object"));
  std::vector<std::optional<simdjson::dom::element>> given(keys.size());
  for (const auto [name, json] : members) {
    const auto key = std::ranges::find(keys, name, &Key::name);
    if (key == keys.end()) {
      std::vector<std::string> known(keys.size());
      std::ranges::transform(keys, known.begin(), &Key::name);
      return object.unknown("key", name, known);
    }
    if (std::exchange(given[key - keys.begin()], json))
      return object.error(fmt::format("'{}' is given twice", name));
  }
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const Key& key = keys[index];
    if (given[index]) SL_TRY(key.read({*given[index], &object, key.name}));
    if (!given[index] && key.required)
      return object.error(fmt::format("'{}' is missing", key.name));
  }
  return {};
}

Result<> read(const Located& value, bool& into) {
  SL_TRY_ASSIGN(into, value.as<bool>("true or false"));
  return {};
}

Result<> read(const Located& value, double& into) {
  SL_TRY_ASSIGN(into, value.as<double>("a number"));
  return {};
}

Result<> read(const Located& value, std::uint32_t& into) {
  const std::uint64_t number = value.as<std::uint64_t>("").value_or(UINT64_MAX);
  if (number > UINT32_MAX) return value.error("expected a whole number from 0 to 4294967295");
  into = static_cast<std::uint32_t>(number);
  return {};
}

Result<> read(const Located& value, std::string& into) {
  SL_TRY_ASSIGN(into, value.as<std::string_view>("a string"));
  return {};
}

/// Gives the index of the one of `choices` that the value names.
template <typename Choices, typename NameOf>
Result<std::size_t> read_name(const Located& value, std::string_view what, const Choices& choices,
                              NameOf name) {
  SL_TRY_ASSIGN(const auto text, value.as<std::string_view>("a string"));
  const auto found = std::ranges::find(choices, text, name);
  if (found != choices.end()) return found - choices.begin();
  std::vector<std::string> known(choices.size());
  std::ranges::transform(choices, known.begin(), name);
  return value.unknown(what, text, known);
}

template <typename Enum>
Result<> read_enum(const Located& value, std::string_view what, Enum& into) {
  SL_TRY_ASSIGN(const std::size_t index, read_name(value, what, enum_names(into), std::identity()));
  into = static_cast<Enum>(index);
  return {};
}

Result<> read(const Located& value, Usage& into) {
  return read_enum(value, "usage", into);
}
Result<> read(const Located& value, Domain& into) {
  return read_enum(value, "domain", into);
}
Result<> read(const Located& value, ColorSpace& into) {
  return read_enum(value, "colour space", into);
}

Result<> read(const Located& value, Format& into) {
  SL_TRY_ASSIGN(const std::size_t index,
                read_name(value, "format", known_formats(), &FormatInfo::name));
  into = known_formats()[index].format;
  return {};
}

Result<> read(const Located& value, Modifier& into) {
  SL_TRY_ASSIGN(const auto text, value.as<std::string_view>("a string"));
  if (!text.starts_with("0x")) {
    SL_TRY_ASSIGN(const std::size_t index,
                  read_name(value, "modifier", named_modifiers(), &NamedModifier::name));
    into = named_modifiers()[index].modifier;
    return {};
  }
  const std::string_view digits = text.substr(2);
  if (digits.size() != 16 || digits.find_first_not_of("0123456789abcdef") != std::string_view::npos)
    return value.error("expected 0x and 16 lower-case hex digits");
  std::uint64_t number = 0;
  std::from_chars(digits.begin(), digits.end(), number, 16);
  into = Modifier{number};
  return {};
}

bool says_any(const Located& value) {
  return value.json.is_string() && value.json.get_string().value_unsafe() == "any";
}

Result<> read(const Located& value, ModifierChoice& into) {
  if (!says_any(value)) return read(value, into.emplace<Modifier>());
  into = AnyModifier{};
  return {};
}

template <typename Enum>
Result<> read(const Located& value, EnumSet<Enum>& into) {
  into = {};
  return read_array(value, [&](const Located& item) -> Result<> {
    Enum member{};
    SL_TRY(read(item, member));
    into.insert(member);
    return {};
  });
}

Result<> read(const Located& value, std::optional<Domains>& into) {
  return read(value, into.emplace());
}

Result<> read(const Located& value, ImageConstraints& into);
Result<> read(const Located& value, std::optional<Constraints>& into);
Result<> read(const Located& value, HeapInfo& into);
Result<> read(const Located& value, FormatCost& into);

template <typename T>
Result<> read(const Located& value, std::vector<T>& into) {
  into.clear();
  return read_array(value, [&](const Located& item) { return read(item, into.emplace_back()); });
}

template <typename T>
ReadValue to(T& into) {
  return [&into](const Located& value) { return read(value, into); };
}

auto key_adder(std::vector<Key>& keys) {
  return [&keys](Field field, std::uint32_t& number) {
    keys.push_back({field_name(field), to(number)});
  };
}

Result<> read(const Located& value, ImageConstraints& into) {
  std::vector<Key> keys = {{"format",
                            [&](const Located& format) {
                              return says_any(format) ? Result<>() : read(format, into.format);
                            }},
                           {"modifier", to(into.modifier)},
                           {"color_spaces", to(into.color_spaces)}};
  for_each_image_number(into, key_adder(keys));
  return read_object(value, keys);
}

Result<> read(const Located& value, std::optional<Constraints>& into) {
  if (value.json.is_null()) return {};
  Constraints& constraints = into.emplace();
  std::vector<Key> keys = {
      {"usage", to(constraints.usage)},           {"domains", to(constraints.domains)},
      {"contiguous", to(constraints.contiguous)}, {"secure", to(constraints.secure)},
      {"heaps", to(constraints.heaps)},           {"images", to(constraints.images)}};
  for_each_buffer_number(constraints, key_adder(keys));
  return read_object(value, keys);
}

Result<> read(const Located& value, HeapInfo& into) {
  return read_object(value, {{"name", to(into.name), true},
                             {"domains", to(into.domains)},
                             {"contiguous", to(into.contiguous)},
                             {"secure", to(into.secure)}});
}

Result<> read(const Located& value, FormatCost& into) {
  return read_object(value, {{"format", to(into.pair.format), true},
                             {"modifier", to(into.pair.modifier)},
                             {"usage", to(into.usage)},
                             {"cost", to(into.cost), true}});
}

class TreeReader {
 public:
  Result<TreeFile> read_top(const Located& top) {
    SL_TRY(read_object(top, {{"participants", children_of(0), true},
                             {"heaps", to(file_.platform.heaps)},
                             {"format_costs", to(file_.platform.format_costs)}}));
    std::unordered_set<std::string> heaps;
    for (const HeapInfo& heap : file_.platform.heaps)
      if (!heaps.insert(heap.name).second) return fail("heaps: '{}' is given twice", heap.name);
    return std::move(file_);
  }

 private:
  ReadValue children_of(std::size_t parent) {
    return [this, parent](const Located& list) {
      return read_array(list, [&](const Located& node) { return read_node(node, parent); });
    };
  }

  Result<> read_node(const Located& value, std::size_t parent) {
    FileNode node{.parent = parent, .is_group = value.json["one_of"].error() == simdjson::SUCCESS};
    bool read_only = false;
    bool dispensable = false;  // It matters only when a process fails.
    std::optional<Located> children;
    const ReadValue later = [&](const Located& list) -> Result<> {
      children = list;
      return {};
    };
    SL_TRY(node.is_group ? read_object(value, {{"name", to(node.name), true}, {"one_of", later}})
                         : read_object(value, {{"name", to(node.name), true},
                                               {"constraints", to(node.constraints)},
                                               {"children", later},
                                               {"read_only", to(read_only)},
                                               {"dispensable", to(dispensable)},
                                               {"attached", to(node.attached)}}));
    if (node.name.empty()) return value.error("the name is empty");
    if (!names_.insert(node.name).second)
      return value.error(fmt::format("the name '{}' is used twice", node.name));
    if (file_.nodes[parent].is_group && (node.is_group || node.attached))
      return value.error("a group's child must be a participant that is not attached");
    node.may_write = file_.nodes[parent].may_write && !read_only;
    const std::size_t index = file_.nodes.size();
    file_.nodes.push_back(std::move(node));
    if (children) SL_TRY(children_of(index)(*children));
    if (file_.nodes.back().is_group) return value.error("the group is empty");
    return {};
  }

  TreeFile file_;
  std::unordered_set<std::string> names_;
};

}  // namespace

Result<TreeFile> parse_tree_file(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  simdjson::dom::parser parser;
  simdjson::dom::element top;
  if (const simdjson::error_code error = parser.parse(text.data(), text.size()).get(top))
    return fail("not JSON: {}", find_json_mistake(text).value_or(simdjson::error_message(error)));
  return TreeReader().read_top({top});
}

}  // namespace steadylight::buffers
