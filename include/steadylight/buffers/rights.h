#pragma once

#include <cstdint>

#include "steadylight/buffers/enum_set.h"

namespace steadylight::buffers {

enum class Right : std::uint8_t { Read, Write };

/// A child has those of its parent's rights that are in its mask. A mask must keep Read.
using Rights = EnumSet<Right>;
inline constexpr Rights kSameRights = {Right::Read, Right::Write};
inline constexpr Rights kReadOnly = {Right::Read};

}  // namespace steadylight::buffers
