// Spells ONNX's own operators in fewer and simpler ones.

#include <cmath>
#include <numeric>

#include "absl/algorithm/container.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/passes/normal/rules.h"

namespace namekeep::normal {
namespace {

Ints AxesFrom(int64_t first, int64_t end) {
  Ints axes(std::max<int64_t>(end - first, 0));
  std::iota(axes.begin(), axes.end(), first);
  return axes;
}

void SpellGemm(const Edit& e) {
  const auto matrix = [&](size_t index, std::string_view flag) {
    return e.node.Int(flag) == 1 ? e.Transpose(e.In(index), {1, 0})
                                 : e.In(index);
  };
  const auto scaled = [&](ValueRef value, std::string_view name) {
    const double factor = e.node.Real(name).value_or(1);
    return factor == 1 ? value : e.Op("Mul", {value, e.Number(factor, value)});
  };
  const ValueRef product = scaled(
      e.Op("MatMul", {matrix(0, "transA"), matrix(1, "transB")}), "alpha");
  e.Becomes(e.In(2) && e.node.Real("beta") != 0
                ? e.Op("Add", {product, scaled(e.In(2), "beta")})
                : product);
}

void SpellBatchNorm(const Edit& e) {
  const ValueRef x = e.In(0);
  if (x.rank().value_or(0) < 2 || e.node.Int("training_mode") == 1 ||
      e.node.result(1) || e.In(1).rank() != 1 || !e.In(4) ||
      (x.type().element == ElementType::kFloat16 && !e.drops_ranges)) {
    return;
  }
  const auto parameter = [&](size_t index) {
    return e.Cast(e.In(index), x.type().element);
  };
  const ValueRef epsilon = e.Number(e.node.Real("epsilon").value_or(0), x);
  const ValueRef factor = e.Op(
      "Div",
      {parameter(1), e.Op("Sqrt", {e.Op("Add", {parameter(4), epsilon})})});
  const ValueRef summand =
      e.Op("Sub", {parameter(2), e.Op("Mul", {parameter(3), factor})});
  Ints shape(*x.rank() - 1, 1);
  shape[0] = -1;
  const ValueRef channels = e.List("shape", shape);
  e.Becomes(e.Op("Add", {e.Op("Mul", {x, e.Op("Reshape", {factor, channels})}),
                         e.Op("Reshape", {summand, channels})}));
}

// The statistics are of float32, as the operators have them.
template <bool kCentres>
void SpellLayerNorm(const Edit& e) {
  const int64_t axis = e.node.Int("axis").value_or(-1);
  if (axis < -static_cast<int64_t>(dialects::kMaxRank) ||
      (axis >= 0 && !e.In(0).rank().has_value())) {
    return;
  }
  const Ints axes = axis < 0
                        ? AxesFrom(axis, 0)
                        : AxesFrom(axis, static_cast<int64_t>(*e.In(0).rank()));
  const ElementType element = e.node.result().type().element;
  if (axes.empty()) return;
  ValueRef x =
      e.Cast(e.In(0), element == ElementType::kFloat64 ? element
                                                       : ElementType::kFloat32);
  if (kCentres) x = e.Op("Sub", {x, e.Along("ReduceMean", x, axes)});
  const ValueRef square = e.Along("ReduceMean", e.Op("Mul", {x, x}), axes);
  const ValueRef epsilon = e.Number(e.node.Real("epsilon").value_or(0), x);
  x = e.Op("Div", {x, e.Op("Sqrt", {e.Op("Add", {square, epsilon})})});
  x = e.Op("Mul", {e.Cast(x, element), e.In(1)});
  e.Becomes(e.In(2) ? e.Op("Add", {x, e.In(2)}) : x);
}

void SpellGelu(const Edit& e) {
  const ValueRef x = e.In(0);
  const auto with = [&](std::string_view op, ValueRef value, double number) {
    return e.Op(op, {value, e.Number(number, x)});
  };
  ValueRef gate;
  if (e.node.Text("approximate") == "tanh") {
    const ValueRef cubic =
        with("Add", with("Mul", e.Op("Mul", {x, x}), 0.044715), 1);
    gate =
        e.Op("Tanh", {with("Mul", e.Op("Mul", {cubic, x}), std::sqrt(M_2_PI))});
  } else {
    gate = e.Op("Erf", {with("Mul", x, M_SQRT1_2)});
  }
  e.Becomes(with("Mul", e.Op("Mul", {x, with("Add", gate, 1)}), 0.5));
}

void SpellHardSwish(const Edit& e) {
  const ValueRef gate =
      e.Op("HardSigmoid", {e.In(0)}, {{"alpha", double{1.0F / 6}}});
  e.Becomes(e.Op("Mul", {e.In(0), gate}));
}

void SpellHardSigmoid(const Edit& e) {
  const ValueRef x = e.In(0);
  const ValueRef sloped =
      e.Op("Mul", {x, e.Number(e.node.Real("alpha").value_or(0), x)});
  e.Becomes(e.Clip(
      e.Op("Add", {sloped, e.Number(e.node.Real("beta").value_or(0), x)}), 0,
      1));
}

void SpellGlobalPool(const Edit& e) {
  const auto rank = static_cast<int64_t>(e.In(0).rank().value_or(0));
  if (rank < 3) return;
  e.Becomes(e.Along(
      e.node.kind() == "onnx::GlobalMaxPool" ? "ReduceMax" : "ReduceMean",
      e.In(0), AxesFrom(2, rank)));
}

ValueRef Slice(const Edit& e, int64_t start, int64_t end, const Ints& axis) {
  constexpr int64_t kFirstOpsetWithOperands = 10;
  if (e.opset() < kFirstOpsetWithOperands) {
    return e.Op("Slice", {e.In(0)},
                {{"starts", Ints{start}}, {"ends", Ints{end}}, {"axes", axis}});
  }
  return e.Op("Slice", {e.In(0), e.List("starts", {start}),
                        e.List("ends", {end}), e.List("axes", axis)});
}

void SpellSplit(const Edit& e) {
  const std::optional<Ints> axis = e.facts.AxesOf(e.node.id());
  std::vector<ValueRef> parts;
  int64_t start = 0;
  for (size_t i = 0; i < e.facts.module().results(e.node.id()).size(); ++i) {
    const std::optional<SymbolicShape>& shape = e.node.result(i).type().shape;
    if (!axis.has_value() || !shape.has_value()) return;
    const std::optional<int64_t> size = (*shape)[axis->front()].number();
    if (!size.has_value()) return;
    parts.push_back(Slice(e, start, start + *size, *axis));
    start += *size;
  }
  e.rewriter.Replace(parts);
}

// Those that pick from shapes are left, since there are many and all alike.
void SpellGatherOfOne(const Edit& e) {
  if ((!e.GivesReals() && e.In(0).rank() < 2) || e.In(1).rank() != 0) return;
  const std::optional<Ints> axis = e.facts.AxesOf(e.node.id());
  const std::optional<Ints> index = e.facts.ListOf(e.node.id(), "indices");
  if (!axis.has_value() || !index.has_value() || index->at(0) == INT64_MAX) {
    return;
  }
  const int64_t start = index->front();
  e.Becomes(e.Along("Squeeze",
                    Slice(e, start, start == -1 ? INT64_MAX : start + 1, *axis),
                    *axis));
}

void SpellSubtraction(const Edit& e) {
  if (!e.GivesReals() || !e.IsFixed(e.In(1)) || e.IsFixed(e.In(0))) return;
  e.Becomes(e.Op("Add", {e.In(0), e.Op("Neg", {e.In(1)})}));
}

bool IsOnly(const Edit& e, size_t slot, double number) {
  return e.facts.CountOf(e.In(slot).id()) == 1 &&
         e.In(slot).rank() <= e.In(1 - slot).rank().value_or(0) &&
         e.facts.IsAll(e.In(slot).id(), number);
}

void SpellDivision(const Edit& e) {
  if (!e.GivesReals() || e.IsFixed(e.In(0)) == e.IsFixed(e.In(1))) return;
  if (e.MayReorder(e.In(0), e.In(1))) {
    e.Becomes(e.Op("Mul", {e.In(0), e.Op("Reciprocal", {e.In(1)})}));
  } else if (IsOnly(e, 0, 1)) {
    e.Becomes(e.Op("Reciprocal", {e.In(1)}));
  }
}

void SpellProduct(const Edit& e) {
  for (const size_t slot : {1, 0}) {
    const ValueRef divisor = e.In(slot).producer("onnx::Reciprocal").operand(0);
    if (divisor && e.facts.NatureOf(divisor.id()) == Nature::kVarying &&
        !e.IsFixed(e.In(1 - slot))) {
      return e.Becomes(e.Op("Div", {e.In(1 - slot), divisor}));
    }
  }
}

// A constant with more axes than the other operand hides what it goes along.
void SpellWideConstant(const Edit& e) {
  const auto [x, constant] = e.Parted(e.node);
  if (x.rank().value_or(0) == 0 || constant.rank() <= x.rank() ||
      constant.type().shape->WithoutLast(1).Product() != 1) {
    return;
  }
  const auto added = static_cast<int64_t>(*constant.rank() - *x.rank());
  e.Becomes(e.Along("Unsqueeze", e.Like(e.node, {x, e.Flatten(constant)}),
                    AxesFrom(0, added)));
}

// TensorFlow writes a norm as x * k + (bias - mean * k), where k is r * gain.
void SpellExpandedNorm(const Edit& e) {
  const NodeRef shift = e.In(1).producer("onnx::Sub");
  const NodeRef scaled = shift ? e.In(0).producer("onnx::Mul") : NodeRef();
  const NodeRef centre = shift.operand(1).producer("onnx::Mul");
  const ValueRef k = scaled.operand(1);
  const auto [r, gain] = e.Parted(k.producer("onnx::Mul"));
  if (!r || centre.operand(1) != k || !e.GivesReals()) return;
  const ValueRef centred = e.Op("Sub", {scaled.operand(0), centre.operand(0)});
  e.Becomes(e.Op("Add", {e.Op("Mul", {e.Op("Mul", {centred, r}), gain}),
                         shift.operand(0)}));
}

void SpellPower(const Edit& e) {
  if (IsOnly(e, 1, 2)) {
    e.Becomes(e.Op("Mul", {e.In(0), e.In(0)}));
  }
}

void SpellSum(const Edit& e) {
  if (e.node.operand_count() == 2) e.Becomes(e.Op("Add", e.node.operands()));
}

void SpellCastLike(const Edit& e) {
  if (e.facts.module().attributes(e.node.id()).empty()) {
    e.Becomes(e.Cast(e.In(0), e.In(1).type().element));
  }
}

constexpr std::pair<std::string_view, void (*)(const Edit&)> kSpellings[] = {
    {"onnx::Add", SpellExpandedNorm},
    {"onnx::Add", SpellWideConstant},
    {"onnx::BatchNormalization", SpellBatchNorm},
    {"onnx::CastLike", SpellCastLike},
    {"onnx::Div", SpellDivision},
    {"onnx::Gather", SpellGatherOfOne},
    {"onnx::Gelu", SpellGelu},
    {"onnx::Gemm", SpellGemm},
    {"onnx::GlobalAveragePool", SpellGlobalPool},
    {"onnx::GlobalMaxPool", SpellGlobalPool},
    {"onnx::HardSigmoid", SpellHardSigmoid},
    {"onnx::HardSwish", SpellHardSwish},
    {"onnx::LayerNormalization", SpellLayerNorm<true>},
    {"onnx::Mul", SpellProduct},
    {"onnx::Mul", SpellWideConstant},
    {"onnx::Pow", SpellPower},
    {"onnx::RMSNormalization", SpellLayerNorm<false>},
    {"onnx::SimplifiedLayerNormalization", SpellLayerNorm<false>},
    {"onnx::Split", SpellSplit},
    {"onnx::Sub", SpellSubtraction},
    {"onnx::Sum", SpellSum}};

}  // namespace

void AddSpelling(Rules& rules) {
  for (const auto& [kind, spell] : kSpellings) {
    rules.Add(kind, spell);
  }
}

}  // namespace namekeep::normal
