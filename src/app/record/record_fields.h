#pragma once

#include <cstdint>
#include <string_view>

// A fault record is the magic, a version byte, the stable_hash of the body as 16 hex digits, a line
// feed, and the body: one protobuf message. Times are nanoseconds on the run's clock.
namespace steadylight::app::record {

inline constexpr std::string_view kMagic = "steadylight fault record\n";
/// Raise it with any change here, and with any change to what Engine::save_state() gives.
inline constexpr char kVersion = '1';
inline constexpr std::size_t kHashDigits = 16;

enum class Top : std::uint32_t {
  ProgramVersion = 1,  ///< string
  Role,                ///< string
  Cause,               ///< string
  Time,                ///< sint64
  UnixTime,            ///< sint64, in seconds
  Display,             ///< uint32
  File,                ///< repeated FileField
  SignalName,          ///< repeated string, by id
  Flip,                ///< repeated sint64
  // The rest is the renderer's journal, in the order of events. It begins with a snapshot.
  Snapshot,   ///< Entry with Shown, Width, Height, Signal, State, Begins and Settled
  Pass,       ///< Entry with Read and Shown, and Width and Height if they changed
  Reading,    ///< Entry with Round and Signal; it belongs to the last pass
  Key,        ///< string, for the next pass
  AppAction,  ///< string, for the next pass
};

enum class FileField : std::uint32_t {
  Name = 1,  ///< string
  Hash,      ///< fixed64; missing if it is not known
};

enum class Entry : std::uint32_t {
  Read = 1,  ///< sint64
  Shown,     ///< sint64
  Width,     ///< uint32
  Height,    ///< uint32
  Round,     ///< uint32
  Signal,    ///< repeated SignalField
  State,     ///< bytes
  Begins,    ///< bool
  Settled,   ///< bool
};

/// With neither a number nor a text, it has no data.
enum class SignalField : std::uint32_t {
  Id = 1,  ///< uint32
  Number,  ///< double
  Text,    ///< string
};

}  // namespace steadylight::app::record
