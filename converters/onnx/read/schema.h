#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_SCHEMA_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_SCHEMA_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/file/wire_validator.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/source.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {

enum class Message : uint8_t {
  kModel,
  kFlat,
  kBinding,
  kGraph,
  kFunction,
  kTraining,
  kQuantization,
  kNode,
  kNodeDevice,
  kSharding,
  kDeviceGroup,
  kShardedDim,
  kAttribute,
  kValueInfo,
  kTensor,
  kSparseTensor,
  kType,
  kTensorType,
  kContainerType,
  kMapType,
  kShape,
  kDim,
  kMessageCount,
};

constexpr size_t IndexOf(Message message) {
  return static_cast<size_t>(message);
}

// By IndexOf.
const wire::Schema& ModelSchema();

// Checks that `bytes` are a well-formed ModelProto within the limits, and
// counts what they hold. `on_bulk` is as for wire::Validate.
absl::StatusOr<Capacity> ValidateModel(
    std::string_view bytes, absl::FunctionRef<void(std::string_view)> on_bulk);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_SCHEMA_H_
