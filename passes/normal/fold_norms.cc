// New weights are left as formulas of the old ones, so that none is copied.

#include <cmath>
#include <memory>

#include "absl/algorithm/container.h"
#include "namekeep/passes/normal/needs.h"
#include "namekeep/passes/normal/rules.h"

namespace namekeep::normal {
namespace {

// Whether the constant has one number, or one for each index of that axis of
// `x`, counted from the end.
bool IsAlong(ValueRef constant, ValueRef x, size_t place) {
  if (!constant.rank().has_value() || constant.rank() > x.rank()) return false;
  const SymbolicShape& shape = *constant.type().shape;
  const SymbolicSize count = shape.Product();
  return count == 1 || (count == shape.FromEnd(place) &&
                        count == x.type().shape->FromEnd(place));
}

// The result of `layer`, with `op` and the constant applied to it.
ValueRef FoldIntoConv(const Edit& e, std::string_view op, NodeRef layer,
                      ValueRef constant) {
  const size_t rank = layer.operand(1).rank().value_or(0);
  const bool is_transposed = layer.kind() == "onnx::ConvTranspose";
  if (rank < 3 || !IsAlong(constant, layer.result(), rank - 1) ||
      !e.IsFixed(layer.operand(1)) ||
      (is_transposed && layer.Int("group") != 1)) {
    return {};
  }
  std::vector<ValueRef> operands = layer.operands();
  const bool has_bias = static_cast<bool>(layer.operand(2));
  operands.resize(has_bias ? 3 : 2);
  if (has_bias) operands[2] = e.Op(op, {operands[2], e.Flatten(constant)});
  if (op == "Mul") {
    Ints shape(is_transposed ? rank - 1 : rank, 1);
    shape[0] = -1;
    operands[1] = e.Op(op, {operands[1], e.Reshape(constant, shape)});
  } else if (!has_bias) {
    if (constant.type().shape->Product() != (*layer.result().type().shape)[1]) {
      return {};
    }
    operands.push_back(e.Flatten(constant));
  }
  return e.Like(layer, operands);
}

void FoldArithmetic(const Edit& e, const Needs& needs) {
  const std::string_view op = e.facts.module().op(e.node.id());
  const auto [x, constant] = e.Parted(e.node);
  if (!x || !e.GivesReals() || needs.CountReads(x.id()) > 1) return;
  const NodeRef before = x.producer();
  const ValueRef first = before.operand(0);
  const std::string_view kind = before.kind();
  if (kind == "onnx::Conv" || kind == "onnx::ConvTranspose") {
    e.Becomes(FoldIntoConv(e, op, before, constant));
  } else if (kind == "onnx::MatMul") {
    const ValueRef weights = before.operand(1);
    if (op != "Mul" || weights.rank() != 2 || !e.IsFixed(weights) ||
        !IsAlong(constant, x, 1)) {
      return;
    }
    e.Becomes(
        e.Like(before, {first, e.Op(op, {weights, e.Flatten(constant)})}));
  } else if (kind == "onnx::Add" || kind == "onnx::Mul") {
    const auto [y, earlier] = e.Parted(before);
    if (y && kind == e.node.kind()) {
      e.Becomes(e.Op(op, {y, e.Op(op, {earlier, constant})}));
    } else if (y && op == "Mul") {
      e.Becomes(e.Op("Add",
                     {e.Op(op, {y, constant}), e.Op(op, {earlier, constant})}));
    }
  } else if (before.Has(OperatorTrait::kReshapes) && IsAlong(constant, x, 1) &&
             first.rank() > 0 &&
             (e.facts.CountOf(constant.id()) == 1 ||
              first.type().shape->FromEnd(1) == x.type().shape->FromEnd(1))) {
    std::vector<ValueRef> operands = before.operands();
    operands[0] = e.Op(op, {first, e.Flatten(constant)});
    e.Becomes(e.Like(before, operands));
  }
}

// What spelling it out and folding the parts would give, in a tenth of the
// nodes.
void FoldBatchNorm(const Edit& e) {
  const NodeRef conv = e.In(0).sole_producer("onnx::Conv");
  const ValueRef weights = conv.operand(1);
  const auto gain = e.In(1).constant<float>();
  const auto shift = e.In(2).constant<float>();
  const auto mean = e.In(3).constant<float>();
  const auto variance = e.In(4).constant<float>();
  auto bias = conv.operand(2) ? conv.operand(2).constant<float>() : gain;
  if (weights.rank() < 3 || weights.type().element != ElementType::kFloat32 ||
      !gain || !shift || !mean || !variance || !bias ||
      e.node.Int("training_mode") == 1 || e.node.result(1)) {
    return;
  }
  for (const auto* each :
       {&*gain, &*shift, &*mean, &*variance, &std::as_const(*bias)}) {
    if (SymbolicShape(each->shape) != weights.type().shape->Part(0, 1)) return;
  }
  DenseArray<float> factors = *gain;
  factors.shape.resize(*weights.rank(), 1);
  const double epsilon = e.node.Real("epsilon").value_or(0);
  for (size_t i = 0; i < factors.elements.size(); ++i) {
    const double factor =
        gain->elements[i] / std::sqrt(variance->elements[i] + epsilon);
    const double centre =
        (conv.operand(2) ? double{bias->elements[i]} : 0) - mean->elements[i];
    factors.elements[i] = static_cast<float>(factor);
    bias->elements[i] =
        static_cast<float>(centre * factor + shift->elements[i]);
  }
  e.Becomes(e.Like(
      conv, {conv.operand(0),
             e.Op("Mul", {weights, e.rewriter.AddConstant("gain", factors)}),
             e.rewriter.AddConstant("bias", *bias)}));
}

void FoldPadding(const Edit& e) {
  const NodeRef pad = e.In(0).producer("onnx::Pad");
  if (!pad || pad.operand(3) || pad.Text("mode") != "constant") return;
  const Ints added = e.facts.ListOf(pad.id(), "pads").value_or(Ints());
  const size_t rank = added.size() / 2;
  if (rank < 3 || e.node.Text("auto_pad") != "NOTSET" || e.node.result(1) ||
      e.node.Int("ceil_mode") == 1) {
    return;
  }
  Ints pads = e.node.Ints("pads", 2 * (rank - 2)).value_or(Ints());
  const Ints kernel = e.node.Ints("kernel_shape").value_or(Ints());
  const Ints ones(rank - 2, 1);
  const bool is_mean = e.node.kind() == "onnx::AveragePool";
  const bool is_pool = e.node.kind() != "onnx::Conv";
  const double fill = is_pool && !is_mean ? -HUGE_VAL : 0;
  if (pads.size() != 2 * (rank - 2) || (is_pool && kernel.size() != rank - 2) ||
      !(pad.operand(2) ? e.facts.IsAll(pad.operand(2).id(), fill)
                       : pad.Real("value").value_or(0) == fill) ||
      (is_mean && e.node.Int("count_include_pad") != 1 &&
       pads != Ints(pads.size()))) {
    return;
  }
  for (size_t i = 0; i < 2 * rank; ++i) {
    const size_t axis = i % rank;
    if (added[i] < 0 || added[i] > dialects::kMaxSize ||
        (axis < 2 && added[i] != 0)) {
      return;
    }
    if (axis < 2) continue;
    const int64_t sum = pads[i / rank * (rank - 2) + axis - 2] += added[i];
    if (is_pool &&
        (sum >= kernel[axis - 2] ||
         e.node.Ints("dilations", rank - 2).value_or(ones) != ones)) {
      return;
    }
  }
  std::vector<ValueRef> operands = e.node.operands();
  operands[0] = pad.operand(0);
  e.rewriter.SetOperands(operands);
  e.rewriter.SetAttribute("pads", pads);
  if (is_mean) e.rewriter.SetAttribute("count_include_pad", int64_t{1});
}

// A value as `op` on another, and on a constant that goes along one axis.
struct Gain {
  std::string_view op;
  ValueRef source;
  ValueRef constant;
};

// It looks past a few moves. `place` counts the axis from the end.
Gain GainOf(const Edit& e, ValueRef x, size_t place, int moves_left) {
  const NodeRef node = x.producer();
  if (node.kind() == "onnx::Add" || node.kind() == "onnx::Mul") {
    const auto [source, constant] = e.Parted(node);
    if (!source || !IsAlong(constant, source, place) ||
        e.facts.CountOf(constant.id()) == 1) {
      return {};
    }
    return {e.facts.module().op(node.id()), source, e.Flatten(constant)};
  }
  const SymbolicShape from =
      node.operand(0).type().shape.value_or(SymbolicShape());
  const SymbolicShape to = x.type().shape.value_or(SymbolicShape());
  size_t old_place = 0;
  if (node.kind() == "onnx::Transpose") {
    const Ints order = e.facts.AxesOf(node.id()).value_or(Ints());
    if (order.size() >= place) {
      old_place = order.size() - order[order.size() - place];
    }
  }
  for (size_t i = 1; i <= from.size() && node.Has(OperatorTrait::kReshapes);
       ++i) {
    if (from.FromEnd(i) == to.FromEnd(place) &&
        from.Part(from.size() - i).Product() ==
            to.Part(to.size() - place).Product()) {
      old_place = i;
    }
  }
  Gain gain = old_place > 0 && moves_left > 0
                  ? GainOf(e, node.operand(0), old_place, moves_left - 1)
                  : Gain();
  if (!gain.source) return {};
  std::vector<ValueRef> operands = node.operands();
  operands[0] = gain.source;
  return {gain.op, e.Like(node, operands), gain.constant};
}

void FoldGain(const Edit& e) {
  constexpr int kMaxMoves = 4;
  const ValueRef weights = e.In(1);
  if (weights.rank() != 2 || !e.IsFixed(weights) || !e.GivesReals()) return;
  const auto [op, x, constant] = GainOf(e, e.In(0), 1, kMaxMoves);
  if (op == "Mul") {
    e.Becomes(
        e.Op("MatMul", {x, e.Op(op, {weights, e.Reshape(constant, {-1, 1})})}));
  } else if (op == "Add") {
    e.Becomes(e.Op(op, {e.Op("MatMul", {x, weights}),
                        e.Op("MatMul", {constant, weights})}));
  }
}

}  // namespace

void AddBatchNormFolding(Rules& rules) {
  rules.Add("onnx::BatchNormalization", FoldBatchNorm);
}

void AddGainFolding(Rules& rules) { rules.Add("onnx::MatMul", FoldGain); }

void AddNormFolding(Rules& rules) {
  const auto needs = std::make_shared<Needs>(rules.facts);
  for (const std::string_view kind : {"onnx::Add", "onnx::Mul"}) {
    rules.Add(kind, [needs](const Edit& e) { FoldArithmetic(e, *needs); });
  }
  for (const std::string_view kind :
       {"onnx::Conv", "onnx::AveragePool", "onnx::MaxPool"}) {
    rules.Add(kind, FoldPadding);
  }
}

}  // namespace namekeep::normal
