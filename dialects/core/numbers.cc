#include "namekeep/dialects/core/numbers.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#include "absl/base/casts.h"

namespace namekeep::dialects {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

// A sign, an exponent and a fraction, in that order.
struct FloatLayout {
  enum Specials : uint8_t {
    kNone,
    kAsIeee,
    kNanIsAllOnes,
    kNanIsMinusZero,
  };

  int exponent_bits;
  int fraction_bits;
  int bias;
  Specials specials;
};

FloatLayout LayoutOf(ElementType element) {
  switch (element) {
    case ElementType::kFloat4E2M1:
      return {2, 1, 1, FloatLayout::kNone};
    case ElementType::kFloat6E2M3:
      return {2, 3, 1, FloatLayout::kNone};
    case ElementType::kFloat6E3M2:
      return {3, 2, 3, FloatLayout::kNone};
    case ElementType::kFloat8E4M3Fn:
      return {4, 3, 7, FloatLayout::kNanIsAllOnes};
    case ElementType::kFloat8E4M3Fnuz:
      return {4, 3, 8, FloatLayout::kNanIsMinusZero};
    case ElementType::kFloat8E5M2:
      return {5, 2, 15, FloatLayout::kAsIeee};
    case ElementType::kFloat8E5M2Fnuz:
      return {5, 2, 16, FloatLayout::kNanIsMinusZero};
    case ElementType::kBfloat16:
      return {8, 7, 127, FloatLayout::kAsIeee};
    default:
      return {5, 10, 15, FloatLayout::kAsIeee};
  }
}

double Decode(const FloatLayout& layout, int bits) {
  const int sign = 1 << (layout.exponent_bits + layout.fraction_bits);
  const int one = 1 << layout.fraction_bits;
  const int magnitude = bits % sign;
  const int exponent = magnitude / one;
  const int fraction = magnitude % one;
  if ((layout.specials == FloatLayout::kNanIsAllOnes &&
       magnitude == sign - 1) ||
      (layout.specials == FloatLayout::kNanIsMinusZero && bits == sign)) {
    return kNoNumber;
  }
  double size =
      std::ldexp(fraction + (exponent > 0 ? one : 0),
                 std::max(exponent, 1) - layout.bias - layout.fraction_bits);
  if (layout.specials == FloatLayout::kAsIeee && magnitude >= sign - one) {
    size = fraction == 0 ? kInfinity : kNoNumber;
  }
  return bits >= sign ? -size : size;
}

bool IsUnsigned(ElementType element) {
  return element == ElementType::kBool ||
         (IsWhole(element) && element >= ElementType::kUint2);
}

}  // namespace

std::pair<double, double> RangeOf(ElementType element) {
  if (element == ElementType::kBool) return {0, 1};
  const double count =
      IsWhole(element) ? std::ldexp(1.0, ElementBits(element)) : kInfinity;
  return IsUnsigned(element) ? std::pair(0.0, count - 1)
                             : std::pair(-count / 2, count / 2 - 1);
}

std::optional<uint64_t> ElementCount(const Type& type) {
  constexpr int64_t kMaxCount = int64_t{1} << 56;
  if (!type.shape.has_value()) return std::nullopt;
  int64_t count = 1;
  for (const Dim& dim : *type.shape) {
    if (dim.size.value_or(-1) < 0 ||
        __builtin_mul_overflow(count, *dim.size, &count) || count > kMaxCount) {
      return std::nullopt;
    }
  }
  return count;
}

Numbers::Numbers(const Module& module, TensorId data) {
  if (!data.valid() || !module.tensor(data).type.valid()) return;
  const Type& type = module.type_info(module.tensor(data).type);
  const std::optional<uint64_t> count = ElementCount(type);
  const bool are_numbers = IsWhole(type.element) || IsFloat(type.element) ||
                           type.element == ElementType::kBool;
  if (!count.has_value() || !are_numbers) {
    return;
  }
  shape_.reserve(type.shape->size());
  for (const Dim& dim : *type.shape) shape_.push_back(*dim.size);
  element_ = type.element;
  width_ = static_cast<size_t>(ElementBits(element_));
  bytes_ = module.TensorBytes(data, *storage_).value_or("");
  if (BytesFor(*count, element_) == bytes_.size()) size_ = *count;
}

// Narrow elements fill each byte from its low bits.
uint64_t Numbers::Bits(size_t index) const {
  const size_t first = index * width_ / 8;
  uint64_t word = 0;
  if (bytes_.size() - first >= sizeof word) {
    std::memcpy(&word, bytes_.data() + first, sizeof word);
  } else {
    std::memcpy(&word, bytes_.data() + first, bytes_.size() - first);
  }
  return word >> (index * width_ % 8) & (~uint64_t{0} >> (64 - width_));
}

int64_t Numbers::Whole(size_t index) const {
  const uint64_t sign = IsUnsigned(element_) ? 0 : uint64_t{1} << (width_ - 1);
  return static_cast<int64_t>((Bits(index) ^ sign) - sign);
}

double Numbers::StepAt(size_t index) const {
  if (!IsFloat(element_)) return 1;
  if (width_ > 16) return 0;
  const double size = std::abs((*this)[index]);
  if (element_ == ElementType::kFloat8E8M0) return size;
  const FloatLayout layout = LayoutOf(element_);
  const int least = 1 - layout.bias;
  const int exponent = std::isnormal(size) ? std::ilogb(size) : least;
  return std::ldexp(1.0, std::max(exponent, least) - layout.fraction_bits);
}

double Numbers::operator[](size_t index) const {
  constexpr int kBiasOfPowers = 127;
  switch (element_) {
    case ElementType::kFloat32:
      return absl::bit_cast<float>(static_cast<uint32_t>(Bits(index)));
    case ElementType::kFloat64:
      return absl::bit_cast<double>(Bits(index));
    case ElementType::kFloat8E8M0:
      return Bits(index) == UINT8_MAX
                 ? kNoNumber
                 : std::ldexp(1.0,
                              static_cast<int>(Bits(index)) - kBiasOfPowers);
    case ElementType::kUint64:
      return static_cast<double>(Bits(index));
    default:
      return IsFloat(element_)
                 ? Decode(LayoutOf(element_), static_cast<int>(Bits(index)))
                 : static_cast<double>(Whole(index));
  }
}

}  // namespace namekeep::dialects
