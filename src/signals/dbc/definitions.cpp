#include "signals/dbc/definitions.h"

#include "signals/can/frame.h"
#include "signals/text/words.h"

namespace steadylight::signals {
namespace {

Failure lacks(Tokens& tokens, std::string_view what) {
  return fail("expected {}, found {}", what,
              tokens.rest().empty() ? "the end of the line" : excerpt(tokens.rest()));
}

/// "M", "m3", "m3M", or a bare "m" that stands for "M".
Result<> read_multiplexing(std::string_view mark, DbcSignal& signal) {
  if (mark.empty()) return {};
  Tokens tokens(mark);
  const std::optional<std::uint64_t> selector = tokens.take("m") ? tokens.integer() : std::nullopt;
  if (selector) signal.selectors = {{*selector, *selector}};
  signal.has_bare_mark = mark == "m";
  signal.is_multiplexer = tokens.take("M") || !selector;
  if (!tokens.rest().empty())
    return fail("{} is no multiplexer mark, such as M or m2", excerpt(mark));
  return {};
}

/// "24|8@1+"
Result<> read_field(Tokens& tokens, Field& field) {
  const std::optional<std::uint64_t> start = tokens.integer();
  const std::optional<std::uint64_t> length = tokens.take("|") ? tokens.integer() : std::nullopt;
  if (!start || !length || !tokens.take("@")) return lacks(tokens, "START|LENGTH@");
  field.big_endian = tokens.take("0");
  if (!field.big_endian && !tokens.take("1")) return lacks(tokens, "the byte order, 0 or 1");
  field.encoding = tokens.take("-") ? Encoding::Signed : Encoding::Unsigned;
  if (field.encoding == Encoding::Unsigned && !tokens.take("+")) return lacks(tokens, "'+' or '-'");
  if (*length < 1 || *length > 64) return fail("a signal has 1 to 64 bits, not {}", *length);
  field.start = std::min<std::uint64_t>(*start, 8 * kMaxFrameBytes);
  field.length = *length;
  if (field.end_byte() > kMaxFrameBytes)
    return fail("the signal ends past the {} bytes of the longest frame", kMaxFrameBytes);
  return {};
}

}  // namespace

std::uint32_t frame_id(std::uint64_t written) {
  return written > kStandardIdMask ? written | kExtendedFlag : written;
}

Result<> read_message(Tokens tokens, DbcMessage& message) {
  const std::optional<std::uint64_t> id = tokens.integer();
  message.name = to_utf8(tokens.word());
  if (!id || *id > UINT32_MAX) return fail("expected a message's id and name");
  message.id = frame_id(*id);
  if (message.name.empty() || !tokens.take(":")) return lacks(tokens, "ID NAME:");
  return {};
}

Result<> read_signal(Tokens tokens, DbcSignal& signal) {
  signal.name = to_utf8(tokens.word());
  if (signal.name.empty()) return lacks(tokens, "a signal's name");
  SL_TRY(read_multiplexing(tokens.word(), signal));
  if (!tokens.take(":")) return lacks(tokens, "':'");
  SL_TRY(read_field(tokens, signal.field));
  const std::optional<double> factor = tokens.take("(") ? tokens.number() : std::nullopt;
  const std::optional<double> offset = tokens.take(",") ? tokens.number() : std::nullopt;
  if (!factor || !offset || !tokens.take(")")) return lacks(tokens, "(FACTOR,OFFSET)");
  signal.factor = *factor;
  signal.offset = *offset;
  // Real files get the range wrong, so it is not used.
  std::string_view rest = tokens.rest();
  take_while(rest, [](char letter) { return letter != '"'; });
  std::optional<std::string> unit = Tokens(rest).string();
  if (!unit) return lacks(tokens, "[MIN|MAX] \"UNIT\"");
  signal.unit = std::move(*unit);
  return {};
}

Result<std::vector<Label>> read_labels(Tokens tokens) {
  std::vector<Label> labels;
  while (!tokens.rest().empty()) {
    const std::optional<double> value = tokens.number();
    std::optional<std::string> text = value ? tokens.string() : std::nullopt;
    if (!text) return lacks(tokens, "VALUE \"LABEL\"");
    labels.push_back({*value, std::move(*text)});
  }
  return labels;
}

Result<> read_value_type(Tokens tokens, Field& field) {
  tokens.take(":");
  const std::optional<std::uint64_t> type = tokens.integer();
  if (!type || *type > 2) return fail("expected the value type 0, 1 or 2");
  if (*type == 0) return {};
  // Editors mix 1 and 2 up, and the length leaves no doubt.
  if (field.length != 32 && field.length != 64)
    return fail("a float has 32 or 64 bits, not {}", field.length);
  field.encoding = field.length == 32 ? Encoding::Float : Encoding::Double;
  return {};
}

Result<std::vector<RawRange>> read_ranges(Tokens tokens) {
  std::vector<RawRange> ranges;
  do {
    const std::optional<std::uint64_t> first = tokens.integer();
    const std::optional<std::uint64_t> last = tokens.take("-") ? tokens.integer() : first;
    if (!first || !last) return lacks(tokens, "a range, such as 0-3");
    ranges.push_back({*first, *last});
    tokens.take(",");
  } while (!tokens.rest().empty());
  return ranges;
}

}  // namespace steadylight::signals
