#ifndef NAMEKEEP_LOWERING_FROM_TFLITE_TFL_OPERATORS_H_
#define NAMEKEEP_LOWERING_FROM_TFLITE_TFL_OPERATORS_H_

#include <string_view>

#include "namekeep/lowering/from_tflite/tfl_operator.h"

namespace namekeep::lowering {

// Null for a kind of node that is not supported.
LowerTflOperator FindTflLowering(std::string_view kind);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_FROM_TFLITE_TFL_OPERATORS_H_
