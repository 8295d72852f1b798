#include "buffers/wire/messages.h"

#include <cstring>
#include <tuple>
#include <type_traits>

#include "steadylight/buffers/names.h"

namespace steadylight::buffers::wire {
namespace {

/// For a struct of one member. The others are listed below.
auto members(auto& x) {
  auto& [only] = x;
  return std::tie(only);
}
auto members(Extent& x) {
  return std::tie(x.min, x.max, x.divisor, x.required_min, x.required_max);
}
auto members(ImageConstraints& x) {
  return std::tie(x.format, x.modifier, x.color_spaces, x.width, x.height, x.stride, x.max_pixels,
                  x.layers, x.offset_divisor, x.display_width_divisor, x.display_height_divisor);
}
auto members(Constraints& x) {
  return std::tie(x.usage, x.camping, x.dedicated_slack, x.shared_slack, x.min_count, x.max_count,
                  x.min_size, x.max_size, x.domains, x.contiguous, x.secure, x.heaps, x.images);
}
auto members(Range& x) {
  return std::tie(x.min, x.max, x.divisor);
}
auto members(ImageLimits& x) {
  return std::tie(x.width, x.height, x.stride, x.max_pixels, x.offset_divisor,
                  x.display_width_divisor, x.display_height_divisor);
}
auto members(Plane& x) {
  return std::tie(x.offset, x.stride);
}
auto members(ImageSettings& x) {
  return std::tie(x.format, x.modifier, x.color_space, x.width, x.height, x.stride, x.planes,
                  x.limits);
}
auto members(Settings& x) {
  return std::tie(x.count, x.size, x.max_size, x.heap, x.domain, x.contiguous, x.secure, x.usage,
                  x.image);
}
auto members(FormatPair& x) {
  return std::tie(x.format, x.modifier);
}
auto members(Conflict& x) {
  return std::tie(x.check, x.fields, x.participants, x.message, x.candidate);
}
auto members(Fault& x) {
  return std::tie(x.message, x.code, x.conflict, x.origin);
}
auto members(SetLabel& x) {
  return std::tie(x.name, x.id);
}
auto members(SetName& x) {
  return std::tie(x.priority, x.name);
}
auto members(Request& x) {
  return std::tie(x.serial, x.body);
}
auto members(Allocated& x) {
  return std::tie(x.settings, x.access, x.kind);
}
auto members(Reply& x) {
  return std::tie(x.serial, x.body);
}

template <typename Enum>
std::size_t enumerator_count() {
  if constexpr (std::is_same_v<Enum, Right>) {
    return kSameRights.size();
  } else {
    return enum_names(Enum{}).size();
  }
}

/// Walks a message in either direction, so that writing and reading cannot drift apart. Writing
/// changes nothing in the message.
class Codec {
 public:
  explicit Codec(std::vector<std::byte>& output) : output_(&output) {}
  explicit Codec(std::span<const std::byte> input) : input_(input) {}

  bool read_it_all() const { return sound_ && input_.empty(); }

  template <typename T>
  void pass(T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      pass_bytes(&value, sizeof value);
      if constexpr (requires { enum_names(value); })
        require(static_cast<std::size_t>(value) < enumerator_count<T>());
    } else if constexpr (!std::is_empty_v<T>) {
      std::apply([this](auto&... member) { (this->pass(member), ...); }, members(value));
    }
  }

  void pass(bool& flag) {
    const bool read = pass_tag(flag ? 1 : 0, 2) == 1;
    if (!output_) flag = read;
  }

  void pass(std::string& text) {
    pass_size(text);
    pass_bytes(text.data(), text.size());
  }

  template <typename Enum>
  void pass(EnumSet<Enum>& set) {
    pass(set.bits);
    require(set.bits >> enumerator_count<Enum>() == 0);
  }

  template <typename T>
  void pass(std::vector<T>& items) {
    pass_size(items);
    for (T& item : items) pass(item);
  }

  template <typename T>
  void pass(std::optional<T>& value) {
    if (pass_tag(value ? 1 : 0, 2) == 1) pass(value ? *value : value.emplace());
  }

  template <typename... Cases>
  void pass(std::variant<Cases...>& choice) {
    const std::size_t tag = pass_tag(choice.index(), sizeof...(Cases));
    std::size_t index = 0;
    ((index++ == tag ? pass(output_ ? std::get<Cases>(choice) : choice.template emplace<Cases>())
                     : void()),
     ...);
  }

 private:
  void require(bool condition) { sound_ = sound_ && condition; }

  void pass_bytes(void* data, std::size_t size) {
    auto* bytes = static_cast<std::byte*>(data);
    if (output_) {
      output_->insert(output_->end(), bytes, bytes + size);
      return;
    }
    require(size <= input_.size());
    if (!sound_) return;
    std::memcpy(bytes, input_.data(), size);
    input_ = input_.subspan(size);
  }

  std::size_t pass_tag(std::size_t known, std::size_t count) {
    auto tag = static_cast<std::uint8_t>(known);
    pass(tag);
    require(tag < count);
    return tag;
  }

  template <typename Sequence>
  void pass_size(Sequence& sequence) {
    auto size = static_cast<std::uint32_t>(sequence.size());
    pass(size);
    if (output_) return;
    require(size <= input_.size());  // Every item takes a byte at least.
    if (sound_) sequence.resize(size);
  }

  std::vector<std::byte>* output_ = nullptr;
  std::span<const std::byte> input_;
  bool sound_ = true;
};

template <typename Message>
std::vector<std::byte> encode_message(const Message& message) {
  constexpr std::size_t kUsualBytes = 256;
  std::vector<std::byte> packet;
  packet.reserve(kUsualBytes);
  Codec codec(packet);
  std::uint16_t version = kVersion;
  codec.pass(version);
  codec.pass(const_cast<Message&>(message));
  return packet;
}

template <typename Message>
Outcome<Message> decode_message(std::span<const std::byte> packet) {
  Codec codec(packet);
  std::uint16_t version = kVersion;
  codec.pass(version);
  if (version != kVersion)
    return refuse(Code::NotSupported, "the peer speaks version {} of the buffer protocol, not {}",
                  version, kVersion);
  Message message;
  codec.pass(message);
  if (!codec.read_it_all()) return refuse(Code::InvalidArgs, "a message is malformed");
  return message;
}

}  // namespace

std::size_t descriptor_count(const RequestBody& request) {
  if (const auto* add = std::get_if<AddTokens>(&request)) return 2 * add->masks.size();
  const auto is = [&]<typename... Bodies>(Bodies...) {
    return (std::holds_alternative<Bodies>(request) || ...);
  };
  if (is(Bind{})) return 3;
  if (is(AllocateShared{}, AllocateNonShared{}, CreateGroup{}, AttachToken{})) return 2;
  return is(Validate{}, TrackLifetime{}) ? 1 : 0;
}

std::vector<std::byte> encode(const Request& request) {
  return encode_message(request);
}
std::vector<std::byte> encode(const Reply& reply) {
  return encode_message(reply);
}
Outcome<Request> decode_request(std::span<const std::byte> packet) {
  return decode_message<Request>(packet);
}
Outcome<Reply> decode_reply(std::span<const std::byte> packet) {
  return decode_message<Reply>(packet);
}

}  // namespace steadylight::buffers::wire
