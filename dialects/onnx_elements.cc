#include "namekeep/dialects/onnx_elements.h"

#include <array>
#include <cstdint>

namespace namekeep::dialects {
namespace {

using E = ElementType;

constexpr std::array<ElementType, 29> kByCode = {
    E::kUnknown,        E::kFloat32,      E::kUint8,          E::kInt8,
    E::kUint16,         E::kInt16,        E::kInt32,          E::kInt64,
    E::kString,         E::kBool,         E::kFloat16,        E::kFloat64,
    E::kUint32,         E::kUint64,       E::kComplex64,      E::kComplex128,
    E::kBfloat16,       E::kFloat8E4M3Fn, E::kFloat8E4M3Fnuz, E::kFloat8E5M2,
    E::kFloat8E5M2Fnuz, E::kUint4,        E::kInt4,           E::kFloat4E2M1,
    E::kFloat8E8M0,     E::kUint2,        E::kInt2,           E::kFloat6E2M3,
    E::kFloat6E3M2,
};

}  // namespace

ElementType OnnxElementType(uint64_t code) {
  // The field is an int32, so protobuf drops the upper bits.
  const auto low_bits = static_cast<uint32_t>(code);
  return low_bits < kByCode.size() ? kByCode[low_bits] : E::kUnknown;
}

uint32_t OnnxCodeOf(ElementType type) {
  for (uint32_t code = 0; code < kByCode.size(); ++code) {
    if (kByCode[code] == type) return code;
  }
  return 0;
}

}  // namespace namekeep::dialects
