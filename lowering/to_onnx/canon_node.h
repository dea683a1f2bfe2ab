#ifndef NAMEKEEP_LOWERING_TO_ONNX_CANON_NODE_H_
#define NAMEKEEP_LOWERING_TO_ONNX_CANON_NODE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/node_checks.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/values.h"

namespace namekeep::lowering {

// What holds for a whole module.
struct OnnxTarget {
  int64_t opset = 0;
  bool has_own_transposes = false;  // Of activations.
  // So that what is shared is stored once.
  absl::flat_hash_map<std::pair<GraphId, TensorId>, ValueId> constants;
  absl::flat_hash_map<std::pair<GraphId, TypeId>, std::pair<ValueId, ValueId>>
      scales;
  // The nodes that give the reals of integers wider than 8 bits.
  absl::flat_hash_set<NodeId> wide_dequantizers;
};

// A canon:: node that is being replaced, and the means to replace it.
struct CanonNode {
  Module& module;
  NodeView& view;
  OnnxTarget& target;
  StepwiseInference& inference;
  const NnOperation* operation;  // Null for what only canon:: has.
  std::string_view layout;       // That of an encode's result.
  // The element type in which it computes, where onnxruntime lacks its own.
  std::optional<ElementType> wide = std::nullopt;

  ValueId In(size_t index) const;
  Values AllIn() const;
  ElementType element() const {
    return wide.value_or(view.ElementOf(view.Operand(0)));
  }
  Shape ShapeOf(size_t index) const {
    return view.ShapeOf(view.Operand(index));
  }
  Shape ShapeOf(size_t index, size_t rank) const {
    return view.ShapeOf(view.Operand(index), rank);
  }

  NodeBuilder maker() const {
    return {module, module.graph(view.node()), view.node(), "onnx::"};
  }
  ValueId Add(std::string_view op, absl::Span<const ValueId> operands,
              Attributes attributes = {}) const {
    return view.ok() ? maker().Add(op, operands, std::move(attributes))
                     : ValueId();
  }
  // As Add, but where only the kind would change, the node itself becomes `op`
  // and the invalid id is returned.
  ValueId Become(std::string_view op, const Values& operands) const;
  ValueId Constant(TensorId data) const {
    return Add("Constant", {}, {{"value", data}});
  }
  ValueId Constant(const Integers& numbers) const;
  ValueId Constant(ElementType type, const Integers& sizes,
                   absl::Span<const double> numbers) const;
  ValueId Cast(ValueId x, ElementType to) const;
  ValueId Transposed(ValueId x, const Integers& order) const;

  // The operator that gives that operand, past those that an optimiser may
  // move or remove. Invalid if none does.
  NodeId SourceOf(size_t index) const;
  bool ComesFrom(size_t index, std::string_view op) const {
    return SourceOf(index).valid() && module.op(SourceOf(index)) == op;
  }
  // That operand, through a node that changes no number but across which
  // onnxruntime fuses nothing. Some of its fusions change results.
  ValueId Shielded(size_t index) const;
};

struct CanonRule {
  std::string_view op;
  // It may return the invalid id, to leave the node to a later one.
  ValueId (*lower)(const CanonNode&);
  std::string_view layout = {};  // NOLINT(*-redundant-member-init)
};

// Each is in the file of its name.
absl::Span<const CanonRule> OnnxLayerRules();
absl::Span<const CanonRule> OnnxQuantizationRules();
absl::Span<const CanonRule> OnnxTensorRules();

// The first with Q/DQ for 4 and 16 bits, and for blocks.
inline constexpr int64_t kWideQuantizationOpset = 21;

// Whether an optimiser may move or remove that operator of ONNX.
bool IsMove(std::string_view op);

// The first opset that has the node's operator, or 0 if any will do.
int64_t FirstOpsetFor(const Module& module, NodeId node);

// For the driver.
Values LowerCanonNode(Module& module, NodeView& old, OnnxTarget& target,
                      StepwiseInference& inference);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_TO_ONNX_CANON_NODE_H_
