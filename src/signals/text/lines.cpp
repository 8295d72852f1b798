#include "signals/text/lines.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/regular_file.h"
#include "signals/text/words.h"

namespace steadylight::signals {
namespace {

constexpr std::size_t kBlockBytes = 4 * Lines::kMaxLineBytes;

/// Whether a line's end is in `text`. A last CR may be half of one.
bool ends_a_line(std::string_view text, std::size_t line_size) {
  return line_size + 1 < text.size() || (line_size < text.size() && text.back() == '\n');
}

}  // namespace

Result<std::string_view> without_bom(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return fail("the file is in UTF-16; save it as UTF-8");
  if (text.substr(0, 256).find('\0') != std::string_view::npos)
    return fail("the file holds zero bytes, so it is not text in UTF-8 or Windows-1252");
  take_prefix(text, "\xEF\xBB\xBF");
  return text;
}

std::string_view take_line(std::string_view& text) {
  // The window keeps a file with only CRs from being searched to its end for each line.
  std::size_t size = 0;
  for (std::string_view window; !(window = text.substr(size, 128)).empty();) {
    const std::string_view before_lf = window.substr(0, window.find('\n'));
    const std::size_t taken = std::min(before_lf.size(), before_lf.find('\r'));
    size += taken;
    if (taken < window.size()) break;
  }
  const std::string_view line = text.substr(0, size);
  text.remove_prefix(size);
  take_prefix(text, "\r");
  take_prefix(text, "\n");
  return line;
}

Result<Lines> Lines::open(const std::string& path) {
  SL_TRY_ASSIGN(RegularFile file, open_regular_file(path));
  return Lines(path, std::move(file.fd));
}

Lines::Lines(std::string name, OwnedFd fd)
    : name_(std::move(name)), fd_(std::move(fd)), buffer_(kBlockBytes, '\0') {}

Lines::Lines(std::string name, std::string_view text)
    : name_(std::move(name)), buffer_(text), end_(text.size()), is_text_(true) {}

Result<> Lines::rewind() {
  begin_ = number_ = 0;
  if (is_text_) return {};
  end_ = 0;
  SL_TRY_ASSIGN(RegularFile file, open_regular_file(name_));
  fd_ = std::move(file.fd);
  return {};
}

Result<> Lines::fill() {
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= std::exchange(begin_, 0);
  const ssize_t count =
      TEMP_FAILURE_RETRY(read(fd_.get(), buffer_.data() + end_, buffer_.size() - end_));
  if (count < 0) return fail("{}", std::strerror(errno));
  if (count == 0) fd_.reset();
  end_ += count;
  return {};
}

Result<std::optional<std::string_view>> Lines::next_raw() {
  ++number_;
  while (true) {
    std::string_view rest = unread();
    if (number_ == 1) {
      SL_TRY_ASSIGN(rest, without_bom(rest));
    }
    const std::string_view text = rest;
    const std::string_view line = take_line(rest);
    if (line.size() > kMaxLineBytes)
      return fail("the line is longer than the limit of {} bytes", kMaxLineBytes);
    if (!fd_ && text.empty()) return std::nullopt;
    if (!fd_ || ends_a_line(text, line.size())) {
      begin_ = end_ - rest.size();
      return line;
    }
    SL_TRY(fill());
  }
}

Result<std::string_view> Lines::next() {
  while (true) {
    const Result<std::optional<std::string_view>> raw = next_raw();
    if (!raw) {
      fd_.reset();
      begin_ = end_;
      return fault(raw.error().message);
    }
    if (!*raw) return std::string_view();
    const std::string_view line = trimmed(**raw);
    if (!line.empty() && line.front() != '#') return line;
  }
}

bool Lines::has_buffered_line() const {
  return trimmed(unread()).find('\n') != std::string_view::npos;
}

Failure Lines::fault(std::string_view cause) const {
  return fail("{}:{}: {}", name_, number_, cause);
}

}  // namespace steadylight::signals
