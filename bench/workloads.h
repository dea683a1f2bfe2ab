// Each stage of the work, on each shape, in each format.

#ifndef NAMEKEEP_BENCH_WORKLOADS_H_
#define NAMEKEEP_BENCH_WORKLOADS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "namekeep/bench/shapes.h"
#include "namekeep/ir/module.h"

namespace namekeep::bench {

// What a stage works on, and keeps its result in.
struct Subject {
  std::string bytes;
  Module module;
  Module original;  // For a stage that compares.
};

class Workload {
 public:
  // Those that share a model are neighbours.
  static std::vector<Workload> All();

  // As in "fix/onnx/same".
  std::string name() const;

  // Does all that comes before the stage.
  absl::Status Prepare(size_t nodes, Subject& subject) const;
  // The part to measure. It uses `subject` up.
  absl::Status Run(Subject& subject) const;

  struct Format;
  struct Stage;

 private:
  Workload(const Stage& stage, const Format& format, const Shape& shape)
      : stage_(&stage), format_(&format), shape_(&shape) {}

  const Stage* stage_;
  const Format* format_;
  const Shape* shape_;
};

}  // namespace namekeep::bench

#endif  // NAMEKEEP_BENCH_WORKLOADS_H_
