#ifndef NAMEKEEP_CONVERTERS_ONNX_WRITE_REINSERTION_H_
#define NAMEKEEP_CONVERTERS_ONNX_WRITE_REINSERTION_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep::onnx_format {

// Gives `model` with the fields that a map has kept back in their places.
absl::StatusOr<std::string> ReinsertFields(std::string_view model,
                                           absl::Span<const StoredText> texts);

// Then no edit moves its place.
bool IsOfTheModelItself(const StoredText& text);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_WRITE_REINSERTION_H_
