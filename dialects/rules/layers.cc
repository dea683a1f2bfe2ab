#include "namekeep/dialects/rules/layers.h"

#include <cstddef>

namespace namekeep::dialects {

Size Slide(NodeFacts& op, Size size, const Window& window) {
  op.Mixes(size);
  if (window.stride < 1 || window.dilation < 1) {
    op.Fail("its strides and dilations must be at least 1");
    return {};
  }
  if (window.keeps_size) return CeilDiv(size, window.stride);
  const Size reach = (window.size - 1) * window.dilation + 1;
  if (window.is_pool) op.Note({AxisUse::kCovers, size, reach});
  const Size room = size + window.before + window.after - reach;
  const Size count = (window.rounds_up ? CeilDiv(room, window.stride)
                                       : FloorDiv(room, window.stride)) +
                     1;
  if (count.number().value_or(1) < 1) {
    op.Fail("its window is larger than ", op.DescribeOperand(0));
  }
  // No window starts in the padding at the end.
  return window.rounds_up && !IsAtLeast(reach, window.after + window.stride)
             ? Min(count, CeilDiv(size + window.before, window.stride))
             : count;
}

Sizes MatrixProduct(NodeFacts& op, const Sizes& left, const Sizes& right,
                    size_t other) {
  const Size inner = right.FromEnd(right.size() > 1 ? 2 : 1);
  if (left.empty() || right.empty() || !op.MayEqual(left.FromEnd(1), inner)) {
    op.FailOnBoth(other, "are no matrices that can be multiplied");
  }
  op.Mixes({left.FromEnd(1), inner});
  Sizes shape = op.Broadcast(left.WithoutLast(2), right.WithoutLast(2), other);
  if (left.size() > 1) shape.Add(left.FromEnd(2));
  if (right.size() > 1) shape.Add(right.FromEnd(1));
  return shape;
}

Size Divided(NodeFacts& op, Size size, Size divisor) {
  if (size.is_number() && divisor.is_number() &&
      !ExactQuotient(size, divisor).is_number()) {
    op.Fail("the size ", *size.number(), " in ", op.DescribeOperand(0),
            " is no multiple of ", *divisor.number());
  }
  return FloorDiv(size, divisor);
}

}  // namespace namekeep::dialects
