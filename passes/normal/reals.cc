// The elements of values that follow from weights alone.

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "namekeep/dialects/core/node_reader.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/passes/normal/facts.h"

namespace namekeep::normal {
namespace {

using Real = RealValues::Real;

struct Arithmetic {
  std::string_view kind;
  double (*apply)(double, double);
};

constexpr Arithmetic kArithmetic[] = {
    {"onnx::Add", [](double a, double b) { return a + b; }},
    {"onnx::Sub", [](double a, double b) { return a - b; }},
    {"onnx::Mul", [](double a, double b) { return a * b; }},
    {"onnx::Div", [](double a, double b) { return a / b; }},
    {"onnx::Pow", [](double a, double b) { return std::pow(a, b); }},
    {"onnx::Neg", [](double a, double /*b*/) { return -a; }},
    {"onnx::Exp", [](double a, double /*b*/) { return std::exp(a); }},
    {"onnx::Sqrt", [](double a, double /*b*/) { return std::sqrt(a); }},
    {"onnx::Reciprocal", [](double a, double /*b*/) { return 1 / a; }}};

size_t CountIn(const Ints& shape) {
  return absl::c_accumulate(shape, size_t{1}, std::multiplies<>());
}

Ints StridesOf(const Ints& shape) {
  Ints strides(shape.size(), 1);
  for (size_t i = shape.size(); i > 1; --i) {
    strides[i - 2] = strides[i - 1] * shape[i - 1];
  }
  return strides;
}

// A step along an axis of `shape` is `strides` in `reals`, but only one in each
// of `repeats`.
RealValues Strided(RealValues reals, const Ints& shape, Ints strides,
                   Ints repeats) {
  return {shape, CountIn(shape),
          [at = std::move(reals.at), shape, strides = std::move(strides),
           repeats = std::move(repeats)](size_t index) {
            size_t source = 0;
            for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
              source += index % shape[axis] / repeats[axis] * strides[axis];
            }
            return at(source);
          }};
}

// Along `axis`, each element may stand for a block.
std::optional<RealValues> Broadcast(std::optional<RealValues> reals,
                                    const Ints& shape, size_t axis = 0,
                                    int64_t block_size = 1) {
  if (!reals.has_value() || reals->shape == shape) return reals;
  if (reals->size == 1) {
    return RealValues{shape, CountIn(shape),
                      [real = reals->at(0)](size_t) { return real; }};
  }
  Ints own = reals->shape;
  if (own.size() > shape.size() || block_size < 1) return std::nullopt;
  own.insert(own.begin(), shape.size() - own.size(), 1);
  Ints strides = StridesOf(own);
  Ints repeats(shape.size(), 1);
  repeats[axis] = block_size;
  for (size_t i = 0; i < own.size(); ++i) {
    if (own[i] == 1) {
      strides[i] = 0;
    } else if (own[i] != (shape[i] - 1) / repeats[i] + 1) {
      return std::nullopt;
    }
  }
  return Strided(*std::move(reals), shape, std::move(strides),
                 std::move(repeats));
}

RealValues Filled(const Ints& shape, double number) {
  return {shape, CountIn(shape), [number](size_t) { return Real{number}; }};
}

RealValues Combined(RealValues a, RealValues b,
                    double (*apply)(double, double)) {
  a.at = [left = std::move(a.at), right = std::move(b.at), apply](size_t i) {
    const Real x = left(i);
    const Real y = right(i);
    const double value = apply(x.value, y.value);
    // Where a step leaves the function's domain, it bounds nothing.
    return Real{
        value,
        std::fmax(std::abs(apply(x.value + x.step, y.value) - value), 0) +
            std::fmax(std::abs(apply(x.value, y.value + y.step) - value), 0)};
  };
  return a;
}

// Each element is kept, since the row may be a product too.
RealValues Product(RealValues row, RealValues matrix) {
  const size_t columns = matrix.size / row.size;
  const auto known = std::make_shared<absl::flat_hash_map<size_t, Real>>();
  return {{static_cast<int64_t>(columns)},
          columns,
          [row = std::move(row), at = std::move(matrix.at), columns,
           known](size_t column) {
            const auto [entry, is_new] = known->try_emplace(column);
            Real& sum = entry->second;
            for (size_t i = 0; is_new && i < row.size; ++i) {
              const Real x = row.at(i);
              const Real y = at(i * columns + column);
              sum.value += x.value * y.value;
              sum.step +=
                  std::abs(x.value) * y.step + std::abs(y.value) * x.step;
            }
            return sum;
          }};
}

}  // namespace

double PrecisionOf(ElementType element) {
  if (element == ElementType::kBfloat16) return 1.0 / (1 << 7);
  if (element == ElementType::kFloat16) return 1.0 / (1 << 10);
  // More than its last bit, since two exporters fold the same constants.
  return element == ElementType::kFloat32 || element == ElementType::kFloat64
             ? 1.0 / (1 << 19)
             : 0;
}

RealValues Rounded(RealValues reals, ElementType element) {
  // Converters to float16 keep numbers between these.
  constexpr double kLeastHalf = 1e-7;
  constexpr double kGreatestHalf = 1e4;
  reals.at = [at = std::move(reals.at), precision = PrecisionOf(element),
              is_half = element == ElementType::kFloat16](size_t index) {
    Real real = at(index);
    if (std::isfinite(real.value)) {
      real.step +=
          precision * std::abs(real.value) + (is_half ? kLeastHalf : 0);
    }
    if (is_half && std::abs(real.value) >= kGreatestHalf) real.step = HUGE_VAL;
    return real;
  };
  return reals;
}

RealValues Transposed(RealValues reals, const Ints& order) {
  const Ints own = StridesOf(reals.shape);
  Ints shape;
  Ints strides;
  for (const int64_t axis : order) {
    shape.push_back(reals.shape[axis]);
    strides.push_back(own[axis]);
  }
  return Strided(std::move(reals), shape, std::move(strides),
                 Ints(order.size(), 1));
}

std::optional<double> Distance(const RealValues& a, const RealValues& b) {
  // Each element of a folded bias may cost a column of its layer's weights.
  const size_t most_samples = a.shape.size() <= 1 ? 64 : 1024;
  // Where converters have folded a sum, its error follows the summands, and
  // those are about as large as the other elements.
  constexpr double kShareOfMean = 2e-5;
  constexpr double kGreatestWeight = 1e4;
  constexpr size_t kFewSamples = 32;
  const size_t size = std::max(a.size, b.size);
  if (a.size != b.size && std::min(a.size, b.size) != 1) return std::nullopt;
  // A stride that shared a factor with the size would keep to a few columns.
  size_t stride = size / most_samples + 1;
  while (std::gcd(stride, size) > 1) ++stride;
  double sum = 0;
  double steps = 0;
  double excess = 0;
  double magnitudes = 0;
  size_t count = 0;
  for (size_t i = 0; i < size; i += stride, ++count) {
    const Real x = a.at(i % a.size);
    const Real y = b.at(i % b.size);
    const double step = x.step + y.step;
    if (step > 0 && std::abs(x.value) < kGreatestWeight) {
      magnitudes += std::abs(x.value);
    }
    // A number that was cut to a range stands for any greater one.
    const double ratio =
        std::isinf(x.step) ? y.value / x.value : x.value / y.value;
    if (x.value == y.value || (std::isinf(step) && ratio > 0.99)) continue;
    const double difference = std::abs(x.value - y.value);
    sum += difference;
    steps += step;
    excess = std::max(excess, difference - step);
    if (!std::isfinite(sum + steps) ||
        (count > kFewSamples && sum > steps + magnitudes / 8)) {
      return std::nullopt;
    }
  }
  // Quantisers such as GPTQ move or clip single weights by more than a step.
  const bool is_near_on_average =
      count > kFewSamples && 2 * sum <= steps && 4 * sum <= magnitudes;
  const bool is_near =
      excess * static_cast<double>(count) <= kShareOfMean * magnitudes;
  return is_near || is_near_on_average ? std::optional(sum) : std::nullopt;
}

std::optional<RealValues> Facts::RealsOf(ValueId value) const {
  constexpr int kMaxNodes = 96;
  int budget = kMaxNodes;
  return RealsOf(value, budget);
}

std::optional<RealValues> Facts::RealsOf(ValueId value, int& budget) const {
  const InferredType& type = types_.Of(value);
  if (--budget < 0 || !type.is_tensor() || CountOf(value).value_or(0) < 1) {
    return std::nullopt;
  }
  const Ints shape = type.shape->Numbers().value_or(Ints());
  const dialects::Numbers stored(module_,
                                 module_.kind(value) == ValueKind::kInitializer
                                     ? module_.data(value)
                                     : type.data);
  const bool is_real = dialects::IsFloat(type.element);
  std::optional<RealValues> reals;
  if (stored.size() == CountIn(shape)) {
    reals = {shape, stored.size(),
             [stored](size_t i) { return Real{stored[i]}; }};
  } else if (module_.producer(value).valid()) {
    reals = Compute(module_.producer(value), shape, budget);
  }
  if (!reals.has_value() && type.elements != nullptr &&
      type.elements->size() == CountIn(shape) &&
      absl::c_all_of(*type.elements, [](const dialects::Element& each) {
        return each.real.has_value() || each.whole.is_number();
      })) {
    reals = {shape, CountIn(shape), [all = type.elements](size_t i) {
               const dialects::Element& each = (*all)[i];
               return Real{each.real.value_or(each.whole.number().value_or(0))};
             }};
  }
  if (!reals.has_value() || !is_real) return reals;
  return Rounded(*std::move(reals), type.element);
}

std::optional<RealValues> Facts::Compute(NodeId node, const Ints& shape,
                                         int& budget) const {
  const dialects::Operator& row = RowOf(node);
  dialects::NodeReader op(module_, node, &row);
  if (module_.kind(node) == "onnx::ConstantOfShape") {
    if (!op.Has("value")) return Filled(shape, 0);
    const dialects::Numbers fill(module_, op.Data("value"));
    if (fill.size() != 1) return std::nullopt;
    return Filled(shape, fill[0]);
  }
  std::optional<RealValues> first = RealsOf(Operand(node, 0), budget);
  if (!first.has_value()) return std::nullopt;
  const bool gives_reals =
      dialects::IsFloat(types_.Of(module_.results(node)[0]).element);
  if (row.role == dialects::Role::kReshape ||
      row.role == dialects::Role::kCopy ||
      (row.Has(dialects::kCasts) && gives_reals)) {
    first->shape = shape;
    return first->size == CountIn(shape) ? first : std::nullopt;
  }
  if (module_.kind(node) == "onnx::Expand") return Broadcast(first, shape);
  if (row.Has(dialects::kTransposes)) {
    const std::optional<Ints> order = AxesOf(node);
    if (!order.has_value()) return std::nullopt;
    return Transposed(*std::move(first), *order);
  }
  if (row.Has(dialects::kDequantizes)) {
    const size_t axis =
        shape.size() < 2 ? 0 : op.Axis(op.Int("axis", 1), shape.size());
    const auto spread = [&](size_t index) -> std::optional<RealValues> {
      if (!op.HasOperand(index)) return Filled(shape, 0);
      std::optional<RealValues> reals = RealsOf(Operand(node, index), budget);
      if (reals.has_value() && reals->shape.size() == 1 && !shape.empty()) {
        reals->shape.resize(shape.size() - axis, 1);
      }
      return Broadcast(reals, shape, axis,
                       std::max<int64_t>(op.Int("block_size", 0), 1));
    };
    const std::optional<RealValues> scales = spread(1);
    const std::optional<RealValues> zeros = spread(2);
    if (!op.HasOperand(1) || !scales.has_value() || !zeros.has_value()) {
      return std::nullopt;
    }
    first->at = [at = first->at, scale = scales->at, zero = zeros->at,
                 is_narrow_real = dialects::IsFloat(
                     types_.Of(Operand(node, 0)).element)](size_t i) {
      const double units = at(i).value - zero(i).value;
      const Real unit = scale(i);
      // Reals of 8 bits keep two or three bits of a number.
      const double step =
          is_narrow_real ? std::max(std::abs(units) / 4, 0.002) : 1;
      // A bias may have been cut to the range of int32.
      if (std::abs(units) >= INT32_MAX) {
        return Real{units * unit.value, HUGE_VAL};
      }
      return Real{units * unit.value,
                  step * std::abs(unit.value) + std::abs(units) * unit.step};
    };
    return first;
  }
  if (module_.kind(node) == "onnx::Where") {
    first = Broadcast(std::move(first), shape);
    const auto yes = Broadcast(RealsOf(Operand(node, 1), budget), shape);
    const auto no = Broadcast(RealsOf(Operand(node, 2), budget), shape);
    if (!first.has_value() || !yes.has_value() || !no.has_value()) {
      return std::nullopt;
    }
    first->at = [holds = first->at, yes = yes->at, no = no->at](size_t i) {
      return holds(i).value != 0 ? yes(i) : no(i);
    };
    return first;
  }
  if (module_.kind(node) == "onnx::MatMul" && first->shape.size() == 1) {
    std::optional<RealValues> matrix = RealsOf(Operand(node, 1), budget);
    constexpr size_t kMaxRows = size_t{1} << 14;
    if (!matrix.has_value() || first->size > kMaxRows ||
        matrix->size != first->size * CountIn(shape)) {
      return std::nullopt;
    }
    return Product(*std::move(first), *std::move(matrix));
  }
  for (const Arithmetic& each : kArithmetic) {
    if (each.kind != module_.kind(node) || !gives_reals) continue;
    first = Broadcast(std::move(first), shape);
    std::optional<RealValues> second =
        op.HasOperand(1) ? Broadcast(RealsOf(Operand(node, 1), budget), shape)
                         : Filled(shape, 0);
    if (!first.has_value() || !second.has_value()) break;
    return Combined(*std::move(first), *std::move(second), each.apply);
  }
  return std::nullopt;
}

bool Facts::IsAll(ValueId value, double number) const {
  if (!IsFixed(value)) return false;
  // Most constants are stored, and differ at once.
  const dialects::Numbers stored(
      module_, CountOf(value) > 0 ? types_.Of(value).data : TensorId());
  if (stored.size() > 0 && stored[0] != number) return false;
  const std::optional<RealValues> reals = RealsOf(value);
  // More would be a broadcast, of which the file holds few.
  constexpr size_t kMaxElements = size_t{1} << 20;
  if (!reals.has_value() || reals->size > kMaxElements) return false;
  for (size_t i = 0; i < reals->size; ++i) {
    if (reals->at(i).value != number) return false;
  }
  return true;
}

}  // namespace namekeep::normal
