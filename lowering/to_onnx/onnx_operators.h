#ifndef NAMEKEEP_LOWERING_TO_ONNX_ONNX_OPERATORS_H_
#define NAMEKEEP_LOWERING_TO_ONNX_ONNX_OPERATORS_H_

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/lowering/nodes/node_view.h"

namespace namekeep::lowering {

// Builds the onnx:: nodes for a canon:: node, with constants as onnx::Constant.
// Returns the last result.
ValueId LowerCanonNode(Module& module, NodeView& old);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_TO_ONNX_ONNX_OPERATORS_H_
