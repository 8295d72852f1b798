#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/file.h"
#include "signals/can/j1939.h"
#include "signals/dbc/decode.h"
#include "signals/dbc/definitions.h"
#include "signals/text/lines.h"
#include "signals/text/words.h"

namespace steadylight::signals {
namespace {

constexpr std::size_t kMaxDbcBytes = 64 << 20;
constexpr std::size_t kMaxMessageSignals = 4096;
constexpr std::size_t kMaxDbcFaults = 10000;
constexpr std::size_t kMaxTableLabels = 4'000'000;
constexpr int kMaxMultiplexerDepth = 16;
constexpr double kLongestCycleMs = 3600e3;

/// The attributes of a message, or their defaults.
struct Attributes {
  std::optional<double> cycle_ms;
  std::optional<bool> j1939_format;
};

/// Whether a line that is no statement may be a mistyped BO_, such as "BO_200 Name: 8 Node".
bool may_start_message(std::string_view keyword, std::string_view rest) {
  return is_one_of(keyword, "bo|bo_") || (mentions(rest, ":") && !mentions(rest, "@"));
}

void compare_group_ids(std::vector<DbcMessage>& messages) {
  std::unordered_map<std::uint32_t, const DbcMessage*> firsts;
  std::unordered_map<std::uint32_t, std::uint32_t> varying;
  for (const DbcMessage& message : messages) {
    const std::uint32_t group = group_filter(message.id).id;
    if (message.fault.empty())
      varying[group] |= firsts.emplace(group, &message).first->second->id ^ message.id;
  }
  for (DbcMessage& message : messages)
    message.varying_id_bits = varying[group_filter(message.id).id];
}

class DbcParser {
 public:
  explicit DbcParser(const std::string& path) : path_(path) {}

  Result<Database> parse(std::string_view text) {
    Statements statements(text);
    while (const std::optional<Statement> statement = statements.next()) {
      line_ = statement->line;
      SL_TRY(read(statement->keyword, Tokens(statement->body)));
    }
    if (database_.messages.empty())
      return fail("{}: not a DBC file: no BO_ line defines a message", path_);
    for (std::size_t i = 0; i < attributes_.size(); ++i) {
      apply_attributes(attributes_[i], database_.messages[i]);
      link_multiplexers(database_.messages[i]);
    }
    compare_group_ids(database_.messages);
    return std::move(database_);
  }

 private:
  /// Fails only past a limit.
  Result<> read(std::string_view keyword, Tokens tokens) {
    if (keyword == "SG_") return add_signal(tokens);
    if (keyword == "BO_") {
      add_message(tokens);
    } else if (keyword == "VAL_" || keyword == "SIG_VALTYPE_" || keyword == "SG_MUL_VAL_") {
      amend_signal(keyword, tokens);
    } else if (keyword == "VAL_TABLE_") {
      const std::string_view name = tokens.word();
      if (Result<std::vector<Label>> labels = read_labels(tokens)) tables_[name] = *labels;
    } else if (keyword == "BA_" || keyword == "BA_DEF_DEF_") {
      read_attribute(tokens);
    } else if (keyword == "BA_DEF_") {
      read_frame_formats(tokens);
    } else if (!is_dbc_keyword(keyword)) {
      note(fail("not a DBC statement: {}", excerpt(keyword.empty() ? tokens.rest() : keyword)));
      in_message_ = in_message_ && !may_start_message(keyword, tokens.rest());
    }
    return within_limits();
  }

  Result<> within_limits() const {
    if (database_.faults.size() > kMaxDbcFaults)
      return fail("{}: not a DBC file: over {} lines are broken. The first is {}", path_,
                  kMaxDbcFaults, database_.faults.front());
    if (table_labels_ > kMaxTableLabels)
      return fail("{}:{}: over {} labels come from value tables", path_, line_, kMaxTableLabels);
    return {};
  }

  /// Lists a failure, and returns it with its place. Empty for a success.
  std::string note(const Result<>& result) {
    if (result) return {};
    return database_.faults.emplace_back(
        fmt::format("{}:{}: {}", path_, line_, result.error().message));
  }

  void add_message(Tokens tokens) {
    DbcMessage& message = database_.messages.emplace_back();
    attributes_.emplace_back();
    in_message_ = true;
    message.fault = note(read_message(tokens, message));
    if (!message.fault.empty()) return;
    by_id_.emplace(message.id, database_.messages.size() - 1);
    // Editors keep their unplaced signals in such a message.
    if ((message.id & ~kExtendedFlag) > kExtendedIdMask)
      message.fault = fmt::format("{}:{}: no frame has the id of {}", path_, line_, message.name);
  }

  Result<> add_signal(Tokens tokens) {
    if (!in_message_) {
      note(fail("the signal follows no BO_ line"));
      return within_limits();
    }
    DbcMessage& message = database_.messages.back();
    if (message.signals.size() == kMaxMessageSignals)
      return fail("{}:{}: a message has over {} signals", path_, line_, kMaxMessageSignals);
    DbcSignal& signal = message.signals.emplace_back();
    signal.line = line_;
    signal.fault = note(read_signal(tokens, signal));
    return within_limits();
  }

  std::optional<std::size_t> take_message(Tokens& tokens) const {
    const std::optional<std::uint64_t> id = tokens.integer();
    const auto found = id ? by_id_.find(frame_id(*id)) : by_id_.end();
    return found == by_id_.end() ? std::nullopt : std::optional(found->second);
  }

  static DbcSignal* take_signal(Tokens& tokens, DbcMessage& message) {
    const std::string name = to_utf8(tokens.word());
    for (DbcSignal& signal : message.signals)
      if (signal.name == name) return &signal;
    return nullptr;
  }

  void amend_signal(std::string_view keyword, Tokens tokens) {
    const std::optional<std::size_t> index = take_message(tokens);
    DbcSignal* signal = index ? take_signal(tokens, database_.messages[*index]) : nullptr;
    if (signal == nullptr || !signal->fault.empty()) return;
    signal->fault = note(keyword == "VAL_" ? set_labels(tokens, *signal)
                         : keyword == "SIG_VALTYPE_"
                             ? read_value_type(tokens, signal->field)
                             : set_selectors(tokens, database_.messages[*index], *signal));
  }

  Result<> set_labels(Tokens tokens, DbcSignal& signal) {
    if (const auto table = tables_.find(trimmed(tokens.rest())); table != tables_.end()) {
      signal.labels = table->second;
      table_labels_ += signal.labels.size();
    } else {
      SL_TRY_ASSIGN(signal.labels, read_labels(tokens));
    }
    for (Label& label : signal.labels) label.value = raw_as_written(signal.field, label.value);
    return {};
  }

  static Result<> set_selectors(Tokens tokens, DbcMessage& message, DbcSignal& signal) {
    const DbcSignal* multiplexer = take_signal(tokens, message);
    if (multiplexer == nullptr)
      return fail("the multiplexer of {} is not in its message", signal.name);
    SL_TRY_ASSIGN(const std::vector<RawRange> ranges, read_ranges(tokens));
    const std::size_t index = multiplexer - message.signals.data();
    if (signal.multiplexer != index) signal.selectors.clear();
    signal.multiplexer = index;
    signal.selectors.insert(signal.selectors.end(), ranges.begin(), ranges.end());
    return {};
  }

  void read_frame_formats(Tokens tokens) {
    if (tokens.word() != "BO_" || tokens.string() != "VFrameFormat" || tokens.word() != "ENUM")
      return;
    frame_formats_.clear();
    for (; const std::optional<std::string> format = tokens.string(); tokens.take(","))
      frame_formats_.push_back(*format);
  }

  void read_attribute(Tokens tokens) {
    const std::string name = tokens.string().value_or("");
    if (name == "ProtocolType")
      j1939_ = mentions(tokens.string().value_or(""), "j1939|isobus|nmea");
    const bool of_signal = tokens.take("SG_");
    if (!of_signal && !tokens.take("BO_")) {
      set_attribute(name, tokens, defaults_);
      return;
    }
    const std::optional<std::size_t> index = take_message(tokens);
    if (!index) return;
    DbcMessage& message = database_.messages[*index];
    if (name == "SystemMessageLongSymbol") message.long_name = tokens.string().value_or("");
    if (DbcSignal* signal =
            name == "SystemSignalLongSymbol" ? take_signal(tokens, message) : nullptr)
      signal->long_name = tokens.string().value_or("");
    if (!of_signal) set_attribute(name, tokens, attributes_[*index]);
  }

  void set_attribute(std::string_view name, Tokens tokens, Attributes& attributes) {
    if (name != "GenMsgCycleTime" && name != "VFrameFormat") return;
    const std::optional<std::string> text = tokens.string();
    const std::optional<double> number = text ? parse_number(*text) : tokens.number();
    if (name == "GenMsgCycleTime") {
      attributes.cycle_ms = number;
    } else if (number && *number >= 0 && *number < static_cast<double>(frame_formats_.size())) {
      attributes.j1939_format = frame_formats_[static_cast<std::size_t>(*number)] == "J1939PG";
    } else if (text) {
      attributes.j1939_format = text == "J1939PG";
    }
  }

  void apply_attributes(const Attributes& own, DbcMessage& message) const {
    const double cycle_ms = own.cycle_ms.value_or(defaults_.cycle_ms.value_or(0));
    if (cycle_ms > 0 && cycle_ms <= kLongestCycleMs) message.cycle = from_seconds(cycle_ms / 1000);
    message.j1939 = (message.id & kExtendedFlag) != 0 &&
                    (j1939_ || own.j1939_format.value_or(defaults_.j1939_format.value_or(false)));
  }

  /// The multiplexers that nothing multiplexes. Beside an M, a bare m has lost its number.
  std::vector<std::size_t> find_roots(DbcMessage& message) {
    std::vector<std::size_t> marked;
    std::vector<std::size_t> bare;
    for (std::size_t i = 0; i < message.signals.size(); ++i)
      if (const DbcSignal& signal = message.signals[i];
          signal.is_multiplexer && signal.selectors.empty())
        (signal.has_bare_mark ? bare : marked).push_back(i);
    if (marked.empty()) return bare;
    for (const std::size_t i : bare) {
      line_ = message.signals[i].line;
      message.signals[i].fault = note(fail("the mark m needs a number, as the message has an M"));
    }
    return marked;
  }

  void link_multiplexers(DbcMessage& message) {
    const std::vector<std::size_t> roots = find_roots(message);
    for (DbcSignal& signal : message.signals)
      if (!signal.selectors.empty() && !signal.multiplexer && roots.size() == 1)
        signal.multiplexer = roots.front();
    for (DbcSignal& signal : message.signals) {
      line_ = signal.line;
      if (signal.fault.empty()) signal.fault = note(check_multiplexers(message, signal));
    }
  }

  static Result<> check_multiplexers(const DbcMessage& message, const DbcSignal& signal) {
    const DbcSignal* above = &signal;
    for (int depth = 0; !above->selectors.empty(); ++depth) {
      if (!above->multiplexer)
        return fail("{} is multiplexed, but neither one M nor an SG_MUL_VAL_ says by what",
                    above->name);
      if (depth == kMaxMultiplexerDepth)
        return fail("the multiplexers of {} form a circle, or nest over {} deep", signal.name,
                    depth);
      above = &message.signals[*above->multiplexer];
      if (!above->fault.empty())
        return fail("the multiplexer of {}, on line {}, is broken", signal.name, above->line);
    }
    return {};
  }

  const std::string& path_;
  Database database_;
  int line_ = 0;
  bool in_message_ = false;
  std::unordered_map<std::uint32_t, std::size_t> by_id_;
  std::map<std::string_view, std::vector<Label>> tables_;
  std::size_t table_labels_ = 0;
  /// Files that define VFrameFormat as an INT use these numbers.
  std::vector<std::string> frame_formats_ = {"StandardCAN", "ExtendedCAN", "reserved", "J1939PG"};
  std::vector<Attributes> attributes_;  ///< One for each message.
  Attributes defaults_;
  bool j1939_ = false;
};

}  // namespace

Result<Database> parse_dbc(std::string_view text, const std::string& path) {
  const Result<std::string_view> content = without_bom(text);
  if (!content) return fail("{}: {}", path, content.error().message);
  return DbcParser(path).parse(*content);
}

Result<Database> load_dbc(const std::string& path) {
  SL_TRY_ASSIGN(const std::string text, read_file(path, kMaxDbcBytes));
  return parse_dbc(text, path);
}

}  // namespace steadylight::signals
