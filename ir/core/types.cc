#include "namekeep/ir/types.h"

#include <array>

namespace namekeep {
namespace {

struct ElementInfo {
  ElementType type;
  std::string_view name;
  int bits;
};

constexpr std::array<ElementInfo, 29> kElements = {{
    {ElementType::kUnknown, "?", 0},
    {ElementType::kBool, "bool", 8},
    {ElementType::kString, "string", 0},
    {ElementType::kInt2, "int2", 2},
    {ElementType::kInt4, "int4", 4},
    {ElementType::kInt8, "int8", 8},
    {ElementType::kInt16, "int16", 16},
    {ElementType::kInt32, "int32", 32},
    {ElementType::kInt64, "int64", 64},
    {ElementType::kUint2, "uint2", 2},
    {ElementType::kUint4, "uint4", 4},
    {ElementType::kUint8, "uint8", 8},
    {ElementType::kUint16, "uint16", 16},
    {ElementType::kUint32, "uint32", 32},
    {ElementType::kUint64, "uint64", 64},
    {ElementType::kFloat4E2M1, "float4e2m1", 4},
    {ElementType::kFloat6E2M3, "float6e2m3", 6},
    {ElementType::kFloat6E3M2, "float6e3m2", 6},
    {ElementType::kFloat8E4M3Fn, "float8e4m3fn", 8},
    {ElementType::kFloat8E4M3Fnuz, "float8e4m3fnuz", 8},
    {ElementType::kFloat8E5M2, "float8e5m2", 8},
    {ElementType::kFloat8E5M2Fnuz, "float8e5m2fnuz", 8},
    {ElementType::kFloat8E8M0, "float8e8m0", 8},
    {ElementType::kFloat16, "float16", 16},
    {ElementType::kBfloat16, "bfloat16", 16},
    {ElementType::kFloat32, "float32", 32},
    {ElementType::kFloat64, "float64", 64},
    {ElementType::kComplex64, "complex64", 64},
    {ElementType::kComplex128, "complex128", 128},
}};

const ElementInfo& InfoOf(ElementType type) {
  for (const ElementInfo& info : kElements) {
    if (info.type == type) return info;
  }
  return kElements.front();
}

}  // namespace

std::string_view ElementTypeName(ElementType type) { return InfoOf(type).name; }

int ElementBits(ElementType type) { return InfoOf(type).bits; }

Type Type::Dense(ElementType element, const std::vector<int64_t>& sizes) {
  Type type;
  type.element = element;
  std::vector<Dim>& shape = type.shape.emplace();
  shape.reserve(sizes.size());
  for (const int64_t size : sizes) shape.push_back(Dim::Fixed(size));
  return type;
}

}  // namespace namekeep
