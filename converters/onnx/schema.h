#ifndef NAMEKEEP_CONVERTERS_ONNX_SCHEMA_H_
#define NAMEKEEP_CONVERTERS_ONNX_SCHEMA_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/ir/entities.h"

namespace namekeep::onnx_format {

// Checks that `bytes` are a well-formed ModelProto within the limits, and
// counts what they hold.
absl::StatusOr<internal::Capacity> ValidateModel(std::string_view bytes);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_SCHEMA_H_
