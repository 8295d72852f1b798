#pragma once

#include "signals/dbc/database.h"
#include "signals/dbc/statements.h"

namespace steadylight::signals {

/// A DBC's id as a Frame has it. Files often leave the flag off a 29-bit id.
std::uint32_t frame_id(std::uint64_t written);

// Each reads the body of one statement. What was read before a failure stays.

Result<> read_message(Tokens tokens, DbcMessage& message);
Result<> read_signal(Tokens tokens, DbcSignal& signal);
Result<std::vector<Label>> read_labels(Tokens tokens);
Result<> read_value_type(Tokens tokens, Field& field);
Result<std::vector<RawRange>> read_ranges(Tokens tokens);

}  // namespace steadylight::signals
