#include "signals/socket/session.h"

#include <algorithm>

#include "base/log.h"
#include "signals/text/words.h"
#include "signals/wiring.h"

namespace steadylight::signals {
namespace {

/// Removes a word, or a name in double quotes.
std::string_view take_name(std::string_view& text) {
  text = trimmed(text);
  if (!take_prefix(text, "\"")) return take_word(text);
  const std::string_view name = take_while(text, [](char letter) { return letter != '"'; });
  take_prefix(text, "\"");
  return name;
}

std::string as_field(std::string_view text) {
  std::string field = printable(text);
  std::replace_if(field.begin(), field.end(), is_space, ' ');
  return field;
}

}  // namespace

void Session::mute() {
  muted_ = true;
  unsent_ = std::string();
}

void Session::receive(std::string_view bytes, Instant now) {
  while (true) {
    const std::size_t end = bytes.find('\n');
    request_ += bytes.substr(0, std::min(end, kMaxRequestBytes + 1 - request_.size()));
    if (end == std::string_view::npos) return;
    bytes.remove_prefix(end + 1);
    if (unsent_.size() > kMaxUnsentBytes) mute();
    if (request_.size() > kMaxRequestBytes || !trimmed(request_).empty()) {
      const Result<std::string> lines = answer(request_, now);
      if (!muted_)
        unsent_ += lines ? *lines + "ok\n" : "error " + as_field(lines.error().message) + '\n';
    }
    request_.clear();
  }
}

Result<std::string> Session::answer(std::string_view request, Instant now) {
  if (request.size() > kMaxRequestBytes)
    return fail("the line is longer than the limit of {} bytes", kMaxRequestBytes);
  const std::string_view verb = take_word(request);
  if (verb == "set") return set(request, now).map([] { return std::string(); });
  if (verb != "list" && (verb != "status" || !*status_))
    return fail("unknown request {}; there are set, list and status", excerpt(verb));
  if (!trimmed(request).empty()) return fail("{} takes no arguments", verb);
  if (muted_) return std::string();
  return verb == "list" ? list(now) : (*status_)() + '\n';
}

Result<> Session::set(std::string_view arguments, Instant now) {
  const Wiring& wiring = feed_->table().plan().wiring();
  const std::string_view name = take_name(arguments);
  std::string_view text = trimmed(arguments);
  if (text.empty()) return fail("write: set NAME VALUE");
  if (text.size() >= 2 && text.front() == '"' && text.back() == '"')
    text = text.substr(1, text.size() - 2);
  SL_TRY_ASSIGN(const SignalId id, wiring.catalogue.require(name));
  const Intake& intake = wiring.intake(id);
  if (intake.set_by_app) return fail("only the app itself sets '{}'", name);
  if (!intake.locked_by.empty())
    return fail("the live bus {} feeds '{}'; its entry needs allow_set = true", intake.locked_by,
                name);
  const std::string recoded = to_utf8(text);
  SL_TRY_ASSIGN(const Value value, wiring.read_value(id, recoded));
  feed_->put(id, value, now);
  return {};
}

std::string Session::list(Instant now) {
  feed_->flush(now);
  const Catalogue& catalogue = feed_->table().plan().catalogue();
  std::string lines;
  for (const SignalId id : catalogue.ids()) {
    const SignalInfo& info = catalogue[id];
    TextBuffer text;
    const Sample sample = feed_->table().shared().read(id, text);
    const bool live = sample.value.has_data && now < sample.deadline;
    const bool is_text = info.type == ValueType::Text;
    const std::string value = !live     ? "no data"
                              : is_text ? '"' + as_field(sample.value.text) + '"'
                                        : fmt::format("{:.12g}", sample.value.number);
    lines += fmt::format("{}\t{}\t{}\t{}\n", as_field(info.name), value, as_field(info.unit),
                         as_field(live && !is_text ? info.label_of(sample.value.number) : ""));
  }
  return lines;
}

}  // namespace steadylight::signals
