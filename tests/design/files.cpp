#include "files.h"

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <tuple>

#include "design/figma/value.h"

namespace steadylight::design {
namespace {

using figma::Value;

std::string double_quoted(std::string text) {
  std::replace(text.begin(), text.end(), '\'', '"');
  return text;
}

std::string fixed(std::size_t value, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

std::string varint(std::size_t value) {
  return value < 0x80 ? fixed(value, 1) : fixed(value | 0x80, 1) + varint(value >> 7);
}

/// Encodes JSON as Kiwi, with one message type that gains a field for each name and type met.
class KiwiWriter {
 public:
  enum Type { Bool = -1, Byte = -2, Uint = -4, Float = -5, String = -6, Guid = 0, Enum, Object };

  std::string object(const Value& source) {
    std::string bytes;
    for (const Value& member : source.items) {
      const bool is_list = member.kind == Value::Kind::Array;
      const bool is_bytes = member.key == "hash" || member.key == "bytes";
      const Type type = is_bytes ? Byte : type_of(is_list ? member.at(0) : member);
      const auto field = std::tuple(std::string(member.key), type, is_list || is_bytes);
      bytes += varint(fields_.emplace(field, fields_.size() + 1).first->second);
      if (is_bytes) {
        bytes += varint(member.text.size()).append(member.text);
      } else if (is_list) {
        bytes += varint(member.items.size());
        for (const Value& each : member.items) bytes += item(each);
      } else {
        bytes += item(member);
      }
    }
    return bytes + '\0';
  }

  std::string schema() const {
    std::string names = varint(names_.size());
    for (const auto& [name, id] : names_) names += field(name, Guid, false, id);
    std::string fields = varint(fields_.size());
    for (const auto& [key, id] : fields_) {
      fields += field(std::get<0>(key), std::get<1>(key), std::get<2>(key), id);
    }
    const auto type = [](const std::string& name, char kind) { return name + '\0' + kind; };
    return varint(4) + type("GUID", 1) + varint(2) + field("sessionID", Uint, false, 1) +
           field("localID", Uint, false, 2) + type("Name", 0) + names + type("NodeChange", 2) +
           fields + type("Message", 2) + fields;
  }

 private:
  static std::string field(const std::string& name, Type type, bool is_list, std::size_t id) {
    return name + '\0' + varint(type < 0 ? -2 * type - 1 : 2 * type) + fixed(is_list, 1) +
           varint(id);
  }

  static Type type_of(const Value& value) {
    if (value.kind == Value::Kind::Boolean) return Bool;
    if (value.kind == Value::Kind::Number) return Float;
    if (value.kind != Value::Kind::Text) return Object;
    const auto only = [&](const char* letters) {
      return value.text.size() > 2 && value.text.find_first_not_of(letters) == std::string::npos;
    };
    return only("0123456789:") ? Guid : only("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") ? Enum : String;
  }

  std::string item(const Value& value) {
    const std::string text(value.text);
    switch (type_of(value)) {
      case Bool:
        return fixed(value.flag(), 1);
      case Float:
        return fixed(std::rotr(std::bit_cast<std::uint32_t>(value.number()), 23),
                     value.number() == 0 ? 1 : 4);
      case String:
        return text + '\0';
      case Guid:
        return varint(std::stoul(text)) + varint(std::stoul(text.substr(text.find(':') + 1)));
      case Enum:
        return varint(names_.emplace(text, names_.size()).first->second);
      default:
        return object(value);
    }
  }

  std::map<std::tuple<std::string, Type, bool>, std::size_t> fields_;
  std::map<std::string, std::size_t> names_;
};

}  // namespace

std::string rest_file(std::string_view layers) {
  return double_quoted(
      fmt::format("{{'document': {{'type': 'DOCUMENT', 'children': [{{'type': 'CANVAS', "
                  "'children': [{}]}}]}}}}",
                  layers));
}

std::string fig_canvas(std::string_view changes, const std::vector<std::string>& blobs) {
  figma::Json message = value_of(figma::parse_json(double_quoted(
      fmt::format("{{'nodeChanges': [{}, {{'guid': '0:0', 'type': 'DOCUMENT'}}, "
                  "{{'guid': '0:1', 'type': 'CANVAS', 'parentIndex': {{'guid': '0:0'}}}}]}}",
                  changes))));
  Value list = Value::array();
  for (const std::string& blob : blobs) {
    list.items.push_back(Value::object().add("bytes", Value::of_text(blob)));
  }
  KiwiWriter writer;
  const std::string data = deflated(writer.object(message.root.add("blobs", list)));
  const std::string schema = deflated(writer.schema());
  return "fig-kiwi" + fixed(48, 4) + fixed(schema.size(), 4) + schema + fixed(data.size(), 4) +
         data;
}

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, 0);
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  // Without zlib's header and checksum.
  return packed.substr(2, size - 6);
}

std::string zip_archive(const std::map<std::string, std::string>& entries) {
  std::string body;
  std::string directory;
  for (const auto& [name, content] : entries) {
    const std::string packed = deflated(content);
    const uLong checksum =
        crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size());
    directory += "PK\x01\x02" + fixed(0, 6) + fixed(8, 6) + fixed(checksum, 4) +
                 fixed(packed.size(), 4) + fixed(content.size(), 4) + fixed(name.size(), 6) +
                 fixed(0, 8) + fixed(body.size(), 4).append(name);
    // As in Figma's archives, the local header holds no sizes.
    body += "PK\x03\x04" + std::string(22, 0) + fixed(name.size(), 4).append(name).append(packed);
  }
  return body + directory + "PK\x05\x06" + fixed(0, 8) + fixed(directory.size(), 4) +
         fixed(body.size(), 6);
}

const Node& node_named(const Node& root, std::string_view name) {
  const Node* found = nullptr;
  for_each_node(root,
                [&](const Node& node) { found = !found && node.name == name ? &node : found; });
  if (!found) throw std::runtime_error("no node is named " + std::string(name));
  return *found;
}

}  // namespace steadylight::design
