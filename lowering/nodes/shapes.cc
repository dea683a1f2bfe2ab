#include "namekeep/lowering/nodes/shapes.h"

#include <algorithm>
#include <utility>

namespace namekeep::lowering {

Integers SizesOf(const Shape& shape) {
  Integers sizes;
  sizes.reserve(shape.size());
  for (const Dim& dim : shape) sizes.push_back(dim.size.value_or(-1));
  return sizes;
}

bool IsFixed(const Shape& shape) {
  return std::all_of(shape.begin(), shape.end(),
                     [](const Dim& dim) { return dim.size.has_value(); });
}

std::optional<int64_t> ProductOfFixed(const Shape& shape) {
  constexpr int64_t kMaxElements = int64_t{1} << 56;
  int64_t product = 1;
  for (const Dim& dim : shape) {
    if (__builtin_mul_overflow(product, dim.size.value_or(1), &product) ||
        product > kMaxElements || product < 0) {
      return std::nullopt;
    }
  }
  return product;
}

bool Agree(const Dim& a, const Dim& b) {
  return !a.size.has_value() || !b.size.has_value() || a.size == b.size;
}

bool Agree(const Shape& a, const Shape& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const Dim& x, const Dim& y) { return Agree(x, y); });
}

std::optional<Shape> Broadcast(const Shape& a, const Shape& b) {
  Shape result = a.size() > b.size() ? a : b;
  const Shape& shorter = a.size() > b.size() ? b : a;
  Dim* dim = result.data() + (result.size() - shorter.size());
  for (const Dim& other : shorter) {
    if (other.size != 1 && !(other == *dim)) {
      if (dim->size != 1 && !Agree(*dim, other)) return std::nullopt;
      if (dim->size == 1 || other.size.has_value()) {
        *dim = other;
      } else if (!dim->size.has_value()) {
        *dim = Dim();  // Either may turn out to be 1.
      }
    }
    ++dim;
  }
  return result;
}

Shape Permuted(const Shape& shape, const Integers& order) {
  Shape result;
  result.reserve(order.size());
  for (const int64_t axis : order) {
    result.push_back(shape[static_cast<size_t>(axis)]);
  }
  return result;
}

Range Range::Within(int64_t size) const {
  const auto place = [&](int64_t index) {
    return std::clamp<int64_t>(index < 0 ? index + size : index,
                               step > 0 ? 0 : -1, step > 0 ? size : size - 1);
  };
  return {place(begin), place(end), step};
}

int64_t Range::Count() const {
  return std::max<int64_t>((end - begin + step + (step > 0 ? -1 : 1)) / step,
                           0);
}

}  // namespace namekeep::lowering
