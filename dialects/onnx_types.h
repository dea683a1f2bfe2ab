#ifndef NAMEKEEP_DIALECTS_ONNX_TYPES_H_
#define NAMEKEEP_DIALECTS_ONNX_TYPES_H_

#include <cstddef>

#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::dialects {

// The type of a result, from those of the operands, any of which may be
// invalid. It has a rank or sizes only where they take no arithmetic. Invalid
// for an operator that is not known, or that has regions.
TypeId InferResultType(Module& module, NodeId node, size_t result,
                       absl::Span<const TypeId> operands);

// Whether InferResultType knows the operator.
bool HasTypeRule(const Module& module, NodeId node);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_ONNX_TYPES_H_
