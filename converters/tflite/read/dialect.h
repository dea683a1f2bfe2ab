#ifndef NAMEKEEP_CONVERTERS_TFLITE_READ_DIALECT_H_
#define NAMEKEEP_CONVERTERS_TFLITE_READ_DIALECT_H_

#include "namekeep/ir/core/conventions.h"

namespace namekeep::tflite_format {

internal::Conventions TfliteConventions();

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_READ_DIALECT_H_
