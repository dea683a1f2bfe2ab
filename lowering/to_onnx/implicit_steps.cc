#include "namekeep/lowering/to_onnx/implicit_steps.h"

#include <cstddef>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "namekeep/ir/core/module_surgery.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/node_maker.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {
namespace {

bool IsUnnamedResultOf(const Module& module, ValueId value,
                       std::string_view kind) {
  return value.valid() && !module.name_id(value).valid() &&
         module.producer(value).valid() &&
         module.kind(module.producer(value)) == kind;
}

bool HasOneUse(const Module& module, ValueId value) {
  return !module.uses(value).empty() &&
         !module.next(*module.uses(value).begin()).valid();
}

// Makes all that use the node's result use its first operand.
void Bypass(Module& module, NodeId node) {
  const ValueId source = module.operands(node)[0];
  const ValueId result = module.results(node)[0];
  if (source == result) return;
  while (!module.uses(result).empty()) {
    module.SetUse(*module.uses(result).begin(), source);
  }
  module.EraseNode(node).IgnoreError();
}

bool AddsNoName(const Module& module, NodeId node) {
  NodeView view(module, node);
  const ValueId source = view.Operand(0);
  const ValueId result = view.Result();
  return view.ok() && (!module.name_id(result).valid() ||
                       module.name_id(result) == module.name_id(source));
}

bool OnlyAddsLeadingOnes(NodeView& reshape) {
  Shape shape = reshape.ShapeOf(reshape.Operand(0));
  const Shape result = reshape.ShapeOf(reshape.Result());
  if (shape.size() > result.size()) return false;
  shape.insert(shape.begin(), result.size() - shape.size(), Dim::Fixed(1));
  return shape == result;
}

// Lets the node read the source of that operand, if its result stays the same.
void LookThrough(Module& module, NodeId node, size_t slot,
                 std::string_view kind) {
  NodeView view(module, node);
  const ValueId operand = view.Operand(slot);
  if (!IsUnnamedResultOf(module, operand, kind)) return;
  NodeView step(module, module.producer(operand));
  const ValueId source = step.Operand(0);
  const bool is_same =
      (kind != "canon::FixedReshape" || OnlyAddsLeadingOnes(step)) &&
      Broadcast(step.ShapeOf(source), view.ShapeOf(view.Operand(1 - slot))) ==
          view.ShapeOf(view.Result());
  if (!is_same || !step.ok() || !view.ok()) return;
  module.SetUse(module.operand_use(node, slot), source);
  if (module.uses(operand).empty()) module.EraseNode(step.node()).IgnoreError();
}

bool ContinuesIn(const Module& module, ValueId part, NodeId concat) {
  return IsUnnamedResultOf(module, part, "onnx::Concat") &&
         HasOneUse(module, part) && module.operands(concat)[0] == part &&
         module.kind(concat) == "onnx::Concat" &&
         NodeView(module, concat).Int("axis") ==
             NodeView(module, module.producer(part)).Int("axis");
}

void JoinConcats(Module& module, NodeId last) {
  const ValueId result = module.results(last)[0];
  if (HasOneUse(module, result)) {
    const NodeId user = module.user(*module.uses(result).begin());
    if (user.valid() && ContinuesIn(module, result, user)) return;
  }
  std::vector<NodeId> chain = {last};
  while (ContinuesIn(module, module.operands(chain.back())[0], chain.back())) {
    chain.push_back(module.producer(module.operands(chain.back())[0]));
  }
  if (chain.size() == 1) return;
  std::vector<ValueId> parts = {module.operands(chain.back())[0]};
  for (auto node = chain.rbegin(); node != chain.rend(); ++node) {
    parts.insert(parts.end(), module.operands(*node).begin() + 1,
                 module.operands(*node).end());
  }
  const ValueId joined =
      NodeMaker(module, module.graph(last), last, "onnx::")
          .Add("Concat", parts, {{"axis", NodeView(module, last).Int("axis")}});
  internal::ModuleSurgery::SwapResults(module, result, joined);
  for (const NodeId node : chain) module.EraseNode(node).IgnoreError();
}

void RemoveIdentity(Module& module, NodeId node) {
  const ValueId source = module.operands(node)[0];
  const ValueId result = module.results(node)[0];
  if (!module.name_id(result).valid()) return Bypass(module, node);
  if (module.name_id(source).valid() || !module.producer(source).valid() ||
      !HasOneUse(module, source)) {
    return;
  }
  internal::ModuleSurgery::SwapResults(module, source, result);
  module.EraseNode(node).IgnoreError();
}

}  // namespace

void RemoveImplicitCanonSteps(Module& module, GraphId graph) {
  for (const NodeId node : module.nodes(graph)) {
    const std::string_view kind = module.kind(node);
    if (kind == "canon::Pull" && AddsNoName(module, node)) Bypass(module, node);
    if (kind == "canon::Push") module.EraseNode(node).IgnoreError();
    if (!absl::StartsWith(kind, "canon::Eltwise")) continue;
    // ONNX's PRelu broadcasts only its slope.
    for (size_t slot = kind == "canon::EltwisePReLU" ? 1 : 0; slot < 2;
         ++slot) {
      LookThrough(module, node, slot, "canon::TensorBroadcast");
      LookThrough(module, node, slot, "canon::FixedReshape");
    }
  }
}

void RemoveImplicitOnnxSteps(Module& module, GraphId graph) {
  for (const NodeId node : module.nodes(graph)) {
    if (module.kind(node) == "onnx::Identity") RemoveIdentity(module, node);
  }
  for (const NodeId node : module.nodes(graph)) {
    if (module.kind(node) == "onnx::Concat") JoinConcats(module, node);
  }
}

}  // namespace namekeep::lowering
