
#include "design/dcf/decode.h"
#include "design/readers.h"
#include "design/reading.h"

namespace steadylight::design {
namespace dcf {
namespace {

constexpr int kOldestVersion = 25;
constexpr std::string_view kVersion24Start("\x18\0\0\0", 4);

VariableValue decode_variable_value(const Message& value) {
  if (value.has(1)) return value.integer(1) != 0;
  if (value.has(3)) return std::string(value.text(3));
  if (value.has(4)) return decode_color(value[4]);
  if (value.has(5)) return Alias{std::string(value.text(5))};
  return value.number(2);
}

Variables decode_variables(const Message& map) {
  Variables all;
  for (const Message& entry : map.all(1)) {
    Collection& collection = all.collections[std::string(entry.text(1))];
    collection.name = entry[2].text(2);
    collection.default_mode = entry[2].text(3);
    for (const Message& mode : entry[2].all(4))
      collection.modes.emplace(mode.text(1), mode.text(2));
  }
  for (const Message& entry : map.all(3)) {
    Variable& variable = all.variables[std::string(entry.text(1))];
    variable.name = entry[2].text(2);
    variable.collection = entry[2].text(5);
    for (const Message& mode : entry[2][7].all(1)) {
      variable.values.emplace(mode.text(1), decode_variable_value(mode[2]));
    }
  }
  return all;
}

/// Reads only the view's first fields. `key` is "name:NAME", "id:ID", "component_set:NAME" or
/// "variant:NAME", byte 0x1F and the set's name.
View list_view(std::string_view key, const Message& source, const Bytes& file) {
  View view{.id = std::string(source.text(2)), .name = std::string(source.text(3))};
  const std::string_view query = key.substr(key.find(':') + 1);
  if (key.starts_with("name:")) view.name = query;
  if (const std::size_t split = query.find('\x1F');
      key.starts_with("variant:") && split != std::string_view::npos) {
    view.name = query.substr(0, split);
    view.set_name = query.substr(split + 1);
  }
  view.decode = [source, owner = file.owner] {
    return attempt([&] { return decode_view(source); });
  };
  return view;
}

std::vector<View> list_views(const Message& definition, const Bytes& file) {
  // A map's order is arbitrary. Views that were asked for by name win over others of that name.
  std::map<std::pair<bool, std::string_view>, Message> sorted;
  for (const Message& entry : definition.all(1)) {
    sorted[{!entry.text(1).starts_with("name:"), entry.text(1)}] = entry[2];
  }
  std::vector<View> views;
  views.reserve(sorted.size());
  for (const auto& [key, source] : sorted) views.push_back(list_view(key.second, source, file));
  return views;
}

Contents decode_file(const Bytes& file) {
  if (file.view.starts_with(kVersion24Start)) {
    reject(".dcf version 24 is too old: fetch the design again with a newer DesignCompose");
  }
  std::string_view rest = file.view;
  const Message header = take_message(rest);
  if (header.integer(1) < kOldestVersion) {
    reject(".dcf version {} is older than {}", header.integer(1), kOldestVersion);
  }
  if (rest.empty()) reject("the file is cut short after its header");
  const Message definition = take_message(rest);
  Contents contents{.format = "dcf",
                    .name = std::string(header.text(3)),
                    .habits = kDesignComposeHabits,
                    .variables = decode_variables(definition[4]),
                    .views = list_views(definition, file)};
  for (const Message& entry : definition.all(2)) {
    contents.images[std::string(entry.text(1))] = [image = Bytes{entry.text(2), file.owner}] {
      return Result<std::string_view>(image.view);
    };
  }
  return contents;
}

}  // namespace
}  // namespace dcf

/// There is no magic number. The header's length takes one or two bytes, and its first field is
/// the version.
bool looks_like_dcf(std::string_view bytes) {
  if (bytes.starts_with(dcf::kVersion24Start)) return true;
  const std::size_t version_tag = !bytes.empty() && (bytes[0] & 0x80) != 0 ? 2 : 1;
  return bytes.size() > version_tag && bytes[version_tag] == '\x08';
}

Result<Contents> read_dcf(const Bytes& file) {
  return attempt([&] { return dcf::decode_file(file); });
}

}  // namespace steadylight::design
