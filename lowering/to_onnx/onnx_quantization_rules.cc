// QuantizeLinear and DequantizeLinear, or arithmetic for the types that those
// lack.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/dialects/nn/attributes.h"
#include "namekeep/lowering/nodes/elements.h"
#include "namekeep/lowering/nodes/node_checks.h"
#include "namekeep/lowering/to_onnx/canon_node.h"

namespace namekeep::lowering {
namespace {

// Whether ONNX's own operator takes that type.
bool IsLinear(const CanonNode& op, const Type& type, bool quantizes) {
  const int bits = ElementBits(type.element);
  const auto& zeros = type.quantization->zero_points;
  if (type.element == ElementType::kInt32) {
    return !quantizes && std::all_of(zeros.begin(), zeros.end(),
                                     [](int64_t zero) { return zero == 0; });
  }
  return bits == 8 || (bits <= 16 && op.target.opset >= kWideQuantizationOpset);
}

// The scales, and the zero points in that element type.
std::pair<ValueId, ValueId> Parameters(const CanonNode& op,
                                       const Quantization& given,
                                       ElementType element,
                                       const Integers& sizes) {
  const std::vector<double> scales(given.scales.begin(), given.scales.end());
  const std::vector<double> zeros(given.zero_points.begin(),
                                  given.zero_points.end());
  return {op.Constant(ElementType::kFloat32, sizes, scales),
          op.Constant(element, sizes, zeros)};
}

// onnxruntime 1.24 fuses an int8 Softmax into a kernel that turns a probability
// of 1 into 0. And it merges a rescaling into the quantising before it.
bool MustStayApart(const CanonNode& op, const Type& type, ValueId scale) {
  if (op.ComesFrom(0, "Softmax")) return type.element == ElementType::kInt8;
  return op.ComesFrom(0, "DequantizeLinear") &&
         op.module.operands(op.SourceOf(0))[1] != scale;
}

ValueId Linear(const CanonNode& op, bool quantizes, Type type) {
  type.shape.reset();
  const Quantization& given = *type.quantization;
  const auto count = static_cast<int64_t>(given.scales.size());
  auto& shared = op.target.scales[std::pair(op.module.graph(op.view.node()),
                                            op.module.InternType(type))];
  if (!shared.first.valid()) {
    shared = Parameters(op, given, type.element,
                        count > 1 ? Integers{count} : Integers());
  }
  const ValueId x = quantizes && MustStayApart(op, type, shared.first)
                        ? op.Shielded(0)
                        : op.In(0);
  return op.Add(quantizes ? "QuantizeLinear" : "DequantizeLinear",
                {x, shared.first, shared.second},
                count > 1 ? Attributes{{"axis", given.axis}} : Attributes());
}

// As floats that broadcast against the operand.
std::pair<ValueId, ValueId> RealParameters(const CanonNode& op,
                                           const Quantization& given) {
  Integers sizes;
  if (given.scales.size() > 1) {
    sizes.assign(op.ShapeOf(0).size() - given.axis, 1);
    sizes[0] = static_cast<int64_t>(given.scales.size());
  }
  return Parameters(op, given, ElementType::kFloat32, sizes);
}

// The model's own tensors of scales and zero points are the ones that it reads.
ValueId DequantizeBlocks(const CanonNode& op, const Type& type) {
  if (op.target.opset < kWideQuantizationOpset) {
    op.view.Fail("blocks need opset ", kWideQuantizationOpset, " or later");
  }
  const Quantization& given = *type.quantization;
  const size_t axis = op.view.Axis(given.axis, op.ShapeOf(0).size());
  Integers sizes = SizesOf(op.ShapeOf(0));
  sizes[axis] = (sizes[axis] + given.block_size - 1) / given.block_size;
  const auto parameter = [&](TensorId data, ElementType element) {
    const auto own = op.target.constants.find(
        std::pair(op.module.graph(op.view.node()), data));
    const Type stored = op.module.type_info(op.module.tensor(data).type);
    ValueId x =
        own != op.target.constants.end() ? own->second : op.Constant(data);
    if (SizesOf(*stored.shape) != sizes) {
      x = op.Add("Reshape", {x, op.Constant(sizes)});
    }
    return stored.element == element ? x : op.Cast(x, element);
  };
  Values operands = {op.In(0),
                     parameter(given.block_scales, ElementType::kFloat32)};
  if (given.block_zero_points.valid()) {
    operands.push_back(parameter(given.block_zero_points, type.element));
  }
  return op.Add(
      "DequantizeLinear", operands,
      {{"axis", static_cast<int64_t>(axis)}, {"block_size", given.block_size}});
}

ValueId RealsOf(const CanonNode& op, const Type& type) {
  if (type.quantization->has_blocks()) return DequantizeBlocks(op, type);
  if (IsLinear(op, type, /*quantizes=*/false)) {
    return Linear(op, /*quantizes=*/false, type);
  }
  const auto [scales, zeros] = RealParameters(op, *type.quantization);
  return op.Add(
      "Mul", {op.Add("Sub", {op.Cast(op.In(0), ElementType::kFloat32), zeros}),
              scales});
}

ValueId Dequantize(const CanonNode& op) {
  CheckNode(op.view, *op.operation, op.inference);
  const Type type = dialects::QuantizedType(op.view);
  if (!op.view.ok()) return {};
  const ValueId reals = RealsOf(op, type);
  if (reals.valid() && ElementBits(type.element) > 8) {
    op.target.wide_dequantizers.insert(op.module.producer(reals));
  }
  return reals;
}

ValueId Quantize(const CanonNode& op) {
  CheckNode(op.view, *op.operation, op.inference);
  const Type type = dialects::QuantizedType(op.view);
  if (!op.view.ok()) return {};
  if (IsLinear(op, type, /*quantizes=*/true)) {
    return Linear(op, /*quantizes=*/true, type);
  }
  const auto [scales, zeros] = RealParameters(op, *type.quantization);
  const ValueId level = op.Add(
      "Add", {op.Add("Round", {op.Add("Div", {op.In(0), scales})}), zeros});
  // A float that stands for the greatest int32 would lie above it.
  const auto bound = [&](double limit) {
    return op.Constant(ElementType::kFloat32, {},
                       {limit - std::trunc(limit / (1 << 23))});
  };
  const auto [least, most] = RangeOf(type.element);
  return op.Cast(op.Add("Clip", {level, bound(least), bound(most)}),
                 type.element);
}

constexpr CanonRule kOnnxQuantizationRules[] = {
    {"Dequantize", Dequantize},
    {"Quantize", Quantize},
};

}  // namespace

absl::Span<const CanonRule> OnnxQuantizationRules() {
  return kOnnxQuantizationRules;
}

}  // namespace namekeep::lowering
