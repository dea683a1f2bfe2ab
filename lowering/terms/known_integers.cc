#include "namekeep/lowering/terms/known_integers.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace namekeep::lowering {
namespace {

// A pair for each axis, as PAD has. Longer results are not worth computing.
constexpr size_t kMaxComputed = 2 * kMaxRank;

Shape Sliced(NodeView& op, const Shape& elements) {
  const Integers sizes = SizesOf(op.ShapeOf(op.Operand(0)));
  const std::vector<Range> ranges = op.Ranges(sizes.size());
  Integers offsets = {0};
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    const Range range = ranges[axis].Within(sizes[axis]);
    for (const int64_t outer : std::exchange(offsets, {})) {
      for (int64_t i = 0; i < range.Count(); ++i) {
        offsets.push_back(outer * sizes[axis] + range.begin + i * range.step);
      }
    }
  }
  return Permuted(elements, offsets);
}

Shape Gathered(const Shape& elements, const Shape& indices) {
  Shape result;
  for (const Dim& index : indices) {
    const auto at = static_cast<size_t>(index.size.value_or(-1));
    result.push_back(at < elements.size() ? elements[at] : Dim());
  }
  return result;
}

}  // namespace

bool IsNeutral(std::string_view op, const Dim& b) {
  return op == "Add" || op == "Sub"
             ? b.size == 0
             : (op == "Mul" || op == "Div") && b.size == 1;
}

Dim Fold(std::string_view op, const Dim& a, const Dim& b) {
  if (IsNeutral(op, b)) return a;
  if (!a.size.has_value() || !b.size.has_value()) return {};
  const int64_t x = *a.size;
  const int64_t y = *b.size;
  int64_t result = 0;
  if ((op == "Add" && !__builtin_add_overflow(x, y, &result)) ||
      (op == "Sub" && !__builtin_sub_overflow(x, y, &result)) ||
      (op == "Mul" && !__builtin_mul_overflow(x, y, &result))) {
    return Dim::Fixed(result);
  }
  if (op == "Min" || op == "Max") return (x < y) == (op == "Min") ? a : b;
  if (y <= 0) return {};
  if (op == "Div") return Dim::Fixed(x / y);
  return op == "Mod" ? Dim::Fixed(x % y + (x % y < 0 ? y : 0)) : Dim();
}

std::optional<size_t> KnownIntegers::CountIn(ValueId value) const {
  if (!value.valid() || !module_.type(value).valid()) return std::nullopt;
  const Type& type = module_.type_info(module_.type(value));
  if ((type.element != ElementType::kInt32 &&
       type.element != ElementType::kInt64) ||
      !type.shape.has_value() || !IsFixed(*type.shape)) {
    return std::nullopt;
  }
  const auto count =
      static_cast<size_t>(ProductOfFixed(*type.shape).value_or(-1));
  return count <= kMaxKnownIntegers ? std::optional(count) : std::nullopt;
}

std::optional<Shape> KnownIntegers::OfData(TensorId data) const {
  if (!CheckData(module_, data).ok()) return std::nullopt;
  std::string storage;
  const std::string_view bytes =
      module_.TensorBytes(data, storage).value_or("");
  Shape elements;
  const auto read = [&](auto number) {
    for (size_t at = 0; at + sizeof(number) <= bytes.size();
         at += sizeof(number)) {
      std::memcpy(&number, bytes.data() + at, sizeof(number));
      elements.push_back(Dim::Fixed(number));
    }
  };
  module_.type_info(module_.tensor(data).type).element == ElementType::kInt32
      ? read(int32_t{})
      : read(int64_t{});
  return elements;
}

std::optional<Shape> KnownIntegers::Of(ValueId value) const {
  const std::optional<size_t> count = CountIn(value);
  if (!count.has_value()) return std::nullopt;
  std::optional<Shape> elements;
  if (module_.kind(value) == ValueKind::kInitializer) {
    elements = OfData(module_.data(value));
  } else if (inputs_.contains(value)) {
    elements = inputs_.at(value);
  } else if (const auto found = results_.find(module_.producer(value));
             found != results_.end()) {
    elements = found->second;
  }
  return elements.has_value() && elements->size() == count ? elements
                                                           : Shape(*count);
}

std::optional<Shape> KnownIntegers::Compute(NodeView& op, size_t count) const {
  const std::string_view name = module_.op(op.node());
  if (name == "Constant") return OfData(op.Data("value"));
  if (name == "Shape") return op.ShapeOf(op.Operand(0));
  std::vector<Shape> operands;
  for (const ValueId operand : module_.operands(op.node())) {
    std::optional<Shape> elements = Of(operand);
    if (!elements.has_value() || elements->empty()) return std::nullopt;
    operands.push_back(*std::move(elements));
  }
  if (name == "Identity" || name == "Reshape" || name == "Cast" ||
      name == "Squeeze" || name == "Unsqueeze") {
    return operands[0];
  }
  if (name == "Slice") return Sliced(op, operands[0]);
  if (name == "Gather" && op.ShapeOf(op.Operand(0)).size() == 1) {
    return Gathered(operands[0], operands[1]);
  }
  Shape result;
  if (name == "Concat" && op.Int("axis") == 0) {
    for (const Shape& part : operands) {
      result.insert(result.end(), part.begin(), part.end());
    }
  } else if (name == "ReduceProd" && count == 1) {
    result = {Dim::Fixed(1)};
    for (const Dim& factor : operands[0]) {
      result[0] = Fold("Mul", factor, result[0]);
    }
  } else if (operands.size() == 2 && (name != "Mod" || op.Int("fmod") == 0)) {
    for (size_t i = 0; i < count; ++i) {
      const auto at = [&](const Shape& elements) {
        return elements.size() == count ? elements[i]
               : elements.size() == 1   ? elements[0]
                                        : Dim();
      };
      result.push_back(Fold(name, at(operands[0]), at(operands[1])));
    }
  }
  return result;
}

void KnownIntegers::Evaluate(NodeId node) {
  if (module_.results(node).size() != 1 || !module_.regions(node).empty()) {
    return;
  }
  NodeView op(module_, node);
  const std::optional<size_t> count = CountIn(op.Result());
  if (!count.has_value() || *count > kMaxComputed) return;
  std::optional<Shape> elements = Compute(op, *count);
  if (!elements.has_value()) return;
  // At run time these would wrap around.
  const bool is_narrow = op.ElementOf(op.Result()) == ElementType::kInt32;
  for (Dim& dim : *elements) {
    if (is_narrow &&
        dim.size.value_or(0) != static_cast<int32_t>(dim.size.value_or(0))) {
      dim = Dim();
    }
  }
  results_[node] = *std::move(elements);
}

}  // namespace namekeep::lowering
