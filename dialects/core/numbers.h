// Element types, and the numbers in constants.

#ifndef NAMEKEEP_DIALECTS_CORE_NUMBERS_H_
#define NAMEKEEP_DIALECTS_CORE_NUMBERS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"

namespace namekeep::dialects {

inline bool IsWhole(ElementType element) {
  return element >= ElementType::kInt2 && element <= ElementType::kUint64;
}
// Of any width.
inline bool IsFloat(ElementType element) {
  return element >= ElementType::kFloat4E2M1 &&
         element <= ElementType::kFloat64;
}

// The least and the greatest integer of the type, or for reals the infinities.
std::pair<double, double> RangeOf(ElementType element);

// Absent unless the shape is fixed, and small enough to count bits with.
std::optional<uint64_t> ElementCount(const Type& type);
inline uint64_t BytesFor(uint64_t count, ElementType element) {
  return (count * static_cast<uint64_t>(ElementBits(element)) + 7) / 8;
}

// The elements of a dense constant of booleans, integers or reals.
class Numbers {
 public:
  // Empty for the invalid id, and for data that cannot be read so.
  Numbers(const Module& module, TensorId data);

  size_t size() const { return size_; }
  const std::vector<int64_t>& shape() const { return shape_; }
  ElementType element() const { return element_; }
  double operator[](size_t index) const;
  // Exact, for booleans and integers. One past the range of int64 wraps around.
  int64_t Whole(size_t index) const;

  // From that element to the next that its type can hold, away from 0.
  double StepAt(size_t index) const;

 private:
  uint64_t Bits(size_t index) const;

  std::vector<int64_t> shape_;
  ElementType element_ = ElementType::kUnknown;
  size_t width_ = 0;  // In bits.
  size_t size_ = 0;
  std::shared_ptr<std::string> storage_ = std::make_shared<std::string>();
  std::string_view bytes_;
};

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_CORE_NUMBERS_H_
