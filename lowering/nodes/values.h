#ifndef NAMEKEEP_LOWERING_NODES_VALUES_H_
#define NAMEKEEP_LOWERING_NODES_VALUES_H_

#include <string_view>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/lowering/nodes/shapes.h"
#include "namekeep/passes/node_builder.h"

namespace namekeep::lowering {

using Values = absl::InlinedVector<ValueId, 4>;

// A copy, since any edit may move the module's own list.
inline Values Copied(absl::Span<const ValueId> values) {
  return {values.begin(), values.end()};
}

// Whether `value` has no name, so that it need not outlive its readers, and is
// a result of that kind of node.
inline bool IsUnnamedResultOf(const Module& module, ValueId value,
                              std::string_view kind) {
  return value.valid() && !module.name_id(value).valid() &&
         module.producer(value).valid() &&
         module.kind(module.producer(value)) == kind;
}

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_VALUES_H_
