// The tfl:: operators that only move elements.

#ifndef NAMEKEEP_LOWERING_FROM_TFLITE_TFL_MOVEMENTS_H_
#define NAMEKEEP_LOWERING_FROM_TFLITE_TFL_MOVEMENTS_H_

#include "namekeep/ir/ids.h"
#include "namekeep/lowering/from_tflite/tfl_operator.h"

namespace namekeep::lowering {

ValueId LowerReshape(const TflOperator& op);
ValueId LowerSqueeze(const TflOperator& op);
ValueId LowerTranspose(const TflOperator& op);
ValueId LowerPad(const TflOperator& op);
ValueId LowerSlice(const TflOperator& op);
ValueId LowerStridedSlice(const TflOperator& op);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_FROM_TFLITE_TFL_MOVEMENTS_H_
