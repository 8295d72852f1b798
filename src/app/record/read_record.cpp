#include <cmath>
#include <protozero/pbf_message.hpp>

#include "app/record/fault_record.h"
#include "app/record/record_fields.h"
#include "render/limits.h"

namespace steadylight::app {
namespace {

using protozero::pbf_wire_type;

/// A small file must not unfold into a large heap. A full journal of the least entries has fewer.
constexpr std::size_t kMaxRecordItems = 2'000'000;

/// It throws a protozero::exception for all that is wrong, as the library under it does.
class RecordReader {
 public:
  FaultRecord read(std::string_view body) {
    protozero::pbf_message<record::Top> top(body.data(), body.size());
    while (next(top)) {
      if (top.tag() < record::Top::Snapshot) {
        read_header_field(top);
      } else {
        read_event(top);
      }
    }
    return std::move(record_);
  }

 private:
  using Message = protozero::pbf_reader;

  static void require(bool holds) {
    if (!holds) throw protozero::exception();
  }
  bool next(Message& message) {
    require(++items_ <= kMaxRecordItems);
    return message.next();
  }
  static Message& typed(Message& message, pbf_wire_type type) {
    require(message.wire_type() == type);
    return message;
  }
  static protozero::data_view part(Message& message) {
    return typed(message, pbf_wire_type::length_delimited).get_view();
  }
  static std::string text(Message& message) { return part(message).to_string(); }
  static std::uint32_t number(Message& message, std::uint64_t bound) {
    const std::uint64_t value = typed(message, pbf_wire_type::varint).get_uint64();
    require(value < bound);
    return static_cast<std::uint32_t>(value);
  }
  /// Sums and differences of such times cannot overflow.
  static Instant time(Message& message) {
    const std::int64_t value = typed(message, pbf_wire_type::varint).get_sint64();
    require(value >= 0 && value < INT64_MAX / 2);
    return Instant(Duration(value));
  }

  void read_header_field(protozero::pbf_message<record::Top>& top) {
    using enum record::Top;
    RecordHeader& header = record_.header;
    const record::Top tag = top.tag();
    if (tag == ProgramVersion) header.program_version = text(top);
    if (tag == Role) header.role = text(top);
    if (tag == Cause) header.cause = text(top);
    if (tag == Time) header.time = time(top);
    if (tag == UnixTime) header.unix_time = typed(top, pbf_wire_type::varint).get_sint64();
    if (tag == Display) header.display = number(top, UINT32_MAX);
    if (tag == File) header.files.push_back(read_file_hash(part(top)));
    if (tag == SignalName) header.signal_names.push_back(text(top));
    if (tag == Flip) header.flips.push_back(time(top));
  }

  FileHash read_file_hash(protozero::pbf_message<record::FileField> message) {
    FileHash file;
    while (next(message)) {
      if (message.tag() == record::FileField::Name) {
        file.name = text(message);
      } else {
        file.hash = typed(message, pbf_wire_type::fixed64).get_fixed64();
      }
    }
    return file;
  }

  RecordedSignal read_signal(protozero::pbf_message<record::SignalField> message) {
    RecordedSignal signal;
    require(next(message) && message.tag() == record::SignalField::Id);
    signal.id = static_cast<signals::SignalId>(number(message, record_.header.signal_names.size()));
    if (!next(message)) return signal;
    if (message.tag() == record::SignalField::Text) {
      require(signal.text.emplace(text(message)).size() <= signals::kMaxTextBytes);
    } else {
      signal.number = typed(message, pbf_wire_type::fixed64).get_double();
      require(std::isfinite(*signal.number));
    }
    return signal;
  }

  /// All kinds of entry are parts of this.
  struct AnyEntry : Snapshot {
    Instant read;
    std::uint32_t round = 0;

    bool has_size() const { return size[0] > 0 && size[1] > 0; }
  };

  AnyEntry read_entry(protozero::pbf_message<record::Entry> message) {
    using enum record::Entry;
    AnyEntry entry;
    while (next(message)) {
      const record::Entry tag = message.tag();
      require(tag <= Settled);
      if (tag == Read) entry.read = time(message);
      if (tag == Shown) entry.shown = time(message);
      if (tag == Width || tag == Height)
        entry.size[tag == Width ? 0 : 1] =
            static_cast<int>(number(message, render::kMaxTargetSide + 1));
      if (tag == Round) entry.round = number(message, UINT32_MAX);
      if (tag == Signal) entry.signals.push_back(read_signal(part(message)));
      if (tag == State) entry.state = text(message);
      if (tag == Begins) entry.begins = number(message, 2) == 1;
      if (tag == Settled) entry.settled = number(message, 2) == 1;
    }
    return entry;
  }

  void read_event(protozero::pbf_message<record::Top>& top) {
    using record::Top;
    const Top tag = top.tag();
    require(tag <= Top::AppAction && (tag == Top::Snapshot || !record_.stints.empty()));
    if (tag == Top::Key) return actions_.push_back(KeyPressed{text(top)});
    if (tag == Top::AppAction) return actions_.push_back(AppAction{text(top)});
    AnyEntry entry = read_entry(part(top));
    if (tag == Top::Snapshot) return add_snapshot(std::move(entry));
    std::vector<RecordedPass>& passes = record_.stints.back().passes;
    if (tag == Top::Reading) {
      require(!passes.empty());
      return passes.back().readings.push_back({entry.round, std::move(entry.signals)});
    }
    passes.push_back({entry.read, entry.shown,
                      entry.has_size() ? std::optional(entry.size) : std::nullopt,
                      std::exchange(actions_, {})});
  }

  /// Only a renderer's first, and the record's, tell a replay anything new.
  void add_snapshot(AnyEntry entry) {
    require(entry.has_size());
    if (!record_.stints.empty()) {
      if (!entry.begins) return;
      // The last pass was the new renderer's own, and the snapshot has its result.
      if (auto& passes = record_.stints.back().passes; !passes.empty()) passes.pop_back();
    }
    record_.stints.push_back({std::move(static_cast<Snapshot&>(entry))});
  }

  FaultRecord record_;
  std::vector<Action> actions_;
  std::size_t items_ = 0;
};

}  // namespace

Result<FaultRecord> read_fault_record(std::string_view bytes) {
  if (!bytes.starts_with(record::kMagic)) return fail("not a fault record");
  const std::string_view version = bytes.substr(record::kMagic.size(), 1);
  if (!version.empty() && version[0] != record::kVersion) {
    return fail("the record is of format {}, and this program reads format {}", version,
                record::kVersion);
  }
  const std::string_view body = bytes.substr(std::min(bytes.size(), seal_fault_record("").size()));
  if (seal_fault_record(body) != bytes) return fail("the record is cut short or damaged");
  try {
    return RecordReader().read(body);
  } catch (const protozero::exception&) {
    return fail("the record is malformed, or past a limit");
  }
}

}  // namespace steadylight::app
