// The rules of rules.h for single elements and for moves.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/algorithm/container.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/nn/rules.h"
#include "namekeep/dialects/rules/elementwise.h"
#include "namekeep/dialects/rules/moves.h"

namespace namekeep::dialects {
namespace {

void CheckScales(NodeFacts& op, const Type& type, const Sizes& shape) {
  const Quantization& given = *type.quantization;
  const auto [least, most] = RangeOf(type.element);
  const bool is_sound =
      given.zero_points.size() == given.scales.size() &&
      std::all_of(given.scales.begin(), given.scales.end(),
                  [](float scale) { return std::isfinite(scale); }) &&
      std::all_of(given.zero_points.begin(), given.zero_points.end(),
                  [&, low = least, high = most](int64_t zero) {
                    return static_cast<double>(zero) >= low &&
                           static_cast<double>(zero) <= high;
                  });
  if (!is_sound) {
    op.Fail("its scales must be finite, and its zero points within ",
            ElementTypeName(type.element));
  }
  const auto axis = static_cast<size_t>(given.axis);
  const auto count = static_cast<int64_t>(given.scales.size());
  if (count > 1 && (axis >= shape.size() || !op.MayEqual(shape[axis], count))) {
    op.Fail(count, " scales do not fit axis ", given.axis, " of ",
            op.DescribeOperand(0));
  }
}

void CheckBlocks(NodeFacts& op, const Quantization& given, const Sizes& shape) {
  const Module& module = op.module();
  const size_t axis = op.Axis(given.axis, shape.size());
  const Size count =
      shape.With(axis, CeilDiv(shape[axis], given.block_size)).Product();
  bool fits = op.ok() && given.block_size > 0 && given.block_size <= kMaxSize;
  for (const TensorId data : {given.block_scales, given.block_zero_points}) {
    if (!fits || !data.valid()) continue;
    fits = CheckData(module, data).ok() &&
           count == static_cast<int64_t>(*ElementCount(
                        module.type_info(module.tensor(data).type)));
  }
  if (!fits) {
    op.Fail("each block of ", op.DescribeOperand(0),
            " needs a scale and a zero point that can be read");
  }
}

}  // namespace

void CastsByName(NodeFacts& op) {
  op.Out(0).element = CastTarget(op);
  Converts(op);
}

void Clamps(NodeFacts& op) {
  if (!(op.Real("min") <= op.Real("max"))) {
    op.Fail("its min must not exceed its max");
  }
  SameShape(op);
}

void ChangesScale(NodeFacts& op) {
  const Type type = QuantizedType(op);
  SameShape(op);
  if (!op.ok()) return;
  if (op.Out(0).element == ElementType::kUnknown) {
    op.Out(0).element = type.element;
  }
  type.quantization->has_blocks()
      ? CheckBlocks(op, *type.quantization, op.ShapeOf(0))
      : CheckScales(op, type, op.ShapeOf(0));
}

void HoldsData(NodeFacts& op) {
  const TensorId data = op.Data("value");
  if (!op.ok()) return;
  op.Out(0) = op.host().FromType(op.module().tensor(data).type);
  op.Out(0).data = data;
}

void JoinsSeveral(NodeFacts& op) {
  if (op.operand_count() < 2) op.Fail("it needs at least two inputs");
  Concatenate(op, op.Int("axis"));
}

void PadsEnds(NodeFacts& op) {
  const Sizes before(op.Ints("before", op.RankOf(0), 0));
  Pad(op, before, Sizes(op.Ints("after", op.RankOf(0), 0)));
}

void TakesShape(NodeFacts& op) {
  const size_t rank = std::min(op.Ints("shape").size(), kMaxRank);
  Reshape(op, Sizes(op.Ints("shape", rank, -1)));
}

void TakesRanges(NodeFacts& op) {
  const size_t rank = op.RankOf(0);
  const Integers begin = op.Ints("begin", rank, INT64_MIN, INT64_MAX);
  const Integers end = op.Ints("end", rank, INT64_MIN, INT64_MAX);
  const Integers steps = op.Ints("steps", rank, -kMaxSize);
  std::vector<Stretch> stretches(rank);
  for (size_t i = 0; i < rank; ++i) {
    if (steps[i] == 0) op.Fail("its step along axis ", i, " is 0");
    stretches[i] = {begin[i], end[i], steps[i]};
  }
  Slice(op, stretches);
}

void TakesOrder(NodeFacts& op) {
  const Integers order = op.Ints("order", op.RankOf(0), 0);
  if (absl::c_any_of(order,
                     [&](size_t axis) { return axis >= order.size(); })) {
    op.Fail("its order must have each axis of ", op.DescribeOperand(0),
            " once");
  }
  Transpose(op, Sizes(order));
}

void DropsAxes(NodeFacts& op) {
  const Sizes axes(AxesOf(op, op.RankOf(0)));
  if (axes.empty()) op.Fail("it needs an axis");
  Squeeze(op, axes);
}

}  // namespace namekeep::dialects
