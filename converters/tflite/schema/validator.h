// Verifies a model's FlatBuffer, and tells what lies where.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_VALIDATOR_H_
#define NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_VALIDATOR_H_

#include <cstdint>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/fields.h"

namespace namekeep::tflite_format {

// What some bytes of the FlatBuffer are.
enum class Part : uint8_t {
  kStructure,  // All that is none of the below, weights too.
  kText,
  kBlob,  // Without its length.
  kPosition,
  kNameField,
  kName,  // As StringExtent gives it.
};

struct Survey {
  // Whether a table has a field, or a union a member, that is not known. It
  // may lead anywhere.
  bool has_unknown = false;
  // Where the last known object ends; and the last that is not a name.
  uint64_t end = 0;
  uint64_t end_without_names = 0;
};

// Afterwards every known field of every known table may be read. `visit` is
// called for each part, as often as it is referred to. The file must start at
// a multiple of 8. An error names the field and the byte.
absl::StatusOr<Survey> VerifyModel(std::string_view file, Flavour flavour,
                                   absl::FunctionRef<void(Part, Extent)> visit);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_VALIDATOR_H_
