#include "app/problems.h"

#include <algorithm>

namespace steadylight::app {

constexpr std::size_t kMostProblems = 200;

void Problems::add_message(std::string_view origin, const std::string& message) {
  if (messages_.size() == kMostProblems) return;
  std::string line = origin.empty() ? message : fmt::format("{}: {}", origin, message);
  if (std::ranges::find(messages_, line) == messages_.end()) messages_.push_back(std::move(line));
}

Result<> Problems::result() const {
  if (messages_.empty()) return {};
  if (messages_.size() == 1) return fail("{}", messages_.front());
  std::string text = fmt::format("{} problems{}:", messages_.size(),
                                 messages_.size() == kMostProblems ? " or more" : "");
  for (const std::string& message : messages_) text += '\n' + message;
  return fail("{}", text);
}

}  // namespace steadylight::app
