// The rules of shape_rules.h for windows and weights.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/strings/str_join.h"
#include "namekeep/lowering/nodes/shape_rules.h"

namespace namekeep::lowering {
namespace {

constexpr std::string_view kImage = "NCHW";

Shape ImageOf(NodeView& op) {
  return Permuted(op.ShapeOf(op.Operand(0), 4), op.OrderTo(kImage));
}

Integers FilterOf(NodeView& op) {
  const ValueId filter = op.Operand(1);
  Integers sizes = SizesOf(op.ShapeOf(filter, 4));
  if (*std::min_element(sizes.begin(), sizes.end()) < 1) {
    op.Fail("the filter ", op.Describe(filter),
            " must have fixed sizes from 1");
    sizes.assign(4, 1);
  }
  return sizes;
}

// The result of a window's way over the image.
Shape Slide(NodeView& op, const Dim& channels, const Integers& window) {
  Shape image = ImageOf(op);
  const Integers strides = op.Ints("strides", 2, 1);
  const Integers pads = op.Ints("pads", 4, 0);
  const Integers dilations = DilationsOf(op);
  image[1] = channels;
  for (size_t i = 0; i < 2; ++i) {
    Dim& dim = image[2 + i];
    const int64_t growth =
        pads[i] + pads[2 + i] - ((window[i] - 1) * dilations[i] + 1);
    if (!dim.size.has_value()) {
      if (growth != -1 || strides[i] != 1) dim = Dim();
    } else if (*dim.size + growth < 0) {
      op.Fail("its window is larger than ", op.Describe(op.Operand(0)));
    } else {
      dim.size = (*dim.size + growth) / strides[i] + 1;
    }
  }
  return Permuted(image, op.OrderFrom(kImage));
}

void RefuseDilations(NodeView& op) {
  if (DilationsOf(op) != Integers{1, 1}) op.Fail("it can have no dilations");
}

void CheckBias(NodeView& op, const Dim& channels) {
  if (op.HasOperand(2) && !Agree(op.ShapeOf(op.Operand(2)), {channels})) {
    op.FailOnBoth(2, "differ in their channels");
  }
}

}  // namespace

// Where the channels are dynamic, there is one group.
Shape ConvShape(NodeView& op) {
  const Integers filter = FilterOf(op);
  const int64_t channels = ImageOf(op)[1].size.value_or(filter[3]);
  if (channels == 0 || channels % filter[3] != 0 ||
      filter[0] % (channels / filter[3]) != 0) {
    op.FailOnBoth(1, "differ in their channels");
  }
  CheckBias(op, Dim::Fixed(filter[0]));
  return Slide(op, Dim::Fixed(filter[0]), {filter[1], filter[2]});
}

Shape FullyConnectedShape(NodeView& op) {
  Shape shape = op.HasOperand(2) ? op.ShapeOf(op.Operand(0), 2) : SameShape(op);
  const Shape weights = op.ShapeOf(op.Operand(1), 2);
  if (shape.size() < 2 || !Agree(shape.back(), weights[1])) {
    op.FailOnBoth(1, "must be matrices with rows of one length");
    return {};
  }
  CheckBias(op, weights[0]);
  shape.back() = weights[0];
  return shape;
}

Shape MatMulShape(NodeView& op) {
  const Shape left = SameShape(op);
  const Shape right = op.ShapeOf(op.Operand(1));
  std::optional<Shape> shape;
  if (left.size() >= 2 && right.size() >= 2 &&
      Agree(left.back(), right[right.size() - 2])) {
    shape = Broadcast({left.begin(), left.end() - 2},
                      {right.begin(), right.end() - 2});
  }
  if (!shape.has_value()) {
    op.FailOnBoth(1, "are no matrices that can be multiplied");
    return {};
  }
  shape->insert(shape->end(), {left[left.size() - 2], right.back()});
  return *shape;
}

Shape DepthwiseConvShape(NodeView& op) {
  const Integers filter = FilterOf(op);
  if (!Agree(ImageOf(op)[1], Dim::Fixed(filter[2]))) {
    op.FailOnBoth(1, "differ in their channels");
  }
  return Slide(op, Dim::Fixed(filter[2] * filter[3]), {filter[0], filter[1]});
}

Shape TransposedConvShape(NodeView& op) {
  RefuseDilations(op);
  const Integers filter = FilterOf(op);
  const Integers strides = op.Ints("strides", 2, 1);
  const Integers pads = op.Ints("pads", 4, -kMaxSize);
  Shape image = ImageOf(op);
  if (!Agree(image[1], Dim::Fixed(filter[3]))) {
    op.FailOnBoth(1, "differ in their channels");
  }
  image[1] = Dim::Fixed(filter[0]);
  for (size_t i = 0; i < 2; ++i) {
    Dim& dim = image[2 + i];
    dim = dim.size.has_value()
              ? Dim::Fixed((*dim.size - 1) * strides[i] + filter[1 + i] -
                           pads[i] - pads[2 + i])
              : Dim();
    if (pads[i] < 0 || dim.size.value_or(1) < 1) {
      op.Fail("its pads do not fit ", op.Describe(op.Operand(0)));
    }
  }
  return Permuted(image, op.OrderFrom(kImage));
}

Shape PoolShape(NodeView& op) {
  RefuseDilations(op);
  op.Int("counts_padding", 0);
  const Integers window = op.Ints("window", 2, 1);
  const Integers pads = op.Ints("pads", 4, 0);
  for (size_t i = 0; i < pads.size(); ++i) {
    if (pads[i] >= window[i % 2]) {
      op.Fail("its pads must be smaller than its window");
    }
  }
  return Slide(op, ImageOf(op)[1], window);
}

Shape ResizeShape(NodeView& op) {
  AlignmentOf(op);
  const Shape image = op.ShapeOf(op.Operand(0), 4);
  if (image[1].size == 0 || image[2].size == 0) {
    op.Fail(op.Describe(op.Operand(0)), " is empty");
  }
  if (op.HasOperand(1)) {
    if (op.ShapeOf(op.Operand(1)) != Shape{Dim::Fixed(2)}) {
      op.Fail("its size must have 2 elements");
    }
    return {image[0], Dim(), Dim(), image[3]};
  }
  const Integers size = op.Ints("size", 2, 1);
  return {image[0], Dim::Fixed(size[0]), Dim::Fixed(size[1]), image[3]};
}

Shape ResizeNearestShape(NodeView& op) {
  op.Ints("size", 2, 1, kMaxNearestSize);
  op.FixedSize(op.Operand(0), 1);
  op.FixedSize(op.Operand(0), 2);
  return ResizeShape(op);
}

std::string_view AlignmentOf(NodeView& op) {
  const std::string_view alignment = op.Text("alignment");
  if (std::count(kAlignments.begin(), kAlignments.end(), alignment) == 0) {
    op.Fail("its alignment must be one of ", absl::StrJoin(kAlignments, ", "));
  }
  return alignment;
}

Integers DilationsOf(NodeView& op) {
  return op.module().FindAttribute(op.node(), "dilations") != nullptr
             ? op.Ints("dilations", 2, 1)
             : Integers{1, 1};
}

}  // namespace namekeep::lowering
