// The rules of rules.h for windows and weights.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "namekeep/dialects/nn/rules.h"
#include "namekeep/dialects/rules/layers.h"

namespace namekeep::dialects {
namespace {

constexpr std::string_view kImage = "NCHW";

Sizes InOrder(const Sizes& shape, const Integers& order) {
  Sizes ordered;
  for (const int64_t axis : order) {
    ordered.Add(shape[static_cast<size_t>(axis)]);
  }
  return ordered;
}

Sizes ChannelsFirst(NodeFacts& op) {
  const Sizes shape = op.ShapeOf(0, 4);
  return InOrder(shape, OrderTo(op, kImage));
}

Integers FilterOf(NodeFacts& op) {
  Integers sizes = op.ShapeOf(1, 4).Numbers().value_or(Integers(4));
  const auto [least, most] = std::minmax_element(sizes.begin(), sizes.end());
  if (*least >= 1 && *most <= kMaxSize) return sizes;
  op.Fail("the filter ", op.DescribeOperand(1),
          " must have fixed sizes from 1");
  return {1, 1, 1, 1};
}

void SlideWindow(NodeFacts& op, Size channels, const Integers& window) {
  Sizes image = ChannelsFirst(op).With(1, channels);
  const Integers strides = op.Ints("strides", 2, 1);
  const Integers pads = op.Ints("pads", 4, 0);
  const Integers dilations = DilationsOf(op);
  for (size_t i = 0; i < 2; ++i) {
    image.Set(2 + i, Slide(op, image[2 + i],
                           {window[i], strides[i], dilations[i], pads[i],
                            pads[2 + i]}));
  }
  op.Give(InOrder(image, OrderFrom(op, kImage)));
}

void RefuseDilations(NodeFacts& op) {
  if (DilationsOf(op) != Integers{1, 1}) op.Fail("it can have no dilations");
}

void CheckBias(NodeFacts& op, Size channels) {
  if (op.HasOperand(2) &&
      (op.RankOf(2) != 1 || !op.MayEqual(op.ShapeOf(2)[0], channels))) {
    op.FailOnBoth(2, "differ in their channels");
  }
}

}  // namespace

// Where the channels are dynamic, there is one group.
void ConvolvesImage(NodeFacts& op) {
  const Integers filter = FilterOf(op);
  const int64_t channels = ChannelsFirst(op)[1].number().value_or(filter[3]);
  if (channels <= 0 || channels % filter[3] != 0 ||
      filter[0] % (channels / filter[3]) != 0) {
    op.FailOnBoth(1, "differ in their channels");
  }
  CheckBias(op, filter[0]);
  SlideWindow(op, filter[0], {filter[1], filter[2]});
}

void ConvolvesChannels(NodeFacts& op) {
  const Integers filter = FilterOf(op);
  op.Same(ChannelsFirst(op)[1], filter[2], 1, "channels");
  SlideWindow(op, filter[2] * filter[3], {filter[0], filter[1]});
}

void ConvolvesImageBack(NodeFacts& op) {
  RefuseDilations(op);
  const Integers filter = FilterOf(op);
  const Integers strides = op.Ints("strides", 2, 1);
  const Integers pads = op.Ints("pads", 4, -kMaxSize);
  Sizes image = ChannelsFirst(op);
  op.Same(image[1], filter[3], 1, "channels");
  for (size_t i = 0; i < 2; ++i) {
    image.Set(2 + i, (image[2 + i] - 1) * strides[i] + filter[1 + i] - pads[i] -
                         pads[2 + i]);
    if (pads[i] < 0 || image[2 + i].number().value_or(1) < 1) {
      op.Fail("its pads do not fit ", op.DescribeOperand(0));
    }
  }
  op.Give(InOrder(image.With(1, filter[0]), OrderFrom(op, kImage)));
}

void PoolsImage(NodeFacts& op) {
  RefuseDilations(op);
  op.Flag("counts_padding");
  const Integers window = op.Ints("window", 2, 1);
  const Integers pads = op.Ints("pads", 4, 0);
  for (size_t i = 0; i < pads.size(); ++i) {
    if (pads[i] >= window[i % 2]) {
      op.Fail("its pads must be smaller than its window");
    }
  }
  SlideWindow(op, ChannelsFirst(op)[1], window);
}

void ConnectsRows(NodeFacts& op) {
  const Sizes shape = op.HasOperand(2) ? op.ShapeOf(0, 2) : op.ShapeOf(0);
  const Sizes weights = op.ShapeOf(1, 2);
  if (shape.size() < 2 || !op.MayEqual(shape.FromEnd(1), weights[1])) {
    op.FailOnBoth(1, "must be matrices with rows of one length");
  }
  CheckBias(op, weights[0]);
  op.Give(shape.With(shape.size() - 1, weights[0]));
}

void MultipliesMatrices(NodeFacts& op) {
  if (op.RankOf(0) < 2 || op.RankOf(1) < 2) {
    op.FailOnBoth(1, "are no matrices that can be multiplied");
  }
  Multiplies<1>(op);
}

void ResizesSmoothly(NodeFacts& op) {
  AlignmentOf(op);
  const Sizes image = op.ShapeOf(0, 4);
  if (image[1] == 0 || image[2] == 0) {
    op.Fail(op.DescribeOperand(0), " is empty");
  }
  if (op.HasOperand(1) && (op.RankOf(1) != 1 || op.ShapeOf(1)[0] != 2)) {
    op.Fail("its size must have 2 elements");
  }
  const Sizes size =
      op.HasOperand(1) ? op.List(1) : Sizes(op.Ints("size", 2, 1));
  op.Give({image[0], size[0], size[1], image[3]});
}

void ResizesByCells(NodeFacts& op) {
  op.Ints("size", 2, 1, kMaxNearestSize);
  for (const size_t axis : {1, 2}) {
    if (op.ShapeOf(0)[axis].is_number()) continue;
    op.Fail("axis ", axis, " of ", op.DescribeOperand(0),
            " must have a fixed size");
  }
  ResizesSmoothly(op);
}

}  // namespace namekeep::dialects
