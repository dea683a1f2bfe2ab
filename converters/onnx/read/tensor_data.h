// The data of a TensorProto that does not hold it as raw bytes.

#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_TENSOR_DATA_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_TENSOR_DATA_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/converters/file/model_io.h"

namespace namekeep::onnx_format {

struct ExternalData {
  std::string_view location;
  std::string_view offset;  // Decimal, or empty.
  std::string_view length;  // Decimal, or empty for "to the end".
};

// Absent unless the tensor's data is in another file.
std::optional<ExternalData> FindExternalData(
    absl::Span<const std::string_view> tensor);

absl::StatusOr<file::ExternalRange> RangeOf(
    const ExternalData& data, absl::Span<const std::string_view> tensor);

// As Module::TensorBytes, from the lists of numbers or strings, or from a side
// file.
absl::StatusOr<std::string_view> DecodeTensorData(
    absl::Span<const std::string_view> tensor, const file::ModelOrigin& origin,
    std::string& storage);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_TENSOR_DATA_H_
