#pragma once

#include <memory>
#include <string_view>

#include "design/document.h"

// One reader per format. Their errors leave out the file's name.
namespace steadylight::design {

/// A file's bytes, and what keeps them alive for the views that are decoded later.
struct Bytes {
  std::string_view view;
  std::shared_ptr<const void> owner;
};

bool looks_like_dcf(std::string_view bytes);
Result<Contents> read_dcf(const Bytes& file);

bool looks_like_json(std::string_view bytes);
Result<Contents> read_rest(std::string_view json);
/// The answer to Figma's `GET /v1/files/KEY/variables/local`.
Result<Variables> read_rest_variables(std::string_view json);

bool looks_like_fig(std::string_view bytes);
Result<Contents> read_fig(const Bytes& file);

}  // namespace steadylight::design
