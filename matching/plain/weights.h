// Constants as numbers, however they were rounded for storage.

#ifndef NAMEKEEP_MATCHING_PLAIN_WEIGHTS_H_
#define NAMEKEEP_MATCHING_PLAIN_WEIGHTS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/matching/matcher/contents.h"

namespace namekeep::matching {

// The elements of a dense constant of integers or reals.
class Numbers {
 public:
  // Empty for the invalid id, and for data that cannot be read so.
  Numbers(const Module& module, TensorId data);

  size_t size() const { return size_; }
  const std::vector<int64_t>& shape() const { return shape_; }
  ElementType element() const { return element_; }
  double operator[](size_t index) const;

 private:
  std::vector<int64_t> shape_;
  ElementType element_ = ElementType::kUnknown;
  size_t size_ = 0;
  std::shared_ptr<std::string> storage_ = std::make_shared<std::string>();
  std::string_view bytes_;
};

// How far a real of that type may be from what it stands for, as a share of it.
// 0 for what is no real.
double PrecisionOf(ElementType element);

// The reals that a constant stands for.
struct Weights {
  struct Real {
    double value = 0;
    double step = 0;  // To the next integer, if it was one.
  };
  bool is_integer() const { return precision == 0; }

  std::vector<int64_t> shape;
  size_t size = 0;
  double precision = 0;
  std::function<Real(size_t index)> at;
};

// Absent unless the constant is reals, or integers whose scales can be found.
std::optional<Weights> WeightsOf(Contents& contents, ValueId constant);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_PLAIN_WEIGHTS_H_
