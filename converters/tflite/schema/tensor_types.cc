#include "namekeep/converters/tflite/schema/tensor_types.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/table.h"

namespace namekeep::tflite_format {
namespace {

constexpr int kResource = 13;
constexpr int kVariant = 14;
constexpr int kFirstNotInCircle = 19;
constexpr int kCircleUint4 = -1;

// By their numbers.
constexpr std::array<ElementType, 23> kElements = {
    ElementType::kFloat32,   ElementType::kFloat16,
    ElementType::kInt32,     ElementType::kUint8,
    ElementType::kInt64,     ElementType::kString,
    ElementType::kBool,      ElementType::kInt16,
    ElementType::kComplex64, ElementType::kInt8,
    ElementType::kFloat64,   ElementType::kComplex128,
    ElementType::kUint64,    ElementType::kUnknown,
    ElementType::kUnknown,   ElementType::kUint32,
    ElementType::kUint16,    ElementType::kInt4,
    ElementType::kBfloat16,  ElementType::kInt2,
    ElementType::kUint4,     ElementType::kFloat8E4M3Fn,
    ElementType::kFloat8E5M2};

int TypeNumberOf(Table tensor) {
  return int{tensor.Number<int8_t>(TensorTable::kType)};
}

}  // namespace

ElementType ElementTypeOf(Flavour flavour, Table tensor) {
  const int number = TypeNumberOf(tensor);
  if (flavour == Flavour::kCircle) {
    if (number == kCircleUint4) return ElementType::kUint4;
    if (number >= kFirstNotInCircle) return ElementType::kUnknown;
  }
  const auto index = static_cast<size_t>(number);
  return index < kElements.size() ? kElements[index] : ElementType::kUnknown;
}

Type TypeOf(Flavour flavour, Table tensor, bool has_rank) {
  Type type;
  if (const int number = TypeNumberOf(tensor);
      number == kResource || number == kVariant) {
    type.kind = TypeKind::kOpaque;
    return type;
  }
  type.element = ElementTypeOf(flavour, tensor);
  // Where a size is free, the plain shape has a 1 in its place.
  Items<int32_t> sizes = tensor.List<int32_t>(TensorTable::kShapeSignature);
  if (sizes.size() == 0) sizes = tensor.List<int32_t>(TensorTable::kShape);
  if (sizes.size() == 0 && !has_rank) return type;
  std::vector<Dim>& shape = type.shape.emplace(sizes.size());
  for (uint32_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] >= 0) shape[i].size = sizes[i];
  }
  return type;
}

std::optional<Quantization> QuantizationOf(Table tensor) {
  const Table table = tensor.Child(TensorTable::kQuantization);
  Quantization found;
  if (table.Tag(QuantizationTable::kDetails) != 0) return found;
  const Items<float> scales = table.List<float>(QuantizationTable::kScales);
  if (scales.size() == 0) return std::nullopt;
  found.scales.reserve(scales.size());
  found.zero_points.reserve(scales.size());
  for (const float scale : scales) found.scales.push_back(scale);
  for (const int64_t zero :
       table.List<int64_t>(QuantizationTable::kZeroPoints)) {
    found.zero_points.push_back(zero);
  }
  // A file may give all channels one zero point.
  if (found.zero_points.size() <= 1) {
    found.zero_points.resize(
        scales.size(), found.zero_points.empty() ? 0 : found.zero_points[0]);
  }
  if (found.zero_points.size() != scales.size()) return Quantization();
  if (scales.size() > 1) {
    found.axis = table.Number<int32_t>(QuantizationTable::kAxis);
  }
  return found;
}

}  // namespace namekeep::tflite_format
