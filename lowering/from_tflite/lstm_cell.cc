#include "namekeep/lowering/from_tflite/lstm_cell.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "namekeep/lowering/nodes/elements.h"

namespace namekeep::lowering {
namespace {

// Counted from a cell's first operand. The first three and the biases have an
// entry for each gate, but that the cell gate has no peephole.
constexpr size_t kInputWeights = 0;
constexpr size_t kRecurrentWeights = 4;
constexpr size_t kPeepholes = 8;
constexpr size_t kBiases = 11;
constexpr size_t kProjection = 15;
constexpr size_t kProjectionBias = 16;
// Of the operator. A bidirectional one has none.
constexpr size_t kNormWeights = 20;
// Among the intermediates, after one for each gate.
constexpr size_t kHidden = 4;

constexpr double kGateStep = 1.0 / (1 << 12);
constexpr double kUnitStep = 1.0 / (1 << 15);
constexpr double kNormPrecision = 1 << 10;

}  // namespace

Term FoldedParameter(TflOperator& op, size_t index,
                     std::optional<double> scale) {
  const Term stored = op.Stored(index);
  const std::optional<Quantization> given = op.QuantizationOf(stored.id());
  if (!IsWhole(stored.element())) return op.In(index);
  if (!scale.has_value()) {
    if (!given.has_value() || given->scales.size() != 1 ||
        ElementBits(stored.element()) < 8) {
      return op.Weights(index);
    }
    scale = given->scales[0];
  }
  const Term signed_form = stored.element() == ElementType::kUint8
                               ? stored.Cast(ElementType::kInt8)
                               : stored;
  return signed_form.Cast(ElementType::kFloat32) * *scale;
}

LstmCell::LstmCell(TflOperator& op, size_t first, size_t state)
    : op_(op),
      first_(first),
      state_(state),
      is_integer_(IsWhole(op.Stored(0).element())),
      is_normalized_(op.operand_count() == kNormWeights + 4 &&
                     op.HasOperand(kNormWeights + kForget)),
      is_diagonal_(op.Stored(first + kRecurrentWeights + kForget).rank() == 1),
      gates_({kForget, kCell, kOutput}) {
  if (op.HasOperand(first + kInputWeights)) {
    gates_.insert(gates_.begin(), kInput);
  }
  if (is_integer_ && (op.Stored(0).element() != ElementType::kInt8 ||
                      op.Stored(state + 1).element() != ElementType::kInt16)) {
    op.Fail("on integers, its input must be int8 and its cell state int16");
  }
  const auto keep = [&](size_t index,
                        std::optional<double> scale = std::nullopt) {
    if (op.HasOperand(index)) {
      parameters_.emplace(
          index,
          FoldedParameter(op, index, is_integer_ ? scale : std::nullopt));
    }
  };
  const auto scale_of = [&](size_t index) {
    return is_integer_ ? GridOf(op.Operand(index)).scale : 1;
  };
  for (const Gate gate : gates_) {
    op.Operand(first + kBiases + gate);
    keep(first + kBiases + gate,
         is_normalized_ ? scale_of(kNormWeights + gate) / kNormPrecision
                        : scale_of(0) * scale_of(first + kInputWeights + gate));
    if (gate != kCell) keep(first + kPeepholes + std::min<size_t>(gate, 2));
    if (is_normalized_ && op.Operand(kNormWeights + gate).valid()) {
      keep(kNormWeights + gate);
    }
  }
  parameters_.emplace(first + kRecurrentWeights,
                      JoinedWeights(first + kRecurrentWeights));
  if (!op.HasOperand(first + kProjection)) return;
  parameters_.emplace(
      first + kProjection,
      FoldedParameter(op, first + kProjection).Transpose({1, 0}));
  keep(first + kProjectionBias,
       scale_of(first + kProjection) * IntermediateGrid(kHidden).scale);
}

LstmCell::Grid LstmCell::GridOf(ValueId value) {
  if (!is_integer_) return {};
  const std::optional<Quantization> given = op_.QuantizationOf(value);
  if (!given.has_value() || given->scales.size() != 1 ||
      !(given->scales[0] > 0)) {
    op_.Fail(op_.Describe(value), " must be integers with one scale");
    return {};
  }
  return {given->scales[0], static_cast<double>(given->zero_points[0]),
          op_.module().type_info(op_.module().type(value)).element};
}

LstmCell::Grid LstmCell::IntermediateGrid(size_t index) {
  if (!is_integer_ || (index < kHidden && !is_normalized_)) return {kGateStep};
  const auto* uses = std::get_if<std::vector<UseId>>(
      op_.module().FindAttribute(op_.node(), "intermediates"));
  if (uses != nullptr && uses->size() == kHidden + 1) {
    return GridOf(op_.module().value((*uses)[index]));
  }
  op_.Fail("on integers, it must have 5 intermediates");
  return {};
}

Term LstmCell::Snapped(const Term& x, const Grid& grid) const {
  if (!is_integer_) return x;
  const auto [least, most] = RangeOf(grid.element);
  return (x / grid.scale)
             .Apply("Round")
             .Clamp(least - grid.zero_point, most - grid.zero_point) *
         grid.scale;
}

Term LstmCell::JoinedWeights(size_t first) {
  Terms parts;
  for (const Gate gate : gates_) {
    parts.push_back(FoldedParameter(op_, first + gate));
  }
  const Term joined = op_.Concat(parts, 0);
  return joined.rank() == 1 ? joined : joined.Transpose({1, 0});
}

Terms LstmCell::PartedByGate(const Term& x) const {
  const Size cells = op_.Stored(first_ + kInputWeights + kForget).size(0);
  Terms parts = x.Split(1, Sizes::Repeated(gates_.size(), cells));
  if (gates_[0] != kInput) parts.insert(parts.begin(), parts[0]);
  return parts;
}

Term LstmCell::Project(const Term& x) {
  const Term product = x.With("MatMul", JoinedWeights(first_ + kInputWeights));
  if (is_normalized_ || !op_.ok()) return product;
  Terms biases;
  for (const Gate gate : gates_) {
    biases.push_back(parameters_.at(first_ + kBiases + gate));
  }
  return product + op_.Concat(biases, 0);
}

Term LstmCell::Normalized(const Term& x, Gate gate) {
  const auto mean = [](const Term& of) { return of.Reduce("Mean", {1}, true); };
  const Term weights = parameters_.at(kNormWeights + gate);
  const Term bias = parameters_.at(first_ + kBiases + gate);
  if (!is_integer_) {
    const Term centred = x - mean(x);
    return centred / (mean(centred * centred) + 1e-8).Apply("Sqrt") * weights +
           bias;
  }
  // The kernel divides by the count in fixed point, and has a floor for the
  // variance. Doubles hold its sums.
  const auto count =
      static_cast<double>(std::max<int64_t>(x.size(1).number(), 1));
  const double unit = kNormPrecision * kNormPrecision;
  const double weight_scale = GridOf(op_.Operand(kNormWeights + gate)).scale;
  const Term levels = (x / IntermediateGrid(gate).scale)
                          .Apply("Round")
                          .Cast(ElementType::kFloat64);
  const Term centre = (mean(levels) * kNormPrecision)
                          .Cast(ElementType::kInt64)
                          .Cast(ElementType::kFloat64) /
                      kNormPrecision;
  Term variance =
      (mean(levels * levels) * (count * std::floor(unit / count) / unit) -
       centre * centre)
          .Apply("Floor");
  variance = variance.With("Less", 1).Choose(
      variance.Like(std::max(1.0, std::floor(10000 * weight_scale))), variance);
  const Term normal = Snapped(
      ((levels - centre) / variance.Apply("Sqrt")).Cast(ElementType::kFloat32),
      {1 / kNormPrecision, 0, ElementType::kInt32});
  return Snapped(
      Snapped(normal * weights + bias, {weight_scale, 0, ElementType::kInt32}),
      {kGateStep});
}

Term LstmCell::Gated(Gate gate, const Term& from_input, const Term& from_output,
                     const Term& cell) {
  const Grid grid = IntermediateGrid(gate);
  Term sum = Snapped(Snapped(from_input, grid) + from_output, grid);
  if (const auto peephole =
          parameters_.find(first_ + kPeepholes + std::min<size_t>(gate, 2));
      gate != kCell && peephole != parameters_.end()) {
    sum = Snapped(sum + cell * peephole->second, grid);
  }
  if (is_normalized_) sum = Normalized(sum, gate);
  return Snapped(gate != kCell ? sum.Apply("Sigmoid")
                 : is_integer_ ? sum.Apply("Tanh")
                               : op_.Activated(sum),
                 {kUnitStep});
}

Term LstmCell::Output(Term hidden) {
  Grid inner = IntermediateGrid(kHidden);
  const Grid outer = GridOf(op_.Operand(state_));
  const auto projection = parameters_.find(first_ + kProjection);
  // Before a projection, the kernel saturates as if it had the other sign.
  if (projection != parameters_.end()) inner.zero_point = -inner.zero_point;
  hidden = Snapped(hidden, inner);
  if (projection == parameters_.end()) {
    // The integers are copied.
    return is_integer_ ? (hidden / inner.scale +
                          (inner.zero_point - outer.zero_point)) *
                             outer.scale
                       : hidden;
  }
  Term output = hidden.With("MatMul", projection->second);
  if (const auto bias = parameters_.find(first_ + kProjectionBias);
      bias != parameters_.end()) {
    output = output + bias->second;
  }
  output = Snapped(output, outer);
  double clip = op_.Real("proj_clip", 0) / outer.scale;
  if (is_integer_) {
    clip = std::min(std::trunc(clip), RangeOf(outer.element).second);
  }
  if (!(clip > 0)) return output;
  return output.Clamp((-clip - outer.zero_point) * outer.scale,
                      (clip - outer.zero_point) * outer.scale);
}

Terms LstmCell::Step(const Term& projected, const Terms& state) {
  if (!op_.ok()) return state;
  const Term weights = parameters_.at(first_ + kRecurrentWeights);
  const Terms from_input = PartedByGate(projected);
  const Terms from_output = PartedByGate(
      is_diagonal_ ? op_.Concat(Terms(gates_.size(), state[0]), 1) * weights
                   : state[0].With("MatMul", weights));
  Term cell = state[1];
  const auto gated = [&](Gate gate) {
    return Gated(gate, from_input[gate], from_output[gate], cell);
  };
  const Grid grid = {GridOf(op_.Operand(state_ + 1)).scale};
  const Term forget = gated(kForget);
  const Term input =
      gates_[0] == kInput
          ? gated(kInput)
          : forget.Like(is_integer_ ? 1 - kUnitStep : 1) - forget;
  const Term kept = Snapped(forget * cell, grid);
  cell = Snapped(kept + Snapped(input * gated(kCell), grid), grid);
  double clip = op_.Real("cell_clip", 0) / grid.scale;
  if (is_integer_) {
    clip = std::min(std::trunc(clip), RangeOf(grid.element).second);
  }
  if (clip > 0) cell = cell.Clamp(-clip * grid.scale, clip * grid.scale);
  const Term squashed = is_integer_ ? Snapped(cell.Apply("Tanh"), {kUnitStep})
                                    : op_.Activated(cell);
  return {Output(gated(kOutput) * squashed), cell};
}

}  // namespace namekeep::lowering
