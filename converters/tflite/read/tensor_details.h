#ifndef NAMEKEEP_CONVERTERS_TFLITE_READ_TENSOR_DETAILS_H_
#define NAMEKEEP_CONVERTERS_TFLITE_READ_TENSOR_DETAILS_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/schema/table.h"

namespace namekeep::tflite_format {

// Visits a tensor's sparsity, and what its type lacks of its quantisation,
// field by field, in a form that does not depend on where in the file they lie.
void ForEachTensorDetail(const Layout& layout, Table tensor,
                         absl::FunctionRef<void(std::string_view)> visit);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_READ_TENSOR_DETAILS_H_
