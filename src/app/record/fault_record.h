#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/record/journal.h"
#include "steadylight/app/actions.h"
#include "steadylight/signals/value.h"

// What is saved after a fault, as plain data. record_fields.h has the file's layout.
namespace steadylight::app {

inline constexpr std::size_t kMaxRecordBytes = 2 * Journal::kMaxBytes;

/// As `--version` gives it.
std::string_view program_version();

struct FileHash {
  std::string name;
  /// Empty if the file was written to after it was loaded.
  std::optional<std::uint64_t> hash;
};

struct RecordHeader {
  std::string program_version;
  std::string role;
  std::string cause;
  Instant time;
  std::int64_t unix_time = 0;
  std::size_t display = 0;
  std::vector<FileHash> files;
  /// By SignalId.
  std::vector<std::string> signal_names;
  /// When frames reached the first display.
  std::vector<Instant> flips;
};

struct RecordedSignal {
  signals::SignalId id{};
  std::optional<double> number;
  std::optional<std::string> text;
};

/// An engine at the end of a pass.
struct Snapshot {
  Instant shown;
  std::array<int, 2> size{};
  /// It is a renderer's first.
  bool begins = false;
  bool settled = false;
  std::string state;
  /// The others have no data.
  std::vector<RecordedSignal> signals;
};

struct RecordedPass {
  struct Reading {
    std::uint32_t round = 0;
    std::vector<RecordedSignal> signals;
  };

  Instant read;
  Instant shown;
  std::optional<std::array<int, 2>> size;
  std::vector<Action> actions;
  std::vector<Reading> readings;
};

/// What one renderer did.
struct Stint {
  Snapshot start;
  std::vector<RecordedPass> passes;
};

struct FaultRecord {
  RecordHeader header;
  /// None if no renderer had made a pass.
  std::vector<Stint> stints;
};

/// `journal` is a copy of what a Chronicler wrote.
std::string write_fault_record(const RecordHeader& header, std::string_view journal);
/// Puts the magic, the version and the checksum before a body.
std::string seal_fault_record(std::string_view body);
/// All ids, sizes and times in the result are in range. An error does not name the file.
Result<FaultRecord> read_fault_record(std::string_view bytes);

}  // namespace steadylight::app
