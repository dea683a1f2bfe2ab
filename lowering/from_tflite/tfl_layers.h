// The tfl:: operators that have weights or a window.

#ifndef NAMEKEEP_LOWERING_FROM_TFLITE_TFL_LAYERS_H_
#define NAMEKEEP_LOWERING_FROM_TFLITE_TFL_LAYERS_H_

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/lowering/from_tflite/tfl_operator.h"

namespace namekeep::lowering {

// Applies the operator's fused activation, if it has one.
ValueId Activated(const TflOperator& op, ValueId x);

ValueId LowerConv(const TflOperator& op);
ValueId LowerDepthwiseConv(const TflOperator& op);
ValueId LowerTransposeConv(const TflOperator& op);
ValueId LowerFullyConnected(const TflOperator& op);
ValueId LowerAveragePool(const TflOperator& op);
ValueId LowerMaxPool(const TflOperator& op);
ValueId LowerResizeNearest(const TflOperator& op);
ValueId LowerResizeBilinear(const TflOperator& op);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_FROM_TFLITE_TFL_LAYERS_H_
