#include "guard/monitor/monitor.h"

#include <algorithm>

#include "base/rect_math.h"
#include "guard/monitor/lamp_watch.h"

namespace steadylight::guard {
namespace {

using std::chrono::milliseconds;

/// How long the renderer has lately taken from reading the signals to the flip. A slow renderer
/// shows a change late, but is not frozen.
class FrameDelay {
 public:
  /// A new renderer has caches to fill and buffers to touch.
  void start(Instant now) {
    slowest_ = kLongest;
    until_ = now + kLongest;
  }

  void add(Duration delay, Instant now) {
    // A change may have to wait for the frame before its own.
    last_ = std::min<Duration>(delay * 5 / 2, kLongest);
    if (last_ < slowest_ && now < until_) return;
    slowest_ = last_;
    until_ = now + 2 * kLongest;
  }

  /// For a change that came at that time.
  Duration allowed(Instant time) const { return time < until_ ? slowest_ : last_; }

 private:
  static constexpr milliseconds kLongest{500};

  Duration last_{};
  Duration slowest_{};
  Instant until_;
};

bool overlaps_much(const PixelRect& box, const PixelRect& other) {
  const PixelRect common = intersection(box, other);
  const auto area = [](const PixelRect& rect) {
    return (static_cast<double>(rect.right) - rect.left) *
           (static_cast<double>(rect.bottom) - rect.top);
  };
  return !common.empty() && 4 * area(common) >= area(box);
}

std::string_view describe_fault(Verdict::Fault fault, bool lit) {
  if (fault == Verdict::Fault::Missing)
    return "should be lit, but is missing, covered or of another colour";
  if (fault == Verdict::Fault::LitWrongly) return "should be dark, but is on the display";
  return lit ? "should be lit, but the picture has not followed"
             : "should be dark, but the picture has not followed";
}

}  // namespace

class TelltaleMonitor::State {
 public:
  struct Rule {
    std::string name;
    Telltale telltale;
    bool monitored = true;
    LampState state{.next_change = Instant::min()};
    /// The board's count of memories when one was last taken.
    std::uint64_t recalled = 0;
  };

  State(std::vector<Rule> rules, std::size_t signals, LampBoard board, Duration patience)
      : rules_(std::move(rules)), readers_(signals), board_(std::move(board)), patience_(patience) {
    for (std::size_t lamp = 0; lamp < rules_.size(); ++lamp) {
      if (!rules_[lamp].monitored) continue;
      for (const signals::SignalId id : rules_[lamp].telltale.inputs()) {
        readers_[index_of(id)].push_back(lamp);
      }
      recall(lamp);
    }
  }

  std::vector<signals::SignalId> inputs() const {
    std::vector<signals::SignalId> ids;
    for (std::size_t index = 0; index < readers_.size(); ++index) {
      if (!readers_[index].empty()) ids.push_back(static_cast<signals::SignalId>(index));
    }
    return ids;
  }

  void show(const ShownFrame& frame) {
    if (const auto read = board_.last_pass(frame.time)) delay_.add(frame.time - *read, frame.time);
    if (!frame_) delay_.start(frame.time);
    frame_ = frame;
    flipped_ = true;
  }

  void look_away() {
    frame_.reset();
    for (Slot& slot : slots_) slot = {.watch = slot.watch};
  }

  std::optional<Verdict> check(std::span<const signals::Value> values,
                               std::span<const signals::SignalId> changed, Instant now) {
    follow_rules(values, changed, now);
    if (!frame_) return std::nullopt;
    follow_frame(now);
    for (Slot& slot : slots_) {
      if (now < deadline_of(slot)) continue;
      if (is_excused(slot, values, now)) {
        slot.excused = true;
        slot.fault.reset();
        continue;
      }
      const std::size_t lamp = slot.watch.view().lamp;
      Verdict verdict{*slot.fault, lamp,
                      fmt::format("the telltale '{}' {}, for {:.0f} ms", rules_[lamp].name,
                                  describe_fault(*slot.fault, rules_[lamp].state.lit),
                                  1000 * to_seconds(now - slot.wrong_since))};
      look_away();
      return verdict;
    }
    return std::nullopt;
  }

  Instant next_check() const {
    Instant next = Instant::max();
    for (const Rule& rule : rules_) {
      if (rule.monitored) next = std::min(next, rule.state.next_change);
    }
    for (const Slot& slot : slots_) next = std::min(next, deadline_of(slot));
    return next;
  }

 private:
  struct Slot {
    LampWatch watch;
    /// What the rule said at the last look.
    std::optional<bool> wanted;
    std::optional<Verdict::Fault> fault;
    Instant wrong_since;
    /// It is wrong for a good reason, which another lamp's change may end.
    bool excused = false;
  };

  void recall(std::size_t lamp) {
    rules_[lamp].recalled = board_.memories(lamp);
    if (const auto memory = board_.memory(lamp)) rules_[lamp].telltale.recall(*memory);
  }

  void follow_rules(std::span<const signals::Value> values,
                    std::span<const signals::SignalId> changed, Instant now) {
    for (const signals::SignalId id : changed) {
      for (const std::size_t lamp : readers_[index_of(id)]) rules_[lamp].state.next_change = now;
    }
    for (Rule& rule : rules_) {
      if (rule.monitored && rule.state.next_change <= now)
        rule.state = rule.telltale.evaluate(values, now);
    }
  }

  void follow_frame(Instant now) {
    while (slots_.size() < board_.slots()) slots_.push_back({{slots_.size(), rules_.size()}});
    bool any_moved = false;
    for (Slot& slot : slots_) {
      const bool moved = slot.watch.follow(board_, *frame_);
      any_moved |= moved;
      if (!slot.watch.active() || !rules_[slot.watch.view().lamp].monitored) {
        slot.fault.reset();
      } else if (moved || slot.wanted != rules_[slot.watch.view().lamp].state.lit ||
                 now >= deadline_of(slot) || (flipped_ && slot.watch.glance(*frame_, flips_)) ||
                 (flipped_ && slot.fault)) {
        judge(slot, now);
      }
    }
    for (Slot& slot : slots_) {
      if (any_moved && std::exchange(slot.excused, false) && slot.watch.active()) judge(slot, now);
    }
    flips_ += std::exchange(flipped_, false) ? 1 : 0;
  }

  void judge(Slot& slot, Instant now) {
    const bool lit = rules_[slot.watch.view().lamp].state.lit;
    const std::optional<Verdict::Fault> fault = slot.watch.look(board_, *frame_, lit);
    // The picture may lag behind a rule that keeps changing.
    if (fault != slot.fault || slot.wanted != lit) slot.wrong_since = now;
    slot.fault = fault;
    slot.wanted = lit;
  }

  Instant deadline_of(const Slot& slot) const {
    if (!slot.fault) return Instant::max();
    return slot.wrong_since + (slot.fault == Verdict::Fault::Frozen
                                   ? std::max(patience_, delay_.allowed(slot.wrong_since))
                                   : patience_);
  }

  bool is_excused(Slot& slot, std::span<const signals::Value> values, Instant now) {
    // A lamp that switches under another one may change no pixel, and so bring no frame.
    return shares_place_with_lit_lamp(slot) ||
           (slot.fault == Verdict::Fault::Frozen && agrees_given_its_past(slot, values, now));
  }

  /// A pulse that only one of two processes saw leaves their latches and delays apart. So the rule
  /// is tried with what the renderer remembers, if that is new or the renderer is at work.
  bool agrees_given_its_past(const Slot& slot, std::span<const signals::Value> values,
                             Instant now) {
    const std::size_t lamp = slot.watch.view().lamp;
    Rule& rule = rules_[lamp];
    const bool at_work = board_.last_pass(Instant::max()) >= slot.wrong_since - patience_;
    if (!at_work && rule.recalled == board_.memories(lamp)) return false;
    const TelltaleMemory own = rule.telltale.memory();
    recall(lamp);
    const LampState state = rule.telltale.evaluate(values, now);
    if (state.lit != slot.watch.view().lit) {
      rule.telltale.recall(own);
      return false;
    }
    rule.state = state;
    return true;
  }

  /// Designs stack lamps, such as low and high beam, or an amber and a red one of the same shape.
  bool shares_place_with_lit_lamp(const Slot& slot) const {
    return std::ranges::any_of(slots_, [&](const Slot& other) {
      const LampView& view = other.watch.view();
      return &other != &slot && other.watch.active() && view.lit &&
             overlaps_much(slot.watch.view().stencil.box, view.stencil.box) &&
             (slot.fault == Verdict::Fault::LitWrongly || !rules_[view.lamp].monitored ||
              other.watch.is_seen());
    });
  }

  std::vector<Rule> rules_;
  /// By signal, the lamps that read it.
  std::vector<std::vector<std::size_t>> readers_;
  LampBoard board_;
  Duration patience_;
  FrameDelay delay_;
  std::vector<Slot> slots_;
  std::optional<ShownFrame> frame_;
  bool flipped_ = false;
  std::size_t flips_ = 0;
};

Duration default_patience(Duration refresh_period) {
  return std::max<Duration>(milliseconds(75), refresh_period * 9 / 2);
}

Result<TelltaleMonitor> TelltaleMonitor::create(const LampRules& rules,
                                                const signals::Catalogue& catalogue,
                                                LampBoard board, Duration patience) {
  if (rules.lamps.size() > kMaxLamps) return fail("there are over {} telltales", kMaxLamps);
  std::vector<State::Rule> compiled;
  for (const auto& [name, rule] : rules.lamps) {
    SL_TRY_ASSIGN(Telltale telltale, Telltale::compile(rule, rules.bulb_check, catalogue));
    compiled.push_back({name, std::move(telltale), rule.monitor});
  }
  return TelltaleMonitor(
      std::make_unique<State>(std::move(compiled), catalogue.size(), std::move(board), patience));
}

TelltaleMonitor::TelltaleMonitor(std::unique_ptr<State> state) : state_(std::move(state)) {}
TelltaleMonitor::TelltaleMonitor(TelltaleMonitor&&) noexcept = default;
TelltaleMonitor& TelltaleMonitor::operator=(TelltaleMonitor&&) noexcept = default;
TelltaleMonitor::~TelltaleMonitor() = default;

std::vector<signals::SignalId> TelltaleMonitor::inputs() const {
  return state_->inputs();
}

void TelltaleMonitor::show(const ShownFrame& frame) {
  state_->show(frame);
}

void TelltaleMonitor::look_away() {
  state_->look_away();
}

std::optional<Verdict> TelltaleMonitor::check(std::span<const signals::Value> values,
                                              std::span<const signals::SignalId> changed,
                                              Instant now) {
  return state_->check(values, changed, now);
}

Instant TelltaleMonitor::next_check() const {
  return state_->next_check();
}

}  // namespace steadylight::guard
