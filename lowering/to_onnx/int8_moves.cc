#include "namekeep/lowering/to_onnx/int8_moves.h"

#include <limits>
#include <string_view>
#include <variant>

#include "absl/functional/function_ref.h"
#include "namekeep/lowering/nodes/elements.h"
#include "namekeep/lowering/nodes/values.h"
#include "namekeep/lowering/to_onnx/canon_node.h"

namespace namekeep::lowering {
namespace {

bool DequantizesInt8Activation(const Module& module, NodeId node) {
  if (!node.valid() || module.op(node) != "DequantizeLinear" ||
      module.operands(node).size() < 3) {
    return false;
  }
  const NodeId integers = module.producer(module.operands(node)[0]);
  const auto* zero_point = std::get_if<TensorId>(
      module.FindAttribute(module.producer(module.operands(node)[2]), "value"));
  return zero_point != nullptr &&
         module.type_info(module.tensor(*zero_point).type).element ==
             ElementType::kInt8 &&
         (!integers.valid() || module.op(integers) != "Constant");
}

// A graph's output counts as a reader with no operator.
bool HasReader(const Module& module, NodeId node,
               absl::FunctionRef<bool(std::string_view op)> fits) {
  for (const UseId use : module.uses(module.results(node)[0])) {
    const NodeId reader = module.user(use);
    if (IsRead(module.kind(use)) &&
        fits(reader.valid() ? module.op(reader) : "")) {
      return true;
    }
  }
  return false;
}

bool WouldBeQuantizedAgain(const Module& module, NodeId node) {
  // With an addition, a product becomes a Gemm between two Reshape nodes.
  if (module.op(node) == "MatMul") {
    return HasReader(module, node,
                     [](std::string_view op) { return op == "Add"; });
  }
  return IsMove(module.op(node)) &&
         HasReader(module, node,
                   [](std::string_view op) { return op != "QuantizeLinear"; });
}

}  // namespace

void ShieldInt8Moves(Module& module, GraphId graph) {
  for (const NodeId node : module.nodes(graph)) {
    if (module.operands(node).empty()) continue;
    const ValueId reals = module.operands(node)[0];
    if (!reals.valid() ||
        !DequantizesInt8Activation(module, module.producer(reals)) ||
        !WouldBeQuantizedAgain(module, node)) {
      continue;
    }
    NodeBuilder maker(module, graph, node, "onnx::");
    const TensorId infinity =
        AddNumbers(module, ElementType::kFloat32, {},
                   {std::numeric_limits<double>::infinity()});
    const ValueId shielded = maker.Add(
        "Min", {reals, maker.Add("Constant", {}, {{"value", infinity}})});
    module.SetUse(module.operand_use(node, 0), shielded);
  }
}

}  // namespace namekeep::lowering
