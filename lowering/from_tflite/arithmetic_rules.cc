// Operators on each element.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/lowering/from_tflite/tfl_rules.h"
#include "namekeep/lowering/nodes/elements.h"

namespace namekeep::lowering {
namespace {

constexpr double kPi = 3.14159265358979323846;

// The wrapper does all the work.
Results Rescale(TflOperator& op) { return op.In(0); }

Results Cast(TflOperator& op) {
  return op.In(0).Cast(op.ResultElement(0, ElementType::kUnknown));
}

template <int kLeast, int kMost>
Results Clamp(TflOperator& op) {
  return op.In(0).Clamp(kLeast, kMost);
}

Results Negate(TflOperator& op) { return op.Make("Neg", op.AllIn()); }

Results Rsqrt(TflOperator& op) {
  return op.In(0).Apply("Sqrt").Apply("Reciprocal");
}

Term Squared(const Term& x) { return x * x; }

Results Square(TflOperator& op) { return Squared(op.In(0)); }

Results SquaredDifference(TflOperator& op) {
  const Terms in = op.AllIn();
  return Squared(op.Make("Sub", in));
}

Results MaximumOrMinimum(TflOperator& op) {
  const bool is_max = op.name() == "MAXIMUM";
  const Terms in = op.AllIn();
  // onnxruntime's own compare only the low half of an int64.
  if (in.size() == 2 && IsWhole(in[0].element()) &&
      RangeOf(in[0].element()).second > INT32_MAX) {
    return in[0].With(is_max ? "Greater" : "Less", in[1]).Choose(in[0], in[1]);
  }
  return op.Make(is_max ? "Max" : "Min", in);
}

Results NotEqual(TflOperator& op) {
  return op.Make("Equal", op.AllIn()).Apply("Not");
}

Results AddN(TflOperator& op) {
  Term sum = op.In(0);
  for (size_t i = 1; i < op.operand_count(); ++i) sum = sum + op.In(i);
  return sum;
}

// In the form that onnxruntime fuses.
Results Gelu(TflOperator& op) {
  const Term x = op.In(0);
  if (op.Option("approximate") == 0) {
    return x * ((x / std::sqrt(2.0)).Apply("Erf") + 1) * 0.5;
  }
  const Term inner = (Squared(x) * 0.044715 + 1) * x * std::sqrt(2 / kPi);
  return x * (inner.Apply("Tanh") + 1) * 0.5;
}

// With the sign of the divisor.
Term Remainder(const Term& a, const Term& b) {
  if (IsWhole(a.element())) return a.With("Mod", b, {{"fmod", 0}});
  const Term rest = a.With("Mod", b, {{"fmod", 1}});
  const Term is_opposed = (rest * b.Apply("Sign")).With("Less", 0);
  return is_opposed.Choose(rest + b, rest);
}

Term FloorQuotient(const Term& a, const Term& b) {
  if (!IsWhole(a.element())) return (a / b).Apply("Floor");
  const Term quotient = a / b;
  const Term is_exact = (a - quotient * b).With("Equal", Remainder(a, b));
  return quotient - is_exact.Apply("Not").Cast(a.element());
}

Results FloorMod(TflOperator& op) { return Remainder(op.In(0), op.In(1)); }

Results FloorDiv(TflOperator& op) { return FloorQuotient(op.In(0), op.In(1)); }

Results RightShift(TflOperator& op) {
  const ElementType element = op.In(0).element();
  const Term bits = op.In(1)
                        .Cast(ElementType::kInt64)
                        .Clamp(0, std::max(ElementBits(element) - 1, 0));
  const Term divisor = bits.Like(2).With("Pow", bits);
  return FloorQuotient(op.In(0).Cast(ElementType::kInt64), divisor)
      .Cast(element);
}

Results Atan2(TflOperator& op) {
  const Term y = op.In(0);
  const Term x = op.In(1);
  const auto is_negative = [](const Term& z) {  // As is -0.
    return (z.Apply("Reciprocal") + z).With("Less", 0);
  };
  // onnxruntime has Atan only for float32.
  const Term slope = (y / x).Cast(ElementType::kFloat32);
  const Term angle =
      y.With("Equal", 0).Choose(y, slope.Apply("Atan").Cast(y.element()));
  const Term half_turn = is_negative(y).Cast(y.element()) * (-2 * kPi) + kPi;
  return angle + is_negative(x).Cast(y.element()) * half_turn;
}

Results FakeQuant(TflOperator& op) {
  const double least = op.Real("min", 0);
  const auto steps = static_cast<float>(
      std::ldexp(1.0, static_cast<int>(std::min<int64_t>(
                          op.PositiveOption("num_bits"), 32))) -
      1);
  const float scale = static_cast<float>(op.Real("max", 0) - least) / steps;
  if (!(scale > 0) || op.Option("narrow_range") != 0) {
    op.Fail("it must have a min under its max, and no narrow_range");
    return {};
  }
  const float zero =
      std::clamp(std::round(static_cast<float>(-least) / scale), 0.0F, steps);
  const Term level =
      (op.In(0).Clamp(-zero * scale, (steps - zero) * scale) + zero * scale) /
      scale;
  return (level + 0.5).Apply("Floor") * scale - zero * scale;
}

Results Bucketize(TflOperator& op) {
  const auto* bounds = std::get_if<std::vector<double>>(
      op.module().FindAttribute(op.node(), "boundaries"));
  const std::vector<double> numbers =
      bounds != nullptr ? *bounds : std::vector<double>();
  const Term x = op.In(0).element() == ElementType::kFloat64
                     ? op.In(0)
                     : op.In(0).Cast(ElementType::kFloat32);
  const Term limits =
      op.Constant(x.element(), {static_cast<int64_t>(numbers.size())}, numbers);
  return x.Unsqueeze({-1})
      .With("GreaterOrEqual", limits)
      .Cast(ElementType::kInt32)
      .Reduce("ReduceSum", {-1}, false);
}

// A vector of conditions chooses whole rows.
Results Select(TflOperator& op) {
  Term condition = op.Stored(0);
  const Terms in = op.AllIn();
  if (const size_t rank = op.Stored(1).rank();
      op.name() == "SELECT" && condition.rank() == 1) {
    condition = rank == 0 ? condition.Reshape({})
                          : condition.Unsqueeze(AxesFrom(1, rank - 1));
  }
  if (in.size() != 3) op.Fail("it must have 3 inputs");
  return op.ok() ? condition.Choose(in[1], in[2]) : condition;
}

constexpr TflRule kArithmeticRules[] = {
    {"ADD_N", AddN},
    {"ATAN2", Atan2},
    {"BUCKETIZE", Bucketize},
    {"CAST", Cast, Scaling::kNone},
    {"DENSIFY", Rescale, Scaling::kNone},
    {"DEQUANTIZE", Rescale},
    {"FAKE_QUANT", FakeQuant},
    {"FLOOR_DIV", FloorDiv, Scaling::kNone},
    {"FLOOR_MOD", FloorMod, Scaling::kNone},
    {"GELU", Gelu},
    {"MAXIMUM", MaximumOrMinimum, Scaling::kStored},
    {"MINIMUM", MaximumOrMinimum, Scaling::kStored},
    {"NEG", Negate, Scaling::kNone},
    {"NOT_EQUAL", NotEqual},
    {"QUANTIZE", Rescale},
    {"RELU6", Clamp<0, 6>},
    {"RELU_0_TO_1", Clamp<0, 1>},
    {"RELU_N1_TO_1", Clamp<-1, 1>},
    {"RIGHT_SHIFT", RightShift, Scaling::kNone},
    {"RSQRT", Rsqrt},
    {"SELECT", Select, Scaling::kNone},
    {"SELECT_V2", Select, Scaling::kNone},
    {"SQUARE", Square},
    {"SQUARED_DIFFERENCE", SquaredDifference},
};

}  // namespace

absl::Span<const TflRule> ArithmeticRules() { return kArithmeticRules; }

}  // namespace namekeep::lowering
