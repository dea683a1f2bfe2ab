// The types of values, and constant data.

#ifndef NAMEKEEP_IR_TYPES_H_
#define NAMEKEEP_IR_TYPES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "namekeep/ir/ids.h"

namespace namekeep {

// Later releases may add enumerators, here and in every other enum.
enum class ElementType : uint8_t {
  kUnknown,
  kBool,
  kString,
  kInt2,
  kInt4,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint2,
  kUint4,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kFloat4E2M1,
  kFloat6E2M3,
  kFloat6E3M2,
  kFloat8E4M3Fn,
  kFloat8E4M3Fnuz,
  kFloat8E5M2,
  kFloat8E5M2Fnuz,
  kFloat8E8M0,
  kFloat16,
  kBfloat16,
  kFloat32,
  kFloat64,
  kComplex64,
  kComplex128,
};

// In lower case, such as "float32"; "?" for kUnknown.
std::string_view ElementTypeName(ElementType type);

// How many bits one element takes; 0 for strings and for kUnknown.
int ElementBits(ElementType type);

enum class TypeKind : uint8_t {
  kTensor,
  kSparseTensor,
  kSequence,
  kOptional,
  kMap,
  kOpaque,  // Anything that is not modelled.
};

// A fixed size, a symbol, or (with neither) an unknown size.
struct Dim {
  std::optional<int64_t> size;
  DimId symbol;

  static Dim Fixed(int64_t size) { return {size, DimId()}; }
  static Dim Symbolic(DimId symbol) { return {std::nullopt, symbol}; }

  friend bool operator==(const Dim& a, const Dim& b) {
    return a.size == b.size && a.symbol == b.symbol;
  }
  template <typename H>
  friend H AbslHashValue(H state, const Dim& dim) {
    return H::combine(std::move(state), dim.size, dim.symbol);
  }
};

// How a tensor's integers stand for reals: scale * (integer - zero point).
struct Quantization {
  // One of each for the whole tensor, or for each index along `axis`.
  std::vector<float> scales;
  std::vector<int64_t> zero_points;
  int64_t axis = 0;
  // In place of those, with one for each `block_size` elements along `axis`.
  // The zero points may be invalid, and are then 0.
  int64_t block_size = 0;
  TensorId block_scales;
  TensorId block_zero_points;

  bool has_blocks() const { return block_scales.valid(); }
  // False for a scheme that the fields cannot express.
  bool is_known() const { return has_blocks() || !scales.empty(); }

  // By their bits, so that a NaN equals itself.
  std::string_view scale_bytes() const {
    return {reinterpret_cast<const char*>(scales.data()),
            scales.size() * sizeof(float)};
  }
  auto fields() const {
    return std::tie(zero_points, axis, block_size, block_scales,
                    block_zero_points);
  }
  friend bool operator==(const Quantization& a, const Quantization& b) {
    return a.scale_bytes() == b.scale_bytes() && a.fields() == b.fields();
  }
  template <typename H>
  friend H AbslHashValue(H state, const Quantization& given) {
    return H::combine(std::move(state), given.scale_bytes(), given.fields());
  }
};

struct Type {
  TypeKind kind = TypeKind::kTensor;
  // Of a tensor's elements, or of a map's keys.
  ElementType element = ElementType::kUnknown;
  // Absent where the rank is unknown.
  std::optional<std::vector<Dim>> shape;
  // What a sequence, optional or map holds.
  TypeId inner;
  // As IR text had it, where the fields above do not say it all.
  std::string spelling = {};  // NOLINT(readability-redundant-member-init)
  std::optional<Quantization> quantization = std::nullopt;

  // A dense tensor type of fixed shape.
  static Type Dense(ElementType element, const std::vector<int64_t>& sizes);

  friend bool operator==(const Type& a, const Type& b) {
    return std::tie(a.kind, a.element, a.shape, a.inner, a.spelling,
                    a.quantization) == std::tie(b.kind, b.element, b.shape,
                                                b.inner, b.spelling,
                                                b.quantization);
  }
  template <typename H>
  friend H AbslHashValue(H state, const Type& type) {
    return H::combine(std::move(state), type.kind, type.element, type.shape,
                      type.inner, type.spelling, type.quantization);
  }
};

// Constant data: an initializer's, or an attribute's.
struct Tensor {
  TypeId type;
  // The elements, packed and little-endian. Absent where the file holds them
  // in another way; Module::TensorBytes reads them in either case.
  std::optional<std::string_view> bytes;
  // The two parts of a sparse tensor, which has no bytes of its own.
  TensorId sparse_values;
  TensorId sparse_indices;

  static Tensor Dense(TypeId type, std::string_view bytes) {
    return {type, bytes, TensorId(), TensorId()};
  }
};

}  // namespace namekeep

#endif  // NAMEKEEP_IR_TYPES_H_
