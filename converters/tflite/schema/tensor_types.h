#ifndef NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_TENSOR_TYPES_H_
#define NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_TENSOR_TYPES_H_

#include <optional>

#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/ir/types.h"

namespace namekeep::tflite_format {

ElementType ElementTypeOf(Flavour flavour, Table tensor);

// An empty shape is a scalar's if `has_rank`, else that of an unknown rank.
// Resources and variants are opaque.
Type TypeOf(Flavour flavour, Table tensor, bool has_rank);

// All but blocks, which come out as a scheme that is not known.
std::optional<Quantization> QuantizationOf(Table tensor);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_TENSOR_TYPES_H_
