// Spells out the operators whose rows give a formula.

#include <utility>

#include "absl/algorithm/container.h"
#include "namekeep/dialects/compounds.h"
#include "namekeep/passes/normal/rules.h"
#include "namekeep/support/arrays/erase_if.h"

namespace namekeep::normal {
namespace {

using dialects::FormulaStep;
using dialects::Scaling;

class CompoundSpeller {
 public:
  // `factors` are what the scales may be, beside the compound's own operands.
  CompoundSpeller(const Edit& edit, NodeRef compound,
                  std::vector<ValueRef> factors)
      : edit_(edit), compound_(compound), known_(std::move(factors)) {
    absl::c_copy(compound.operands(), std::back_inserter(known_));
    known_.push_back(edit.rewriter.Omitted());
  }

  // The results, as reals. None if there is no formula for this node.
  std::vector<ValueRef> Spell() {
    std::vector<ValueRef> results;
    std::vector<ValueRef> stack;
    for (const FormulaStep& step :
         dialects::FormulaOf(module_, compound_.id())) {
      if (step.sort == FormulaStep::kOperand) {
        stack.push_back(RealsOf(compound_.operand(step.number)));
      } else if (step.sort == FormulaStep::kAlpha) {
        stack.push_back(edit_.Number(compound_.Real("alpha").value_or(1),
                                     compound_.result()));
      } else if (step.sort == FormulaStep::kOperator) {
        std::vector<ValueRef> operands(
            stack.end() - static_cast<ptrdiff_t>(step.number), stack.end());
        stack.resize(stack.size() - step.number);
        stack.push_back(Apply(step, std::move(operands)));
      } else if (compound_.result(step.number)) {
        results.resize(step.number + 1, edit_.rewriter.Omitted());
        results[step.number] = stack.back();
      }
    }
    if (stack.empty() || !stack.back()) return {};
    results.resize(std::max<size_t>(results.size(), 1));
    results[0] = stack.back();
    return results;
  }

  // Null unless the value is integers that stand for reals.
  const Scaling* ScalingOf(ValueRef value) const {
    const auto found = absl::c_find_if(scalings_, [&](const Scaling& each) {
      return value && each.integers == value.id();
    });
    return found != scalings_.end() ? &*found : nullptr;
  }

  ValueRef Rescale(std::string_view op, ValueRef value,
                   const Scaling& scaling) {
    ValueRef scale = Known(scaling.scale);
    if (!scale) return {};
    if (scaling.form == Scaling::kBias) {
      scale = edit_.Op("Mul", {Known(scaling.input_scale), scale});
    }
    // The plain operators take fewer forms of scale than the compounds do.
    const std::optional<int64_t> count = edit_.facts.CountOf(scale.id());
    const SymbolicShape shape = value.type().shape.value_or(SymbolicShape());
    const SymbolicSize length =
        scaling.axis < 0 ? shape.FromEnd(-scaling.axis) : shape[scaling.axis];
    const ValueRef zero = Known(scaling.zero_point);
    if (!count.has_value() || scale.rank() > 1 ||
        scale.type().element != ElementType::kFloat32 ||
        (zero &&
         (edit_.facts.CountOf(zero.id()) != count || zero.rank() > 1)) ||
        (count != 1 &&
         (edit_.opset() < kFirstOpsetWithScalesByAxis || length != *count))) {
      return {};
    }
    Attributes attributes;
    if (count != 1) attributes.emplace_back("axis", scaling.axis);
    std::vector<ValueRef> operands = {value, scale};
    if (scaling.zero_point.valid()) {
      operands.push_back(zero);
    }
    return edit_.Op(op, operands, std::move(attributes));
  }

 private:
  ValueRef Known(ValueId value) const {
    const auto found = absl::c_find_if(
        known_, [&](ValueRef each) { return each && each.id() == value; });
    return found != known_.end() ? *found : ValueRef();
  }

  ValueRef RealsOf(ValueRef operand) {
    if (!operand) return edit_.rewriter.Omitted();
    const Scaling* scaling = ScalingOf(operand);
    if (scaling == nullptr) return operand;
    const ValueRef reals = Rescale("DequantizeLinear", operand, *scaling);
    is_spelled_ &= static_cast<bool>(reals);
    return reals;
  }

  ValueRef Apply(const FormulaStep& step, std::vector<ValueRef> operands) {
    while (!operands.empty() && !operands.back()) operands.pop_back();
    std::optional<Attributes> attributes =
        step.takes_attributes ? AttributesOf(module_, compound_.id())
                              : Attributes();
    // The row of an activation does not know the parameters that it was given.
    if (!is_spelled_ || !attributes.has_value() || operands.empty() ||
        compound_.attribute("activation_params") != nullptr ||
        compound_.attribute("activation_alpha") != nullptr) {
      return {};
    }
    if (operands.size() == 1 && step.op == "Add") return operands[0];
    internal::EraseIf(*attributes, [&](const auto& each) {
      return dialects::IsIncidental(step.op, each.first);
    });
    // The plain operator may have another default.
    for (const std::string_view name : {"epsilon", "axis"}) {
      const AttributeValue* given = compound_.attribute(name);
      if (step.takes_attributes && given != nullptr) {
        attributes->emplace_back(name, *given);
      }
    }
    if (!step.text.first.empty()) attributes->emplace_back(step.text);
    return edit_.Op(step.op, operands, *std::move(attributes));
  }

  const Edit& edit_;
  const Module& module_ = edit_.facts.module();
  const NodeRef compound_;
  const dialects::Scalings scalings_ =
      dialects::ScalingsOf(module_, compound_.id());
  std::vector<ValueRef> known_;
  bool is_spelled_ = true;
};

// No plain operator unpacks the weights, so only the bias is taken out.
void SpellPackedProduct(const Edit& edit) {
  constexpr size_t kBias = 5;
  std::vector<ValueRef> operands = edit.node.operands();
  if (!edit.In(kBias)) return;
  operands.resize(kBias);
  edit.Becomes(
      edit.Op("Add", {edit.Like(edit.node, operands), edit.In(kBias)}));
}

void SpellCompound(const Edit& edit) {
  constexpr int64_t kFirstOpsetWithAllParts = 10;
  if (edit.row().formula == nullptr || edit.opset() < kFirstOpsetWithAllParts) {
    return;
  }
  // QLinearSoftmax says itself which opset's meaning it has.
  if (const std::optional<int64_t> own = edit.node.Int("opset");
      own.has_value() && edit.node.Int("axis") != -1 &&
      std::min(*own, edit.opset()) < kFirstOpsetWithSoftmaxOfOneAxis) {
    return;
  }
  if (edit.row().Has(dialects::kMultipliesPacked)) {
    return SpellPackedProduct(edit);
  }
  CompoundSpeller speller(edit, edit.node, {});
  const Scaling* of_result = speller.ScalingOf(edit.node.result());
  if (of_result != nullptr && of_result->form == Scaling::kSums) return;
  std::vector<ValueRef> results = speller.Spell();
  if (results.empty()) return;
  if (of_result != nullptr) {
    // Without a zero point, a quantiser gives unsigned integers.
    if (!of_result->zero_point.valid() &&
        edit.node.result().type().element == ElementType::kInt8) {
      return;
    }
    results[0] = speller.Rescale("QuantizeLinear", results[0], *of_result);
  }
  edit.rewriter.Replace(results);
}

// Sums of products of integers stand for reals only once they are scaled.
void SpellScaledSums(const Edit& edit) {
  const NodeRef sums = edit.In(0).producer("onnx::Cast").operand(0).producer();
  const NodeRef scales = sums ? edit.In(1).producer("onnx::Mul") : NodeRef();
  if (!scales || edit.facts.RowOf(sums.id()).formula == nullptr) return;
  CompoundSpeller speller(edit, sums, scales.operands());
  const Scaling* scaling = speller.ScalingOf(sums.result());
  if (scaling == nullptr || scaling->form != Scaling::kSums) return;
  // A vector goes along the last axis, which is that of a matrix's columns.
  const bool has_one_scale = edit.facts.CountOf(scaling->scale) == 1;
  if (edit.facts.CountOf(scaling->input_scale) != 1 ||
      (!has_one_scale && (scaling->axis != -1 || sums.operand(1).rank() < 2))) {
    return;
  }
  for (const ValueRef result : speller.Spell()) edit.Becomes(result);
}

}  // namespace

void AddCompoundSpelling(Rules& rules) {
  rules.Add("", SpellCompound);
  rules.Add("onnx::Mul", SpellScaledSums);
}

}  // namespace namekeep::normal
