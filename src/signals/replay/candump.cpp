#include "signals/replay/candump.h"

#include <charconv>

#include "signals/text/words.h"

namespace steadylight::signals {
namespace {

constexpr std::uint32_t kErrorFlag = 0x20000000;

/// Negative for another letter.
constexpr int hex_digit(char letter) {
  if (is_digit(letter)) return letter - '0';
  const int lower = letter | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

bool take_byte(std::string_view& text, Frame& frame) {
  if (text.size() < 2 || frame.size == kMaxFrameBytes) return false;
  const int high = hex_digit(text[0]);
  const int low = hex_digit(text[1]);
  if ((high | low) < 0) return false;
  frame.data[frame.size++] = high << 4 | low;
  text.remove_prefix(2);
  return true;
}

Result<> read_id(std::string_view digits, LogLine& line) {
  std::uint32_t id = 0;
  const char* first = digits.data();
  const char* end = first + digits.size();
  if (digits.empty() || digits.size() > 8 || std::from_chars(first, end, id, 16).ptr != end ||
      id > (kErrorFlag | kExtendedIdMask))
    return fail("{} is not a CAN id in hex", excerpt(digits));
  line.has_data = (id & kErrorFlag) == 0;
  line.frame.id = digits.size() > 4 || id > kStandardIdMask ? id | kExtendedFlag : id;
  return {};
}

/// What follows the '#': "AABB", "#1AABB" for FD, or "R" for a remote frame. `flags` may be
/// the direction.
Result<> read_packed_data(std::string_view data, std::string_view flags, LogLine& line) {
  if (!flags.empty() && !is_one_of(flags, "r|t|rx|tx"))
    return fail("{} follows the frame", excerpt(flags));
  if (data.starts_with('R') || data.starts_with('r')) {
    line.has_data = false;
    return {};
  }
  std::string_view rest = data;
  if (take_prefix(rest, "#") && !rest.empty() && hex_digit(rest[0]) >= 0) rest.remove_prefix(1);
  while (take_byte(rest, line.frame)) take_prefix(rest, ".");
  // A classic frame of 8 bytes may end with its raw length code.
  if (rest.empty() || (rest.size() == 2 && rest[0] == '_')) return {};
  return fail("{} is not up to {} whole bytes in hex", excerpt(data), kMaxFrameBytes);
}

/// "[2] AA BB", and perhaps the same as ASCII.
Result<> read_spaced_data(std::string_view rest, LogLine& line) {
  std::string_view count = take_word(rest);
  const std::optional<double> size = take_prefix(count, "[") ? take_number(count) : std::nullopt;
  if (!size || count != "]") return fail("expected a frame, such as '(1.5) can0 123#AABB'");
  if (trimmed(rest).starts_with("remote")) line.has_data = false;
  while (line.has_data && line.frame.size < *size) {
    std::string_view byte = take_word(rest);
    if (!take_byte(byte, line.frame) || !byte.empty())
      return fail("expected {} bytes in hex", *size);
  }
  return {};
}

}  // namespace

Result<LogLine> parse_log_line(std::string_view line) {
  LogLine parsed;
  if (take_prefix(line, "(")) {
    const std::string_view time =
        trimmed(take_while(line, [](char letter) { return letter != ')'; }));
    parsed.time = parse_seconds(time);
    if (!parsed.time || !take_prefix(line, ")"))
      return fail("{} is not a time in seconds, in brackets", excerpt(time));
  }
  parsed.interface = take_word(line);
  const std::string_view frame = take_word(line);
  const std::size_t hash = frame.find('#');
  const Result<> id = read_id(frame.substr(0, hash), parsed);
  SL_TRY(hash == std::string_view::npos
             ? read_spaced_data(line, parsed)
             : read_packed_data(frame.substr(hash + 1), trimmed(line), parsed));
  if (!id) return Failure(id.error());
  return parsed;
}

bool looks_like_log_line(std::string_view line) {
  return line.starts_with('(') || parse_log_line(line).has_value();
}

}  // namespace steadylight::signals
