#include <array>
#include <cctype>
#include <charconv>

#include "design/figma/layer.h"
#include "design/reading.h"

namespace steadylight::design::figma {
namespace {

/// Reads SVG path text. Figma writes absolute M, L, Q, C and Z; H, V and the relative forms serve
/// files that are written by other means.
class SvgPathReader {
 public:
  explicit SvgPathReader(std::string_view text) : rest_(text) {}

  Path read() {
    char command = 0;
    while (skip_separators()) {
      if (std::isalpha(static_cast<unsigned char>(rest_.front()))) {
        command = rest_.front();
        rest_.remove_prefix(1);
      }
      base_ = std::islower(command) ? pen_ : Point();
      run(static_cast<char>(std::toupper(command)));
      // More numbers repeat the command, but those after a move are lines.
      if (std::toupper(command) == 'M') command = command == 'M' ? 'L' : 'l';
      if (std::toupper(command) == 'Z') command = 0;
    }
    return std::move(path_);
  }

 private:
  bool skip_separators() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" ,+\t\r\n")));
    return !rest_.empty();
  }

  float number() {
    skip_separators();
    double value = 0;
    const char* end = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value).ptr;
    if (end == rest_.data()) reject("a path lacks a number at '{}'", rest_.substr(0, 16));
    rest_.remove_prefix(end - rest_.data());
    return tame(value);
  }

  Point point() { return pen_ = base_ + Point{number(), number()}; }

  void run(char command) {
    if (command == 'M') {
      path_.move_to(start_ = point());
    } else if (command == 'L') {
      path_.line_to(point());
    } else if (command == 'H') {
      path_.line_to(pen_ = {base_.x + number(), pen_.y});
    } else if (command == 'V') {
      path_.line_to(pen_ = {pen_.x, base_.y + number()});
    } else if (command == 'Q') {
      const std::array points{point(), point()};
      path_.quad_to(points[0], points[1]);
    } else if (command == 'C') {
      const std::array points{point(), point(), point()};
      path_.cubic_to(points[0], points[1], points[2]);
    } else if (command == 'Z') {
      path_.close();
      pen_ = start_;
    } else {
      reject("a path needs one of M, L, H, V, Q, C and Z before '{}'", rest_.substr(0, 16));
    }
  }

  std::string_view rest_;
  Path path_;
  Point pen_;
  Point start_;
  Point base_;
};

}  // namespace

Path read_path_blob(std::string_view blob) {
  const auto point = [&blob] {
    std::array<float, 2> pair{};
    if (blob.size() < sizeof(pair)) reject("a path is cut short");
    blob.copy(reinterpret_cast<char*>(pair.data()), sizeof(pair));
    blob.remove_prefix(sizeof(pair));
    return Point{tame(pair[0]), tame(pair[1])};
  };
  enum Command : char { Close, Move, Line, Quad, Cubic };
  Path path;
  while (!blob.empty()) {
    const char command = blob.front();
    blob.remove_prefix(1);
    if (command == Close) {
      path.close();
    } else if (command == Move) {
      path.move_to(point());
    } else if (command == Line) {
      path.line_to(point());
    } else if (command == Quad) {
      const std::array points{point(), point()};
      path.quad_to(points[0], points[1]);
    } else if (command == Cubic) {
      const std::array points{point(), point(), point()};
      path.cubic_to(points[0], points[1], points[2]);
    } else {
      reject("a path has the unknown command {}", static_cast<int>(command));
    }
  }
  return path;
}

PathShape read_path(const Value& geometry) {
  const Value& data = geometry["path"] ? geometry["path"] : geometry["data"];
  const std::string_view rule = geometry["windingRule"].text;
  return {std::make_shared<const Path>(data.kind == Value::Kind::Bytes
                                           ? read_path_blob(data.text)
                                           : SvgPathReader(data.text).read()),
          rule == "EVENODD" || rule == "ODD" ? FillRule::EvenOdd : FillRule::NonZero};
}

}  // namespace steadylight::design::figma
