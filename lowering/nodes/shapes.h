// Arithmetic on shapes whose sizes may be unknown.

#ifndef NAMEKEEP_LOWERING_NODES_SHAPES_H_
#define NAMEKEEP_LOWERING_NODES_SHAPES_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "namekeep/dialects/core/node_reader.h"
#include "namekeep/ir/types.h"

namespace namekeep::lowering {

using Shape = std::vector<Dim>;
using Integers = std::vector<int64_t>;

using dialects::kMaxRank;
using dialects::kMaxSize;

// With -1 for each size that is not fixed.
Integers SizesOf(const Shape& shape);
bool IsFixed(const Shape& shape);

// Of the fixed sizes alone; absent if it is too large to count bytes with.
std::optional<int64_t> ProductOfFixed(const Shape& shape);

// Whether one tensor could have both.
bool Agree(const Dim& a, const Dim& b);
bool Agree(const Shape& a, const Shape& b);

// As NumPy's. Absent if the two do not fit.
std::optional<Shape> Broadcast(const Shape& a, const Shape& b);

// Axis i of the result is axis `order[i]`.
Shape Permuted(const Shape& shape, const Integers& order);

// Part of an axis, as Python's begin:end:step.
struct Range {
  int64_t begin = 0;
  int64_t end = INT64_MAX;
  int64_t step = 1;

  // With both ends inside an axis of `size`, or just past it.
  Range Within(int64_t size) const;
  // For a range that Within gave.
  int64_t Count() const;
  bool IsWhole() const { return begin == 0 && end == INT64_MAX && step == 1; }
};

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_SHAPES_H_
