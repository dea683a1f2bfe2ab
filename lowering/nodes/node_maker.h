#ifndef NAMEKEEP_LOWERING_NODES_NODE_MAKER_H_
#define NAMEKEEP_LOWERING_NODES_NODE_MAKER_H_

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {

using Attributes = std::vector<std::pair<std::string_view, AttributeValue>>;

// Adds nodes of one dialect to a graph, with no check.
class NodeMaker {
 public:
  // With an invalid `anchor`, at the graph's end. `dialect` ends with "::".
  NodeMaker(Module& module, GraphId graph, NodeId anchor,
            std::string_view dialect)
      : module_(module), graph_(graph), anchor_(anchor), dialect_(dialect) {}

  NodeId AddNode(std::string_view op, absl::Span<const ValueId> operands,
                 Attributes attributes, size_t result_count);

  // Returns the only result, which has no name and no type.
  ValueId Add(std::string_view op, absl::Span<const ValueId> operands,
              Attributes attributes = {}) {
    return module_.results(AddNode(op, operands, std::move(attributes), 1))[0];
  }

 private:
  Module& module_;
  GraphId graph_;
  NodeId anchor_;
  std::string_view dialect_;
};

Type TensorType(ElementType element, Shape shape);

// A tensor of rank 0 with the number of that type which is nearest to `number`.
// Invalid unless the type is float32, float64, int32 or int64.
TensorId AddScalar(Module& module, ElementType element, double number);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_NODE_MAKER_H_
