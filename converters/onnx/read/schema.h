#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_SCHEMA_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_SCHEMA_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/core/source.h"
#include "namekeep/ir/entities.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {

// Checks that `bytes` are a well-formed ModelProto within the limits, and
// counts what they hold. `on_bulk` is as for wire::Validate.
absl::StatusOr<internal::Capacity> ValidateModel(
    std::string_view bytes, absl::FunctionRef<void(std::string_view)> on_bulk);

// Visits the doc strings and metadata entries of a validated model that are not
// empty, in file order.
void ForEachRemark(
    std::string_view bytes,
    absl::FunctionRef<void(internal::LooseText, const wire::Field&)> visit);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_SCHEMA_H_
