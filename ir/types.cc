#include "namekeep/ir/types.h"

namespace namekeep {

std::string_view ElementTypeName(ElementType type) {
  switch (type) {
    case ElementType::kUnknown:
      break;
    case ElementType::kBool:
      return "bool";
    case ElementType::kString:
      return "string";
    case ElementType::kInt2:
      return "int2";
    case ElementType::kInt4:
      return "int4";
    case ElementType::kInt8:
      return "int8";
    case ElementType::kInt16:
      return "int16";
    case ElementType::kInt32:
      return "int32";
    case ElementType::kInt64:
      return "int64";
    case ElementType::kUint2:
      return "uint2";
    case ElementType::kUint4:
      return "uint4";
    case ElementType::kUint8:
      return "uint8";
    case ElementType::kUint16:
      return "uint16";
    case ElementType::kUint32:
      return "uint32";
    case ElementType::kUint64:
      return "uint64";
    case ElementType::kFloat4E2M1:
      return "float4e2m1";
    case ElementType::kFloat6E2M3:
      return "float6e2m3";
    case ElementType::kFloat6E3M2:
      return "float6e3m2";
    case ElementType::kFloat8E4M3Fn:
      return "float8e4m3fn";
    case ElementType::kFloat8E4M3Fnuz:
      return "float8e4m3fnuz";
    case ElementType::kFloat8E5M2:
      return "float8e5m2";
    case ElementType::kFloat8E5M2Fnuz:
      return "float8e5m2fnuz";
    case ElementType::kFloat8E8M0:
      return "float8e8m0";
    case ElementType::kFloat16:
      return "float16";
    case ElementType::kBfloat16:
      return "bfloat16";
    case ElementType::kFloat32:
      return "float32";
    case ElementType::kFloat64:
      return "float64";
    case ElementType::kComplex64:
      return "complex64";
    case ElementType::kComplex128:
      return "complex128";
  }
  return "?";
}

Type Type::Dense(ElementType element, const std::vector<int64_t>& sizes) {
  Type type;
  type.element = element;
  std::vector<Dim>& shape = type.shape.emplace();
  shape.reserve(sizes.size());
  for (const int64_t size : sizes) shape.push_back(Dim::Fixed(size));
  return type;
}

}  // namespace namekeep
