#pragma once

#include <functional>
#include <vector>

#include "app/bind/binder.h"
#include "steadylight/app/definition.h"

namespace steadylight::app {

/// Copies one field of a C++ model to its nodes. Fails for a component or node that does not exist.
using FieldCopier = std::function<Result<>()>;

std::vector<FieldCopier> bind_model_fields(const Definition& definition, Binder& binder,
                                           Scope& root);

}  // namespace steadylight::app
