#include <cmath>
#include <string>

#include "absl/algorithm/container.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/passes/normal/rules.h"

namespace namekeep::normal {
namespace {

// Reals are left to Facts::RealsOf, which also bounds their rounding.
void FoldIntegers(const Edit& e) {
  const ValueRef result = e.node.result();
  const InferredType& type = result.type();
  if ((type.elements == nullptr && !type.data.valid()) || !type.is_tensor() ||
      e.row().role == dialects::Role::kConstant ||
      e.row().role == dialects::Role::kCopy || e.node.result(1) ||
      ElementBits(type.element) < 8 || dialects::IsFloat(type.element) ||
      e.node.Has(OperatorTrait::kHasEffects) ||
      !e.facts.module().regions(e.node.id()).empty()) {
    return;
  }
  const std::optional<Ints> numbers =
      e.facts.types().ElementsOf(result.id()).Numbers();
  if (!numbers.has_value() || numbers->empty() ||
      e.facts.CountOf(result.id()) != numbers->size()) {
    return;
  }
  std::string bytes;
  for (const int64_t number : *numbers) {
    bytes.append(reinterpret_cast<const char*>(&number),
                 ElementBits(type.element) / 8);
  }
  e.Becomes(e.rewriter.AddConstant(
      "value",
      Type::Dense(type.element, type.shape->Numbers().value_or(Ints())),
      bytes));
}

// The number with which that operand of two changes nothing.
std::optional<double> NeutralOf(const Edit& e, size_t slot) {
  if (e.node.kind() == "onnx::Min") return HUGE_VAL;
  if (e.node.kind() == "onnx::Max") return -HUGE_VAL;
  return e.row().NeutralOperand(slot);
}

// The operand that the node's result is certain to equal, if the types do.
ValueRef Unchanged(const Edit& e) {
  const std::string_view kind = e.node.kind();
  const auto has_only = [&](std::string_view name, int64_t number) {
    const std::optional<Ints> list = e.facts.ListOf(e.node.id(), name);
    return list.has_value() &&
           absl::c_count(*list, number) == static_cast<ptrdiff_t>(list->size());
  };
  if (e.row().role == dialects::Role::kReshape || kind == "onnx::Expand" ||
      kind == "onnx::Tile" || kind == "onnx::Cast" ||
      (kind == "onnx::Slice" && has_only("steps", 1)) ||
      (kind == "onnx::Pad" && has_only("pads", 0)) ||
      (e.row().Has(dialects::kJoins) && e.node.operand_count() == 1)) {
    return e.In(0);
  }
  for (size_t slot = 0; slot < 2 && e.node.operand_count() == 2; ++slot) {
    const std::optional<double> neutral = NeutralOf(e, slot);
    if (neutral.has_value() && e.facts.IsAll(e.In(slot).id(), *neutral)) {
      return e.In(1 - slot);
    }
  }
  return {};
}

void SkipIdleNode(const Edit& e) {
  if (e.facts.module().dialect(e.node.id()) != "onnx") return;
  if (e.row().role == dialects::Role::kCopy ||
      (e.node.kind() == "onnx::Dropout" &&
       (!e.In(2) || e.facts.IsAll(e.In(2).id(), 0)))) {
    return e.Becomes(e.In(0));
  }
  const ValueRef operand = Unchanged(e);
  const InferredType& before = operand.type();
  const InferredType& after = e.node.result().type();
  if (before.element != after.element ||
      before.element == ElementType::kUnknown) {
    return;
  }
  if (e.node.kind() == "onnx::Cast" ||
      (before.shape.has_value() && before.shape == after.shape)) {
    e.Becomes(operand);
  } else if (e.row().Has(dialects::kPointwise) &&
             e.facts.CountOf(operand.id()) > 0 &&
             e.facts.CountOf(operand.id()) ==
                 e.facts.CountOf(e.node.result().id())) {
    e.Becomes(e.Reshape(operand, *after.shape->Numbers()));
  }
}

void DropZeroBias(const Edit& e) {
  if (e.facts.IsAll(e.In(2).id(), 0)) {
    e.rewriter.SetOperands({e.In(0), e.In(1)});
  }
}

}  // namespace

void AddConstantFolding(Rules& rules) {
  rules.Add("", SkipIdleNode);
  rules.Add("", FoldIntegers);
  rules.Add("onnx::Conv", DropZeroBias);
  rules.Add("onnx::ConvTranspose", DropZeroBias);
}

}  // namespace namekeep::normal
