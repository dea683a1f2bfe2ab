// Element types, and constants of them.

#ifndef NAMEKEEP_LOWERING_NODES_ELEMENTS_H_
#define NAMEKEEP_LOWERING_NODES_ELEMENTS_H_

#include "absl/types/span.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {

using dialects::IsWhole;
using dialects::RangeOf;

// Those in which the lowering computes.
bool IsReal(ElementType element);

Type TensorType(ElementType element, Shape shape);

// The elements of that type which are nearest to `numbers`. Invalid for reals
// of under 32 bits, and for what is no number.
TensorId AddNumbers(Module& module, ElementType element, const Integers& sizes,
                    absl::Span<const double> numbers);

// A vector of int64.
TensorId AddIntegers(Module& module, const Integers& numbers);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_ELEMENTS_H_
