// Large graphs whose names or structure are hard for a name pass.

#ifndef NAMEKEEP_BENCH_SHAPES_H_
#define NAMEKEEP_BENCH_SHAPES_H_

#include <cstddef>
#include <string_view>

#include "absl/types/span.h"
#include "namekeep/ir/module.h"

namespace namekeep::bench {

struct Shape {
  std::string_view name;
  // Adds about `nodes` nodes after `input`, and returns the last value.
  ValueId (*build)(Module& module, ValueId input, size_t nodes);
  bool has_regions = false;
};

// docs/benchmarks.md describes them.
absl::Span<const Shape> Shapes();

// An ONNX module of Add and If nodes, each with one result.
Module BuildShape(const Shape& shape, size_t nodes);

// 2,000 nodes of one name, and weights of that many bytes in all.
Module BuildWeights(size_t bytes);

}  // namespace namekeep::bench

#endif  // NAMEKEEP_BENCH_SHAPES_H_
