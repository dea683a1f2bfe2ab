#include "namekeep/matching/evidence/geometry.h"

#include "absl/algorithm/container.h"
#include "namekeep/dialects/core/numbers.h"

namespace namekeep::matching {
namespace {

using dialects::Role;
using normal::Ints;
using Places = std::vector<uint64_t>;

// One model may fix the batch at 1 that the other leaves open.
uint64_t SizeAt(const SymbolicShape& shape, size_t axis) {
  constexpr int64_t kAnySize = 1009;
  return shape[axis].number().value_or(axis == 0 ? 1 : kAnySize);
}

uint64_t StrideAt(const SymbolicShape& shape, size_t axis) {
  uint64_t stride = 1;
  while (++axis < shape.size()) stride *= SizeAt(shape, axis);
  return stride;
}

// The size and the stride of each run of those axes that lie together.
Places RunsOf(const SymbolicShape& shape, const Ints& axes) {
  Places runs;
  for (const int64_t axis : axes) {
    const uint64_t size = SizeAt(shape, axis);
    const uint64_t stride = StrideAt(shape, axis);
    if (size == 1) continue;
    if (runs.empty() || runs.back() != size * stride) {
      runs.insert(runs.end(), {1, 0});
    }
    runs[runs.size() - 2] *= size;
    runs.back() = stride;
  }
  return runs;
}

// For each axis that changes: its span, and the result's start and span in it.
std::optional<Geometry> OfWindow(const SymbolicShape& from,
                                 const SymbolicShape& to, const Ints& starts,
                                 const Ints& steps) {
  Geometry window;
  for (size_t axis = 0; axis < from.size(); ++axis) {
    if (from[axis] == to[axis] && starts[axis] == 0 && steps[axis] == 1) {
      continue;
    }
    if (!to[axis].is_number()) return std::nullopt;
    const uint64_t stride = StrideAt(from, axis);
    window.places.insert(
        window.places.end(),
        {SizeAt(from, axis) * stride, starts[axis] * stride,
         SizeAt(to, axis) * stride, (steps[axis] - uint64_t{1}) * stride});
  }
  return window;
}

std::optional<Geometry> OfSlice(const normal::Facts& facts, NodeId node,
                                const Ints& axes, const SymbolicShape& from,
                                const SymbolicShape& to) {
  const Ints given_starts = facts.ListOf(node, "starts").value_or(Ints());
  const std::optional<Ints> given_steps = facts.ListOf(node, "steps");
  if (given_starts.size() != axes.size() || !given_steps.has_value()) {
    return std::nullopt;
  }
  Ints starts(from.size(), 0);
  Ints steps(from.size(), 1);
  for (size_t i = 0; i < axes.size(); ++i) {
    const auto size = static_cast<int64_t>(SizeAt(from, axes[i]));
    starts[axes[i]] = given_starts[i] + (given_starts[i] < 0 ? size : 0);
    if (i < given_steps->size()) steps[axes[i]] = (*given_steps)[i];
  }
  return OfWindow(from, to, starts, steps);
}

// The sort of its elements. Then, for each run of the result's axes, how many
// operands are broadcast along it: a row times a column is no column times a
// row.
std::optional<Geometry> OfBroadcast(const normal::Facts& facts, NodeId node,
                                    const InferredType& result) {
  constexpr uint64_t kVarying = 1 << 16;
  const SymbolicShape whole = result.shape.value_or(SymbolicShape());
  Geometry runs = {{}, SIZE_MAX};
  for (size_t axis = 0; axis < whole.size(); ++axis) {
    const size_t place = whole.size() - axis;
    uint64_t count = 0;
    for (const ValueId operand : facts.module().operands(node)) {
      const std::optional<SymbolicShape>& own = facts.ShapeOf(operand);
      if (own.has_value() && own->Product() != 1 &&
          (own->size() < place || own->FromEnd(place) == 1)) {
        count += facts.IsFixed(operand) ? 1 : kVarying;
      }
    }
    // Constants are broadcast over a batch that another model may not have.
    const bool is_batch = runs.places.empty() && count > 0 && count < kVarying;
    if (SizeAt(whole, axis) == 1 || is_batch ||
        (!runs.places.empty() && runs.places.back() == count)) {
      continue;
    }
    runs.places.push_back(count);
  }
  if (runs.places == Places{0}) runs.places.clear();
  runs.places.push_back(dialects::IsFloat(result.element)   ? 0
                        : dialects::IsWhole(result.element) ? 1
                                                            : 2);
  return runs;
}

}  // namespace

std::optional<Geometry> GeometryOf(const normal::Facts& facts, NodeId node) {
  const dialects::Operator& row = facts.RowOf(node);
  const absl::Span<const ValueId> results = facts.module().results(node);
  if (results.empty()) return std::nullopt;
  const InferredType& result = facts.types().Of(results[0]);
  if (row.Has(dialects::kPointwise)) return OfBroadcast(facts, node, result);
  if (row.role == Role::kMatrix) return Geometry{{}, 2};
  const std::optional<SymbolicShape>& from =
      facts.ShapeOf(facts.Operand(node, 0));
  if (!from.has_value() || !result.shape.has_value()) return std::nullopt;
  if (row.role == Role::kLayer) {
    Geometry window = {{}, SIZE_MAX};
    for (const std::string_view name :
         {"strides", "dilations", "kernel_shape"}) {
      if (name == "kernel_shape" && facts.Operand(node, 1).valid()) break;
      for (const int64_t size : facts.ListOf(node, name).value_or(Ints())) {
        if (size != 1) window.places.push_back(size);
      }
      window.places.push_back(0);
    }
    return window;
  }
  if (row.role == Role::kPad) {
    Ints starts = facts.ListOf(node, "pads").value_or(Ints());
    if (starts.size() != 2 * from->size()) return std::nullopt;
    return OfWindow(*from, *result.shape, starts, Ints(from->size(), 1));
  }
  const bool gathers =
      row.OperandRole(1) == "indices" && facts.module().op(node) == "Gather";
  std::optional<Ints> axes = row.Has(dialects::kWorksAlongAxes) ||
                                     row.Has(dialects::kTransposes) || gathers
                                 ? facts.AxesOf(node)
                                 : std::nullopt;
  if (!axes.has_value()) return std::nullopt;
  if (row.OperandRole(1) == "starts") {
    return OfSlice(facts, node, *axes, *from, *result.shape);
  }
  if (!row.Has(dialects::kTransposes)) absl::c_sort(*axes);
  if (row.Has(dialects::kJoins)) {
    return Geometry{RunsOf(*result.shape, *axes), SIZE_MAX};
  }
  return Geometry{RunsOf(*from, *axes), gathers ? 2U : 1U};
}

}  // namespace namekeep::matching
