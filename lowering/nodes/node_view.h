#ifndef NAMEKEEP_LOWERING_NODES_NODE_VIEW_H_
#define NAMEKEEP_LOWERING_NODES_NODE_VIEW_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "namekeep/dialects/core/node_reader.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {

// Reads a node that may be malformed, with the types that the module states.
class NodeView : public dialects::NodeReader {
 public:
  NodeView(const Module& module, NodeId node) : NodeReader(module, node) {}

  // Whether it has two operands of one type, and so broadcasts nothing.
  bool HasAlikeOperands() const {
    return operand_count() == 2 && HasOperand(0) && HasOperand(1) &&
           module().type(module().operands(node())[0]) ==
               module().type(module().operands(node())[1]);
  }
  ValueId Result();

  // Blames the first operand and that one.
  void FailOnBoth(size_t other, std::string_view why) {
    Fail(Describe(Operand(0)), " and ", Describe(Operand(other)), " ", why);
  }

  // Each fails unless the value is a tensor of known element type and rank.
  ElementType ElementOf(ValueId value);
  bool CheckShape(ValueId value);
  Shape ShapeOf(ValueId value);
  Shape ShapeOf(ValueId value, size_t rank);
  int64_t FixedSize(ValueId value, size_t axis);

  // The attributes "begin", "end" and "steps".
  std::vector<Range> Ranges(size_t rank);
};

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_NODE_VIEW_H_
