#include "namekeep/lowering/from_tflite/tfl_movements.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {
namespace {

using Op = const TflOperator&;

ValueId ReshapeTo(Op op, ValueId x, const Shape& shape) {
  const Integers sizes = SizesOf(shape);
  if (std::count(sizes.begin(), sizes.end(), -1) > 1) {
    op.view.Fail("its result may have only one dynamic size");
  }
  return op.nn.Reshape(x, sizes);
}

// As LiteRT: the second input if it is a vector of int32, else the option.
Shape WantedShape(Op op) {
  const bool has_option =
      op.module.FindAttribute(op.view.node(), "new_shape") != nullptr;
  if (op.view.HasOperand(1) && op.view.ShapeOf(op.In(1)).size() == 1 &&
      (!has_option || op.view.ElementOf(op.In(1)) == ElementType::kInt32)) {
    return op.Known(1);
  }
  Integers sizes = has_option ? op.view.Ints("new_shape") : Integers();
  if (sizes == Integers{0}) sizes.clear();  // Old converters wrote a scalar so.
  return *Type::Dense(ElementType::kUnknown, sizes).shape;
}

ValueId SliceBy(Op op, const std::vector<Range>& ranges) {
  Integers begin;
  Integers end;
  Integers steps;
  for (const Range& range : ranges) {
    begin.push_back(range.begin);
    end.push_back(range.end);
    steps.push_back(range.step);
  }
  return op.nn.Slice(op.In(0), begin, end, steps);
}

bool HasBit(Op op, std::string_view mask, size_t entry) {
  return entry < 32 && (op.Option(mask) >> entry & 1) != 0;
}

// One entry of a STRIDED_SLICE, with its masks applied.
Range Masked(Op op, Range range, size_t entry, size_t axis) {
  const bool is_open = HasBit(op, "begin_mask", entry);
  if (HasBit(op, "shrink_axis_mask", entry)) {
    const int64_t size =
        op.view.ShapeOf(op.In(0))[axis].size.value_or(kMaxSize);
    const int64_t index = !is_open ? range.begin : range.step > 0 ? 0 : -1;
    if (index < -size || index >= size) {
      op.view.Fail("axis ", axis, " of ", op.view.Describe(op.In(0)),
                   " has no index ", index);
    }
    return {index, index == -1 ? INT64_MAX : index + 1, 1};
  }
  if (is_open) range.begin = range.step > 0 ? 0 : -1;
  if (HasBit(op, "end_mask", entry)) {
    range.end = range.step > 0 ? INT64_MAX : INT64_MIN;
  } else if (op.Option("offset") != 0) {
    range.end += range.Within(op.view.FixedSize(op.In(0), axis)).begin;
  }
  return range;
}

}  // namespace

ValueId LowerReshape(Op op) {
  const Shape wanted = WantedShape(op);
  if (IsFixed(wanted)) return op.nn.Reshape(op.In(0), SizesOf(wanted));
  // As in [batch, -1], where the -1 is in truth the fixed one.
  return ReshapeTo(
      op, op.In(0),
      Reshaped(op.view.ShapeOf(op.In(0)), wanted).value_or(wanted));
}

ValueId LowerSqueeze(Op op) {
  const Shape shape = op.view.ShapeOf(op.In(0));
  std::set<size_t> listed;
  if (op.module.FindAttribute(op.view.node(), "squeeze_dims") != nullptr) {
    for (const int64_t axis : op.view.Ints("squeeze_dims")) {
      listed.insert(op.view.Axis(axis, shape.size()));
    }
  }
  Shape kept;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (listed.empty() ? op.view.FixedSize(op.In(0), i) != 1
                       : listed.count(i) == 0) {
      kept.push_back(shape[i]);
    } else if (!Agree(shape[i], Dim::Fixed(1))) {
      op.view.Fail("axis ", i, " of ", op.view.Describe(op.In(0)),
                   " is not of size 1");
    }
  }
  return ReshapeTo(op, op.In(0), kept);
}

ValueId LowerTranspose(Op op) {
  Integers order = op.Constants(1, op.view.ShapeOf(op.In(0)).size());
  for (int64_t& axis : order) {
    axis = static_cast<int64_t>(op.view.Axis(axis, order.size()));
  }
  return op.nn.Transpose(op.In(0), order);
}

ValueId LowerPad(Op op) {
  const Integers pairs = op.Constants(1, 2 * op.view.ShapeOf(op.In(0)).size());
  // LiteRT's PAD shares its kernel with PADV2, and would pad with that input.
  if (op.view.HasOperand(2)) op.view.Fail("it must have 2 inputs");
  Integers before;
  Integers after;
  for (size_t i = 0; i < pairs.size(); ++i) {
    (i % 2 == 0 ? before : after).push_back(pairs[i]);
  }
  return op.nn.Pad(op.In(0), before, after);
}

ValueId LowerSlice(Op op) {
  const Shape shape = op.view.ShapeOf(op.In(0));
  const Integers begin = op.Constants(1, shape.size());
  const Integers sizes = op.Constants(2, shape.size());
  std::vector<Range> ranges;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (begin[i] < 0 || sizes[i] < -1 ||
        begin[i] + std::max<int64_t>(sizes[i], 0) >
            shape[i].size.value_or(kMaxSize)) {
      op.view.Fail("the slice lies outside axis ", i, " of ",
                   op.view.Describe(op.In(0)));
    }
    ranges.push_back(
        {begin[i], sizes[i] == -1 ? INT64_MAX : begin[i] + sizes[i], 1});
  }
  return SliceBy(op, ranges);
}

ValueId LowerStridedSlice(Op op) {
  const size_t rank = op.view.ShapeOf(op.In(0)).size();
  const Integers begin = op.Constants(1);
  const Integers end = op.Constants(2, begin.size());
  const Integers steps = op.Constants(3, begin.size());
  size_t listed = 0;
  for (size_t i = 0; i < begin.size(); ++i) {
    listed += HasBit(op, "ellipsis_mask", i) || HasBit(op, "new_axis_mask", i)
                  ? 0
                  : 1;
  }
  if (listed > rank) {
    op.view.Fail("it slices more axes than ", op.view.Describe(op.In(0)),
                 " has");
  }
  if (!op.view.ok()) return {};

  std::vector<Range> ranges;
  std::vector<std::optional<size_t>> result_axes;  // Absent for a new one.
  const auto take_whole = [&](size_t count) {
    for (; count > 0; --count, ranges.emplace_back()) {
      result_axes.emplace_back(ranges.size());
    }
  };
  size_t unlisted = rank - listed;
  bool changes_axes = false;
  for (size_t i = 0; i < begin.size(); ++i) {
    if (HasBit(op, "ellipsis_mask", i)) {
      take_whole(std::exchange(unlisted, 0));
    } else if (HasBit(op, "new_axis_mask", i)) {
      changes_axes = true;
      result_axes.emplace_back();
    } else {
      const bool shrinks = HasBit(op, "shrink_axis_mask", i);
      changes_axes |= shrinks;
      if (!shrinks) result_axes.emplace_back(ranges.size());
      ranges.push_back(
          Masked(op, {begin[i], end[i], steps[i]}, i, ranges.size()));
    }
  }
  take_whole(unlisted);
  const ValueId slice = SliceBy(op, ranges);
  if (!changes_axes || !slice.valid()) return slice;
  const Shape sliced = op.view.ShapeOf(slice);
  Shape shape;
  for (const std::optional<size_t> axis : result_axes) {
    shape.push_back(axis.has_value() ? sliced[*axis] : Dim::Fixed(1));
  }
  return ReshapeTo(op, slice, shape);
}

}  // namespace namekeep::lowering
