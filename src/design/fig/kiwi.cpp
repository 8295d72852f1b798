#include "design/fig/kiwi.h"

#include <algorithm>
#include <bit>

#include "design/reading.h"

namespace steadylight::design::fig {
namespace {

enum Builtin {
  Bool = -1,
  Byte = -2,
  Int = -3,
  Uint = -4,
  Float = -5,
  String = -6,
  Int64 = -7,
  Uint64 = -8
};

constexpr int kMaxValueDepth = 64;
constexpr int kMaxValuesPerNode = 4'000'000;

}  // namespace

class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  const char* position() const { return rest_.data(); }

  std::string_view take(std::size_t length) {
    if (length > rest_.size()) reject("the canvas data is cut short");
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  std::uint8_t byte() { return take(1).front(); }

  /// A ninth byte gives all its eight bits.
  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 56; shift += 7) {
      const std::uint64_t next = byte();
      value |= (next & 0x7F) << shift;
      if (next < 0x80) return value;
    }
    return value | std::uint64_t{byte()} << 56;
  }

  std::int64_t zigzag() {
    const std::uint64_t value = varint();
    return static_cast<std::int64_t>((value & 1) != 0 ? ~(value >> 1) : value >> 1);
  }

  /// Every item takes a byte or more.
  std::size_t count() {
    const std::uint64_t value = varint();
    if (value > rest_.size()) reject("the canvas data is cut short");
    return value;
  }

  float real() {
    if (rest_.starts_with('\0')) return byte();
    std::uint32_t bits = 0;
    take(sizeof(bits)).copy(reinterpret_cast<char*>(&bits), sizeof(bits));
    return std::bit_cast<float>(std::rotl(bits, 23));
  }

  std::string_view text() {
    const std::string_view taken = take(rest_.find('\0'));
    byte();
    return taken;
  }

 private:
  std::string_view rest_;
};

class Schema::Decoder {
 public:
  enum class Wanted : std::uint8_t { Outline, All };

  Decoder(const Schema& schema, Cursor& cursor, Texts& texts)
      : schema_(schema), cursor_(cursor), texts_(texts) {}

  Value item(int type, Wanted wanted) {
    if (++values_ > kMaxValuesPerNode) {
      reject("a layer has over {} values", kMaxValuesPerNode);
    }
    if (type < 0) return builtin(type);
    const Type& defined = schema_.types_[type];
    if (defined.kind == Kind::Enum) {
      const Field* choice = defined.find(cursor_.varint());
      return Value::of_text(choice ? choice->name : "");
    }
    if (defined.is_guid) return guid_text();
    constexpr std::size_t kUsualMembers = 8;
    Value object = Value::object();
    object.items.reserve(std::min(defined.fields.size(), (depth_ == 0 ? 4 : 1) * kUsualMembers));
    for_each_field(defined, [&](const Field& field) {
      if (wanted == Wanted::Outline && !field.in_outline) return skip(field);
      object.add(field.name, field_value(field, wanted));
    });
    return object;
  }

  /// Values have no lengths, so one that is not wanted must be walked too.
  void skip(const Field& field) {
    const std::size_t count = field.is_array ? cursor_.count() : 1;
    if (field.type == Byte || field.type == Bool) return void(cursor_.take(count));
    const Type* defined = field.type < 0 ? nullptr : &schema_.types_[field.type];
    for (std::size_t i = 0; i < count; ++i) {
      if (field.type == Float) {
        cursor_.real();
      } else if (field.type == String) {
        cursor_.text();
      } else if (!defined || defined->kind == Kind::Enum) {
        cursor_.varint();
      } else {
        for_each_field(*defined, [&](const Field& member) { skip(member); });
      }
    }
  }

  /// Null at the end of the message.
  const Field* next_field(const Type& message) {
    const std::uint32_t id = cursor_.varint();
    const Field* field = id == 0 ? nullptr : message.find(id);
    if (id != 0 && !field)
      reject("the canvas data is damaged: {} has no field {}", message.name, id);
    return field;
  }

 private:
  Value field_value(const Field& field, Wanted wanted) {
    if (!field.is_array) return item(field.type, wanted);
    const std::size_t count = cursor_.count();
    if (field.type == Byte) return {Value::Kind::Bytes, 0, cursor_.take(count)};
    Value array = Value::array();
    for (std::size_t i = 0; i < count; ++i) array.items.push_back(item(field.type, wanted));
    return array;
  }

  Value builtin(int type) {
    if (type == Bool) return Value::of_flag(cursor_.byte() != 0);
    if (type == Byte) return Value::of_number(cursor_.byte());
    if (type == Float) return Value::of_number(cursor_.real());
    if (type == String) return Value::of_text(cursor_.text());
    const bool is_signed = type == Int || type == Int64;
    return Value::of_number(is_signed ? static_cast<double>(cursor_.zigzag())
                                      : static_cast<double>(cursor_.varint()));
  }

  template <typename Read>
  void for_each_field(const Type& type, const Read& read) {
    if (++depth_ > kMaxValueDepth) reject("the canvas data is nested over {} deep", kMaxValueDepth);
    if (type.kind == Kind::Message) {
      while (const Field* field = next_field(type)) read(*field);
    } else {
      if (type.fields.empty()) reject("the schema is damaged: {} has no fields", type.name);
      for (const Field& field : type.fields) read(field);
    }
    --depth_;
  }

  Value guid_text() {
    const std::uint64_t session = cursor_.varint();
    const std::uint64_t local = cursor_.varint();
    if (session == UINT32_MAX) return Value::of_text("");
    return texts_.keep(std::to_string(session).append(":").append(std::to_string(local)));
  }

  const Schema& schema_;
  Cursor& cursor_;
  Texts& texts_;
  int depth_ = 0;
  int values_ = 0;
};

const Schema::Field* Schema::Type::find(std::uint32_t id) const {
  // Ids mostly count up from 0 or 1.
  for (const std::uint32_t at : {id - 1, id}) {
    if (at < fields.size() && fields[at].id == id) return &fields[at];
  }
  const auto before = [](const Field& field, std::uint32_t other) { return field.id < other; };
  const auto found = std::lower_bound(fields.begin(), fields.end(), id, before);
  return found != fields.end() && found->id == id ? &*found : nullptr;
}

Schema::Schema(std::string_view bytes, std::span<const std::string_view> outline) {
  Cursor cursor(bytes);
  const auto type_count = static_cast<std::int64_t>(cursor.count());
  while (std::ssize(types_) < type_count) {
    Type type{cursor.text(), static_cast<Kind>(cursor.byte())};
    if (type.kind > Kind::Message) reject("the schema is damaged: {} is of no kind", type.name);
    for (std::size_t left = cursor.count(); left > 0; --left) {
      const std::string_view name = cursor.text();
      const std::int64_t index = cursor.zigzag();
      if (index < Uint64 || index >= type_count)
        reject("the schema is damaged: {} has no type", name);
      type.fields.push_back({name, static_cast<int>(index), (cursor.byte() & 1) != 0,
                             static_cast<std::uint32_t>(cursor.varint()),
                             std::find(outline.begin(), outline.end(), name) != outline.end()});
    }
    if (type.kind != Kind::Struct) {
      std::sort(type.fields.begin(), type.fields.end(),
                [](const Field& a, const Field& b) { return a.id < b.id; });
    }
    const auto is_number = [](const Field& field) { return field.type == Uint && !field.is_array; };
    type.is_guid = type.name == "GUID" && type.kind == Kind::Struct && type.fields.size() == 2 &&
                   std::ranges::all_of(type.fields, is_number);
    types_.push_back(std::move(type));
  }
  node_type_ = index_of("NodeChange");
}

int Schema::index_of(std::string_view name) const {
  const auto found = std::find_if(types_.begin(), types_.end(), [&](const Type& type) {
    return type.name == name && type.kind == Kind::Message;
  });
  if (found == types_.end()) reject("the schema lacks the message {}", name);
  return static_cast<int>(found - types_.begin());
}

void Schema::scan(
    std::string_view message, Texts& texts,
    const std::function<void(std::string_view, const Value&, std::string_view)>& visit) const {
  const Type& root = types_[index_of("Message")];
  Cursor cursor(message);
  Decoder outer(*this, cursor, texts);
  while (const Field* field = outer.next_field(root)) {
    if (!field->is_array || field->type < 0) {
      outer.skip(*field);
      continue;
    }
    for (std::size_t left = cursor.count(); left > 0; --left) {
      const char* start = cursor.position();
      const Value item = Decoder(*this, cursor, texts).item(field->type, Decoder::Wanted::Outline);
      visit(field->name, item, {start, cursor.position()});
    }
  }
}

Value Schema::decode_node(std::string_view bytes, Texts& texts) const {
  Cursor cursor(bytes);
  return Decoder(*this, cursor, texts).item(node_type_, Decoder::Wanted::All);
}

}  // namespace steadylight::design::fig
