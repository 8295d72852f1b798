#include "design/fig/expand.h"
#include "design/fig/unpack.h"
#include "design/readers.h"
#include "design/reading.h"

namespace steadylight::design {
namespace fig {
namespace {

constexpr std::string_view kImageFolder = "images/";

void list_layers(const std::shared_ptr<Canvas>& canvas, const Record& record,
                 const figma::Place& parent, std::vector<View>& views) {
  const figma::Place place = figma::list_layer(
      {record.type, record.id, record.name, record.internal}, parent,
      [canvas, &record] { return expand(*canvas, record); }, views, canvas->components);
  for (const Record* child : record.children) list_layers(canvas, *child, place, views);
}

/// The mode that sorts first is the default.
Collection read_collection(const Value& node) {
  Collection collection{.name = std::string(node["name"].text)};
  const Value* first = nullptr;
  for (const Value& mode : node["variableSetModes"].items) {
    collection.modes.emplace(mode["name"].text, mode["id"].text);
    if (!first || mode["sortPosition"].text < (*first)["sortPosition"].text) first = &mode;
  }
  if (first) collection.default_mode = (*first)["id"].text;
  return collection;
}

Variable read_variable(const Canvas& canvas, const Value& node) {
  Variable variable{std::string(node["name"].text),
                    std::string(canvas.id_in(node["variableSetID"]))};
  for (const Value& entry : node["variableDataValues"]["entries"].items) {
    const Value& value = entry["variableData"]["value"];
    const auto set = [&](VariableValue chosen) {
      variable.values.emplace(entry["modeID"].text, std::move(chosen));
    };
    if (value["alias"]) set(Alias{std::string(canvas.id_in(value["alias"]))});
    if (value["colorValue"]) set(figma::read_color(value["colorValue"]));
    if (value["floatValue"]) set(value["floatValue"].number());
    if (value["textValue"]) set(std::string(value["textValue"].text));
    if (value["boolValue"]) set(value["boolValue"].flag());
  }
  return variable;
}

Contents read_canvas(std::string_view bytes) {
  const auto canvas = std::make_shared<Canvas>(bytes);
  Contents contents{.format = "fig", .name = std::string(canvas->document().name)};
  list_layers(canvas, canvas->document(), {}, contents.views);
  for (const Record& record : canvas->records()) {
    if (record.type != "VARIABLE" && record.type != "VARIABLE_SET") continue;
    Texts texts;
    const Value node = canvas->decode(record, texts);
    if (record.type == "VARIABLE") {
      canvas->variables.variables.emplace(record.id, read_variable(*canvas, node));
    } else {
      canvas->variables.collections.emplace(record.id, read_collection(node));
    }
  }
  contents.variables = canvas->variables;
  return contents;
}

Contents read_archive(const Bytes& file) {
  const std::map<std::string_view, ZipEntry> entries = list_zip(file.view);
  const auto canvas = entries.find("canvas.fig");
  if (canvas == entries.end()) reject("this zip archive is no .fig file: it lacks canvas.fig");
  std::string storage;
  Contents contents = read_canvas(canvas->second.unpack(storage));
  for (const auto& [name, entry] : entries) {
    if (name == "meta.json") {
      std::string text;
      const Result<figma::Json> meta = figma::parse_json(entry.unpack(text));
      if (meta) contents.name = meta->root["file_name"].text;
    } else if (name.starts_with(kImageFolder) && name != kImageFolder) {
      contents.images[std::string(name.substr(kImageFolder.size()))] =
          [image = entry, owner = file.owner, unpacked = std::make_shared<std::string>()] {
            return attempt([&] { return image.unpack(*unpacked); });
          };
    }
  }
  return contents;
}

}  // namespace
}  // namespace fig

/// Older versions of Figma saved the canvas without an archive about it.
bool looks_like_fig(std::string_view bytes) {
  return bytes.starts_with("PK\x03\x04") || bytes.starts_with("fig-");
}

Result<Contents> read_fig(const Bytes& file) {
  return attempt([&] {
    return file.view.starts_with("PK") ? fig::read_archive(file) : fig::read_canvas(file.view);
  });
}

}  // namespace steadylight::design
