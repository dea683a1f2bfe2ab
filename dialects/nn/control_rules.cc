// The rules of rules.h for regions, whose inputs have the types that they
// state.

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "absl/algorithm/container.h"
#include "namekeep/dialects/nn/rules.h"
#include "namekeep/dialects/rules/control.h"

namespace namekeep::dialects {
namespace {

bool MayBeAlike(NodeFacts& op, const InferredType& a, const InferredType& b) {
  return a.element == b.element && a.shape.has_value() && b.shape.has_value() &&
         absl::c_equal(*a.shape, *b.shape,
                       [&](Size x, Size y) { return op.MayEqual(x, y); });
}

void CheckSingle(NodeFacts& op, ValueId value, const InferredType& type,
                 ElementType element) {
  if (type.element != element || !type.shape.has_value() ||
      !absl::c_all_of(*type.shape,
                      [&](Size size) { return op.MayEqual(size, 1); })) {
    op.Fail(op.Describe(value), " must be a single ", ElementTypeName(element));
  }
}

}  // namespace

void ChoosesBranch(NodeFacts& op) {
  const Module& module = op.module();
  const auto regions = module.regions(op.node());
  const auto is_branch = [&](size_t i, std::string_view label) {
    return module.label(regions[i]) == label &&
           module.inputs(regions[i]).empty() &&
           module.output_uses(regions[i]).size() == op.result_count();
  };
  if (op.operand_count() != 1 || regions.size() != 2 ||
      !is_branch(0, "then_branch") || !is_branch(1, "else_branch")) {
    return op.Fail(
        "it must have a condition, a then_branch and an else_branch, which "
        "take nothing and give all its outputs");
  }
  CheckSingle(op, op.Operand(0), op.In(0), ElementType::kBool);
  const Types firsts = op.host().Run(regions[0], {}, /*is_reached=*/true);
  const Types seconds = op.host().Run(regions[1], {}, /*is_reached=*/true);
  for (size_t i = 0; i < std::min(firsts.size(), seconds.size()); ++i) {
    op.Out(i) = op.host().Either(firsts[i], seconds[i]);
    if (firsts[i].element == seconds[i].element &&
        op.Out(i).shape.has_value()) {
      continue;
    }
    op.Fail("its branches give ",
            op.Describe(module.value(module.output_uses(regions[0])[i])),
            " and ",
            op.Describe(module.value(module.output_uses(regions[1])[i])),
            ", which differ in their element type or rank");
  }
}

// As ONNX's: a count and a condition, of which one may be omitted, and what it
// carries. Further outputs of the body are stacked.
void CarriesState(NodeFacts& op) {
  const Module& module = op.module();
  const auto regions = module.regions(op.node());
  const size_t count = op.result_count();
  if (regions.size() != 1 || module.label(regions[0]) != "body" ||
      op.operand_count() < 2 || op.operand_count() > count + 2 ||
      module.inputs(regions[0]).size() != op.operand_count() ||
      module.output_uses(regions[0]).size() != count + 1) {
    return op.Fail(
        "it must have a body that takes all its inputs, and gives a condition "
        "and all its outputs");
  }
  const auto inputs = module.inputs(regions[0]);
  const std::vector<ValueId> outputs = module.outputs(regions[0]);
  const Types last = op.host().Run(regions[0], {}, /*is_reached=*/true);
  if (last.size() != outputs.size()) return op.GiveUp();
  if (op.HasOperand(0)) {
    CheckSingle(op, op.Operand(0), op.In(0), ElementType::kInt64);
  }
  if (op.HasOperand(1)) {
    CheckSingle(op, op.Operand(1), op.In(1), ElementType::kBool);
  }
  CheckSingle(op, outputs[0], last[0], ElementType::kBool);
  for (size_t i = 1; i <= count; ++i) {
    if (i + 1 >= inputs.size()) {
      if (!last[i].shape.has_value()) op.GiveUp();
      op.Out(i - 1) = WithShape(
          last[i], Sizes{Size()}.Then(last[i].shape.value_or(Sizes())));
      continue;
    }
    const ValueId carried = inputs[i + 1];
    op.Out(i - 1) = op.host().FromType(module.type(carried));
    const bool starts_alike = MayBeAlike(op, op.In(i + 1), op.Out(i - 1));
    if (starts_alike && MayBeAlike(op, last[i], op.Out(i - 1))) continue;
    op.Fail("its body takes ", op.Describe(carried), ", but is given ",
            op.Describe(starts_alike ? outputs[i] : op.Operand(i + 1)));
  }
}

}  // namespace namekeep::dialects
