#ifndef NAMEKEEP_CONVERTERS_TFLITE_READ_SPARSE_DATA_H_
#define NAMEKEEP_CONVERTERS_TFLITE_READ_SPARSE_DATA_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/converters/tflite/schema/table.h"

namespace namekeep::tflite_format {

// All elements of a sparse tensor, of which `stored` has some. The error is
// Unimplemented where the description is unsound or unfolds too far.
absl::StatusOr<std::string> Densify(Table tensor, size_t element_bytes,
                                    std::string_view stored);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_READ_SPARSE_DATA_H_
