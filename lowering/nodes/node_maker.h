#ifndef NAMEKEEP_LOWERING_NODES_NODE_MAKER_H_
#define NAMEKEEP_LOWERING_NODES_NODE_MAKER_H_

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {

using Attributes = std::vector<std::pair<std::string_view, AttributeValue>>;
using Values = absl::InlinedVector<ValueId, 4>;

// Adds nodes of one dialect to a graph, with no check.
class NodeMaker {
 public:
  // With an invalid `anchor`, at the graph's end. `dialect` ends with "::".
  NodeMaker(Module& module, GraphId graph, NodeId anchor,
            std::string_view dialect)
      : module_(module), graph_(graph), anchor_(anchor), dialect_(dialect) {}

  NodeId AddNode(std::string_view op, absl::Span<const ValueId> operands,
                 Attributes attributes, size_t result_count);

  // Returns the only result, which has no name.
  ValueId Add(std::string_view op, absl::Span<const ValueId> operands,
              Attributes attributes = {}, TypeId type = TypeId()) {
    const ValueId result =
        module_.results(AddNode(op, operands, std::move(attributes), 1))[0];
    module_.SetType(result, type);
    return result;
  }

 private:
  Module& module_;
  GraphId graph_;
  NodeId anchor_;
  std::string_view dialect_;
};

// A copy, since any edit may move the module's own list.
inline Values Copied(absl::Span<const ValueId> values) {
  return {values.begin(), values.end()};
}

// Whether `value` has no name, so that it need not outlive its readers, and is
// a result of that kind of node.
bool IsUnnamedResultOf(const Module& module, ValueId value,
                       std::string_view kind);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_NODE_MAKER_H_
