#ifndef NAMEKEEP_CONVERTERS_TFLITE_READ_FLEX_CALLS_H_
#define NAMEKEEP_CONVERTERS_TFLITE_READ_FLEX_CALLS_H_

#include "namekeep/ir/module.h"

namespace namekeep::tflite_format {

// Pins the name of each subgraph that a Flex operator calls as a function.
void PinFlexFunctions(Module& module);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_READ_FLEX_CALLS_H_
