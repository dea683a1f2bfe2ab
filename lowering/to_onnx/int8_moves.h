#ifndef NAMEKEEP_LOWERING_TO_ONNX_INT8_MOVES_H_
#define NAMEKEEP_LOWERING_TO_ONNX_INT8_MOVES_H_

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::lowering {

// From opset 21 on, onnxruntime 1.32 quantises again what is moved after a
// DequantizeLinear of int8, restates that as uint8 only in part, and then fails
// to load the model. This shields such moves in a graph of ONNX nodes.
void ShieldInt8Moves(Module& module, GraphId graph);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_TO_ONNX_INT8_MOVES_H_
