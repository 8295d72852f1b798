#include "app/record/chronicler.h"

#include <protozero/pbf_builder.hpp>

#include "app/engine.h"
#include "app/record/record_fields.h"

namespace steadylight::app {
namespace {

using EntryBuilder = protozero::pbf_builder<record::Entry>;

constexpr Duration kSnapshotInterval = std::chrono::seconds(2);
/// By then the first frame is out.
constexpr std::uint64_t kPassThatTouchesPages = 4;

/// Leaves in `bytes` the entry that `fill` makes.
template <typename Fill>
void build_entry(std::string& bytes, record::Top kind, const Fill& fill) {
  bytes.clear();
  protozero::pbf_builder<record::Top> top(bytes);
  EntryBuilder entry(top, kind);
  fill(entry);
}

void add_signal(EntryBuilder& entry, std::size_t id, const signals::SignalInfo& info,
                const signals::Value& value) {
  using enum record::SignalField;
  protozero::pbf_builder<record::SignalField> signal(entry, record::Entry::Signal);
  signal.add_uint32(Id, static_cast<std::uint32_t>(id));
  if (!value.has_data) return;
  if (info.type != signals::ValueType::Text) return signal.add_double(Number, value.number);
  signal.add_string(Text, value.text.data(), value.text.size());
}

void add_size(EntryBuilder& entry, std::array<int, 2> size) {
  entry.add_uint32(record::Entry::Width, size[0]);
  entry.add_uint32(record::Entry::Height, size[1]);
}

}  // namespace

void Chronicler::note_action(const Action& action) {
  entry_.clear();
  protozero::pbf_builder<record::Top> top(entry_);
  // The engine makes the other kinds itself.
  if (const auto* key = std::get_if<KeyPressed>(&action))
    top.add_string(record::Top::Key, key->key);
  if (const auto* own = std::get_if<AppAction>(&action))
    top.add_string(record::Top::AppAction, own->name);
  journal_.append(entry_);
}

void Chronicler::begin_pass(Instant read, Instant shown, int width, int height) {
  shown_ = shown;
  round_ = 0;
  build_entry(entry_, record::Top::Pass, [&](EntryBuilder& entry) {
    entry.add_sint64(record::Entry::Read, read.time_since_epoch().count());
    entry.add_sint64(record::Entry::Shown, shown.time_since_epoch().count());
    const std::array size{width, height};
    if (std::exchange(size_, size) != size) add_size(entry, size);
  });
  journal_.append(entry_);
}

void Chronicler::after_reading(std::span<const signals::SignalId> changed,
                               std::span<const signals::Value> values) {
  const std::uint32_t round = round_++;
  if (changed.empty()) return;
  build_entry(entry_, record::Top::Reading, [&](EntryBuilder& entry) {
    entry.add_uint32(record::Entry::Round, round);
    for (const signals::SignalId id : changed)
      add_signal(entry, index_of(id), catalogue_[id], values[index_of(id)]);
  });
  journal_.append(entry_);
}

bool Chronicler::is_snapshot_due(bool settled) const {
  const std::uint64_t written = journal_.end() - snapshot_end_;
  if (!settled) return written > journal_.size() / 3;
  return written > journal_.size() / 8 || shown_ - snapshot_time_ >= kSnapshotInterval;
}

void Chronicler::make_room() {
  constexpr std::size_t kSignalBytes = 24;
  std::size_t snapshot_bytes = 256 + state_.size();
  for (const signals::SignalInfo& signal : catalogue_.all()) {
    snapshot_bytes +=
        kSignalBytes + (signal.type == signals::ValueType::Text ? signals::kMaxTextBytes : 0);
  }
  entry_.reserve(snapshot_bytes);
  // Ten seconds of passes, in which one signal in four changes each frame, and their snapshots.
  journal_.set_size((96 << 10) + 2048 * catalogue_.size() + 8 * snapshot_bytes);
}

void Chronicler::end_pass(const Engine& engine, const PassEnd& end) {
  if (end.resumed) passes_ = 0;
  const bool begins = passes_++ == 0;
  if (passes_ == kPassThatTouchesPages) journal_.touch_pages();
  if (!begins && !is_snapshot_due(end.settled)) return;
  engine.save_state(state_);
  if (begins) make_room();
  build_entry(entry_, record::Top::Snapshot, [&](EntryBuilder& entry) {
    entry.add_sint64(record::Entry::Shown, shown_.time_since_epoch().count());
    add_size(entry, size_);
    entry.add_bool(record::Entry::Begins, begins);
    entry.add_bool(record::Entry::Settled, end.settled);
    entry.add_bytes(record::Entry::State, state_);
    for (std::size_t id = 0; id < end.values.size(); ++id)
      if (end.values[id].has_data) add_signal(entry, id, catalogue_.all()[id], end.values[id]);
  });
  journal_.append_start(entry_, shown_, end.settled);
  snapshot_time_ = shown_;
  snapshot_end_ = journal_.end();
}

}  // namespace steadylight::app
