#include "namekeep/dialects/core/numbers.h"
#include "namekeep/passes/normal/rules.h"

namespace namekeep::normal {
namespace {

constexpr std::string_view kDequantizers[] = {
    "onnx::DequantizeLinear", "com.microsoft::DequantizeLinear"};

// Of two scales or zero points. One that is omitted is 0.
bool AreSame(const Facts& facts, ValueRef a, ValueRef b) {
  if (a == b) return true;
  if (!a || !b) return facts.IsAll((a ? a : b).id(), 0);
  const std::optional<RealValues> left = facts.RealsOf(a.id());
  const std::optional<RealValues> right = facts.RealsOf(b.id());
  return left.has_value() && right.has_value() && Distance(*left, *right) == 0;
}

// What the integers of a dequantiser can stand for. A quantiser may have left a
// Relu or a Clip to that range.
ValueRef InRange(const Edit& e, ValueRef value) {
  const std::optional<RealValues> scale = e.facts.RealsOf(e.In(1).id());
  const std::optional<RealValues> zero = e.facts.RealsOf(e.In(2).id());
  if (!scale.has_value() || scale->size != 1 || !(scale->at(0).value > 0) ||
      (e.In(2) && !zero.has_value()) ||
      !dialects::IsWhole(e.In(0).type().element)) {
    return {};
  }
  const auto bound = [&](double integer) {
    return (integer - (e.In(2) ? zero->at(0).value : 0)) * scale->at(0).value;
  };
  const auto [least, greatest] = dialects::RangeOf(e.In(0).type().element);
  return e.Clip(value, bound(least), bound(greatest));
}

void StripDequantizer(const Edit& e) {
  const NodeRef before = e.In(0).producer();
  const dialects::Operator& row = e.facts.RowOf(before.id());
  const bool has_one_scale = e.facts.CountOf(e.In(1).id()) == 1;
  if (row.Has(dialects::kQuantizes)) {
    const auto used = [&](size_t index) {
      return row.Has(dialects::kFindsOwnScale) ? before.result(index)
                                               : before.operand(index);
    };
    if (AreSame(e.facts, used(1), e.In(1)) &&
        AreSame(e.facts, used(2), e.In(2)) &&
        (has_one_scale || before.Int("axis") == e.node.Int("axis"))) {
      const ValueRef reals =
          e.Cast(before.operand(0), e.node.result().type().element);
      e.Becomes(!e.drops_ranges && !row.Has(dialects::kFindsOwnScale)
                    ? InRange(e, reals)
                    : reals);
    }
    return;
  }
  // What only picks integers may as well pick reals.
  const bool picks =
      row.role == dialects::Role::kReshape || row.Has(dialects::kTransposes) ||
      before.kind() == "onnx::Gather" || before.kind() == "onnx::Slice" ||
      (before.kind() == "onnx::MaxPool" && !before.result(1));
  if (!picks || !has_one_scale || e.node.Int("block_size") > 0) return;
  // A negative scale would turn a maximum into a minimum.
  const std::optional<RealValues> scale = e.facts.RealsOf(e.In(1).id());
  if (before.kind() == "onnx::MaxPool" &&
      (!scale.has_value() || scale->at(0).value <= 0)) {
    return;
  }
  std::vector<ValueRef> operands = e.node.operands();
  operands[0] = before.operand(0);
  const ValueRef reals = e.Like(e.node, operands);
  operands = before.operands();
  operands[0] = reals;
  e.Becomes(e.Like(before, operands));
}

// The lowering picks a table's rows and their scales, and then multiplies.
void StripScaledRows(const Edit& e) {
  const auto uncast = [](ValueRef value) {
    const NodeRef cast = value.producer("onnx::Cast");
    return cast ? cast.operand(0) : value;
  };
  const NodeRef rows =
      e.In(0).producer("onnx::Cast").operand(0).producer("onnx::Gather");
  if (!rows || rows.result().type().element != ElementType::kInt8 ||
      rows.Int("axis") != 0 ||
      e.node.result().type().element != ElementType::kFloat32 ||
      !e.IsFixed(rows.operand(0)) || rows.operand(0).rank() != 2 ||
      e.opset() < kFirstOpsetWithScalesByAxis) {
    return;
  }
  const NodeRef column = e.In(1).producer("onnx::Unsqueeze");
  const NodeRef scales = column.operand(0).producer("onnx::Gather");
  const bool has_own_scales =
      scales && scales.operand(0).rank() == 1 &&
      e.In(1).rank() == rows.result().rank() &&
      e.In(1).type().shape.has_value() &&
      e.In(1).type().shape->FromEnd(1) == 1 &&
      e.In(1).type().shape->WithoutLast(1) ==
          rows.result().type().shape->WithoutLast(1) &&
      e.facts.CountOf(scales.operand(0).id()) ==
          (*rows.operand(0).type().shape)[0].number() &&
      uncast(scales.operand(1)) == uncast(rows.operand(1));
  if (!has_own_scales &&
      !(e.IsFixed(e.In(1)) && e.facts.CountOf(e.In(1).id()) == 1 &&
        e.In(1).rank() <= 1)) {
    return;
  }
  const ValueRef table =
      e.Op("DequantizeLinear",
           {rows.operand(0), has_own_scales ? scales.operand(0) : e.In(1)},
           {{"axis", int64_t{0}}});
  e.Becomes(e.Like(rows, {table, rows.operand(1)}));
}

void StripCasts(const Edit& e) {
  const ValueRef source = e.In(0).producer("onnx::Cast").operand(0);
  // Reals of 8 bits and fewer are too coarse to stand for others unscaled.
  if (PrecisionOf(source.type().element) > 0 &&
      PrecisionOf(e.In(0).type().element) > 0 &&
      source.type().element == e.node.result().type().element) {
    e.Becomes(source);
  }
}

}  // namespace

void AddStripping(Rules& rules) {
  for (const std::string_view kind : kDequantizers) {
    rules.Add(kind, StripDequantizer);
  }
  rules.Add("onnx::Mul", StripScaledRows);
  rules.Add("onnx::Cast", StripCasts);
}

}  // namespace namekeep::normal
