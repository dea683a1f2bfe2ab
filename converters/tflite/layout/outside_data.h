// Notes in a layout the data that is found by its position. Each fails where
// that lies past the end of the file.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_OUTSIDE_DATA_H_
#define NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_OUTSIDE_DATA_H_

#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/schema/table.h"

namespace namekeep::tflite_format {

absl::Status NoteBuffer(Table buffer, Layout& layout);

// Returns the operator's custom options, from wherever they are.
absl::StatusOr<std::string_view> NoteCustomOptions(Table operation,
                                                   std::string_view kind,
                                                   Layout& layout);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_OUTSIDE_DATA_H_
