// Takes out the steps that canon:: spells out and ONNX does not need. A value
// that has a name of its own always stays.

#ifndef NAMEKEEP_LOWERING_TO_ONNX_IMPLICIT_STEPS_H_
#define NAMEKEEP_LOWERING_TO_ONNX_IMPLICIT_STEPS_H_

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::lowering {

// Pulls, pushes, and the broadcasts that an elementwise node would do itself.
void RemoveImplicitCanonSteps(Module& module, GraphId graph);

// Identity nodes, and chains of Concat, which would copy the first part again
// and again.
void RemoveImplicitOnnxSteps(Module& module, GraphId graph);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_TO_ONNX_IMPLICIT_STEPS_H_
