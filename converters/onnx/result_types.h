#ifndef NAMEKEEP_CONVERTERS_ONNX_RESULT_TYPES_H_
#define NAMEKEEP_CONVERTERS_ONNX_RESULT_TYPES_H_

#include "namekeep/ir/core/conventions.h"
#include "namekeep/ir/module.h"

namespace namekeep::onnx_format {

// As Conventions::result_type, for the operators whose rule takes no
// arithmetic.
internal::KnownType ResultType(const Module& module, NodeId node,
                               internal::KnownType operand);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_RESULT_TYPES_H_
