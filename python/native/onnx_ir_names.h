#ifndef NAMEKEEP_PYTHON_NATIVE_ONNX_IR_NAMES_H_
#define NAMEKEEP_PYTHON_NATIVE_ONNX_IR_NAMES_H_

#include "namekeep/python/native/interpreter.h"

namespace namekeep::python {

// Repairs the names of one of onnx-ir's graphs or functions in place, and says
// whether any changed. `shapes` is namekeep.onnx_ir._Shapes. `generator` may be
// None for onnx-ir's simple one.
bool FixOnnxIrNames(nb::handle root, nb::handle shapes, nb::handle generator);

}  // namespace namekeep::python

#endif  // NAMEKEEP_PYTHON_NATIVE_ONNX_IR_NAMES_H_
