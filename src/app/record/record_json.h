#pragma once

#include <string>

#include "app/record/fault_record.h"

namespace steadylight::app {

/// A JSON object a line: the fault, then each snapshot and pass. Times are seconds from the fault.
std::string record_json_lines(const FaultRecord& record);

}  // namespace steadylight::app
