#include "namekeep/lowering/from_tflite/known_integers.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/ir/entities.h"
#include "namekeep/ir/types.h"

namespace namekeep::lowering {
namespace {

// A pair for each axis, as PAD has.
constexpr int64_t kMaxElements = 2 * kMaxRank;

bool IsSmallAndWhole(const Module& module, TypeId id) {
  if (!id.valid()) return false;
  const Type& type = module.type_info(id);
  return (type.element == ElementType::kInt32 ||
          type.element == ElementType::kInt64) &&
         type.shape.has_value() && IsFixed(*type.shape) &&
         ProductOfFixed(*type.shape).value_or(INT64_MAX) <= kMaxElements;
}

Dim Apply(std::string_view op, const Dim& a, const Dim& b) {
  if (b.size == (op == "Add" || op == "Sub" ? 0 : 1)) return a;
  const auto is_small = [](const Dim& dim) {
    return dim.size >= -kMaxSize && dim.size <= kMaxSize;
  };
  if (!is_small(a) || !is_small(b)) return {};
  if (op == "Add") return Dim::Fixed(*a.size + *b.size);
  if (op == "Sub") return Dim::Fixed(*a.size - *b.size);
  if (op == "Mul") return Dim::Fixed(*a.size * *b.size);
  return b.size != 0 ? Dim::Fixed(*a.size / *b.size) : Dim();
}

}  // namespace

std::optional<Shape> KnownIntegers::OfData(TensorId data) const {
  const TypeId type = module_.tensor(data).type;
  if (!IsSmallAndWhole(module_, type) || !CheckData(module_, data).ok()) {
    return std::nullopt;
  }
  std::string storage;
  const std::string_view bytes =
      module_.TensorBytes(data, storage).value_or("");
  Shape elements;
  const auto read = [&](auto number) {
    for (size_t at = 0; at < bytes.size(); at += sizeof(number)) {
      std::memcpy(&number, bytes.data() + at, sizeof(number));
      elements.push_back(Dim::Fixed(number));
    }
  };
  module_.type_info(type).element == ElementType::kInt32 ? read(int32_t{})
                                                         : read(int64_t{});
  return elements;
}

std::optional<Shape> KnownIntegers::Of(ValueId value) const {
  if (!value.valid()) return std::nullopt;
  if (module_.kind(value) == ValueKind::kInitializer) {
    return OfData(module_.data(value));
  }
  const auto found = results_.find(module_.producer(value));
  return found != results_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<Shape> KnownIntegers::Compute(NodeView& op) const {
  const std::string_view name = module_.op(op.node());
  if (name == "Constant") return OfData(op.Data("value"));
  if (name == "Shape") return op.ShapeOf(op.Operand(0));
  std::vector<Shape> operands;
  for (const ValueId operand : module_.operands(op.node())) {
    std::optional<Shape> elements = Of(operand);
    if (!elements.has_value()) return std::nullopt;
    operands.push_back(*std::move(elements));
  }
  if (name == "Identity" || name == "Reshape" || name == "Cast") {
    return operands[0];
  }
  const Shape shape = op.ShapeOf(op.Result());
  if (shape.size() > 1) return std::nullopt;
  Shape result;
  if (name == "Concat") {
    for (const Shape& part : operands) {
      result.insert(result.end(), part.begin(), part.end());
    }
  } else if (name == "Slice" && shape.size() == 1) {
    const Range range =
        op.Ranges(1)[0].Within(static_cast<int64_t>(operands[0].size()));
    for (int64_t i = 0; i < range.Count(); ++i) {
      result.push_back(
          operands[0][static_cast<size_t>(range.begin + i * range.step)]);
    }
  } else if (name == "Add" || name == "Sub" || name == "Mul" || name == "Div") {
    for (size_t i = 0; i < static_cast<size_t>(*ProductOfFixed(shape)); ++i) {
      result.push_back(Apply(name, operands[0][i % operands[0].size()],
                             operands[1][i % operands[1].size()]));
    }
  } else {
    return std::nullopt;
  }
  return result;
}

void KnownIntegers::Evaluate(NodeId node) {
  NodeView op(module_, node);
  if (!IsSmallAndWhole(module_, module_.type(op.Result()))) return;
  if (std::optional<Shape> elements = Compute(op)) {
    results_[node] = *std::move(elements);
  }
}

}  // namespace namekeep::lowering
