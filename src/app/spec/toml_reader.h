#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "app/problems.h"
#include "app/spec/toml_tree.h"
#include "steadylight/base/clock.h"

// Reads TOML into structs. A struct takes part through `void describe(TomlSection&, T&)`, and any
// other type through an overload of `read_toml`.
namespace steadylight::app {

/// A table whose keys the user chooses, in the order of the file.
template <typename T>
struct Named {
  std::string name;
  T value;

  bool operator==(const Named&) const = default;
};

/// A value that is being read, and where its mistakes go.
struct TomlInput {
  const TomlValue& value;
  Problems& problems;
  /// The folder of the file, with a slash at its end, or "".
  std::string_view folder;

  TomlInput at(const TomlValue& other) const { return {other, problems, folder}; }
  /// Whether the value is of that kind. Reports it if not.
  bool expect(TomlValue::Kind kind) const;
  /// The text, as a path from the working folder.
  std::string path() const;
  /// The place of the text among `words`. Reports it if it has none.
  std::optional<std::size_t> one_of(std::initializer_list<std::string> words) const;
};

/// The keys of one table. Its end reports each key that nobody asked for.
class TomlSection {
 public:
  explicit TomlSection(const TomlInput& input) : input_(input) {}
  TomlSection(const TomlSection&) = delete;
  TomlSection& operator=(const TomlSection&) = delete;
  ~TomlSection();

  const std::string& origin() const { return input_.value.origin; }
  Problems& problems() const { return input_.problems; }

  std::optional<TomlInput> find(std::string_view key);

  /// Leaves `target` alone, and returns false, if the key is not there.
  template <typename T>
  bool read(std::string_view key, T& target) {
    const auto found = find(key);
    if (found) read_toml(*found, target);
    return found.has_value();
  }

  template <typename T>
  void require(std::string_view key, T& target) {
    if (!read(key, target)) report_missing(key);
  }

  /// Reads one of `words`, which are in the order of the enumerators.
  template <typename Enum>
  std::optional<Enum> read_word(std::string_view key, std::initializer_list<std::string> words) {
    const auto found = find(key);
    const auto place = found ? found->one_of(words) : std::nullopt;
    return place ? std::optional(static_cast<Enum>(*place)) : std::nullopt;
  }

  bool read_path(std::string_view key, std::string& target);
  void read_paths(std::string_view key, std::vector<std::string>& target);
  void report_missing(std::string_view key) const;

 private:
  TomlInput input_;
  std::vector<std::string> known_;
};

void read_toml(const TomlInput& input, std::string& target);
void read_toml(const TomlInput& input, bool& target);
void read_toml(const TomlInput& input, double& target);
void read_toml(const TomlInput& input, float& target);
void read_toml(const TomlInput& input, int& target);
/// From a number of milliseconds.
void read_toml(const TomlInput& input, Duration& target);

template <typename T>
  requires requires(TomlSection& section, T& target) { describe(section, target); }
void read_toml(const TomlInput& input, T& target) {
  if (!input.expect(TomlValue::Kind::Table)) return;
  TomlSection section(input);
  describe(section, target);
}

template <typename T>
void read_toml(const TomlInput& input, std::optional<T>& target) {
  read_toml(input, target.emplace());
}

template <typename T>
void read_toml(const TomlInput& input, std::array<T, 2>& target) {
  if (input.value.kind != TomlValue::Kind::List || input.value.items.size() != 2) {
    input.problems.add(input.value.origin, "'{}' needs a pair, as in [1, 2]", input.value.key);
    return;
  }
  read_toml(input.at(input.value.items[0]), target[0]);
  read_toml(input.at(input.value.items[1]), target[1]);
}

/// A single value counts as a list of one.
template <typename T>
void read_toml(const TomlInput& input, std::vector<T>& target) {
  target.clear();
  if (input.value.kind != TomlValue::Kind::List) return read_toml(input, target.emplace_back());
  for (const TomlValue& item : input.value.items) read_toml(input.at(item), target.emplace_back());
}

template <typename T>
void read_toml(const TomlInput& input, std::vector<Named<T>>& target) {
  if (!input.expect(TomlValue::Kind::Table)) return;
  for (const TomlValue& item : input.value.items) {
    read_toml(input.at(item), target.emplace_back(Named<T>{item.key}).value);
  }
}

}  // namespace steadylight::app
