#include "namekeep/lowering/from_tflite/tfl_layers.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "namekeep/ir/types.h"
#include "namekeep/lowering/nn_builder.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {
namespace {

using Op = const TflOperator&;
using Pair = std::array<int64_t, 2>;

constexpr std::string_view kActivationOption = "fused_activation_function";
enum Activation : uint8_t {
  kNoActivation,
  kFusedRelu,
  kFusedReluN1To1,
  kFusedRelu6,
  kFusedTanh
};

Pair PositiveOptions(Op op, std::string_view vertical,
                     std::string_view horizontal, int64_t fallback = 0) {
  const auto read = [&](std::string_view name) {
    const int64_t number = op.view.Int(name, fallback);
    if (number < 1 || number > kMaxSize) {
      op.view.Fail("its ", name, " is ", number);
    }
    return std::clamp<int64_t>(number, 1, kMaxSize);
  };
  return {read(vertical), read(horizontal)};
}

bool PadsSame(Op op) {
  constexpr int64_t kSame = 0;
  constexpr int64_t kValid = 1;
  const int64_t padding = op.Option("padding");
  if (padding != kSame && padding != kValid) {
    op.view.Fail("its padding is neither SAME nor VALID");
  }
  return padding == kSame;
}

int64_t SamePadding(int64_t size, int64_t span, int64_t stride) {
  return std::max<int64_t>(
      ((size + stride - 1) / stride - 1) * stride + span - size, 0);
}

// The odd cell of SAME padding goes last.
NnWindow WindowOf(Op op, Pair size) {
  NnWindow window;
  window.strides = PositiveOptions(op, "stride_h", "stride_w");
  window.dilations =
      PositiveOptions(op, "dilation_h_factor", "dilation_w_factor", 1);
  op.view.ShapeOf(op.In(0), 4);
  for (size_t i = 0; i < 2 && PadsSame(op); ++i) {
    // With a stride of 1 any size needs the same.
    const int64_t total = SamePadding(
        window.strides[i] == 1 ? 1 : op.view.FixedSize(op.In(0), 1 + i),
        (size[i] - 1) * window.dilations[i] + 1, window.strides[i]);
    window.padding_before[i] = total / 2;
    window.padding_after[i] = total - total / 2;
  }
  return window;
}

Pair FilterSize(Op op) {
  op.view.ShapeOf(op.In(1), 4);
  return {op.view.FixedSize(op.In(1), 1), op.view.FixedSize(op.In(1), 2)};
}

ValueId WithBias(Op op, ValueId x, size_t index) {
  if (!x.valid() || !op.view.HasOperand(index)) return x;
  ValueId bias = op.In(index);
  const Shape shape = op.view.ShapeOf(bias);
  const Dim channels = op.view.ShapeOf(x).back();
  if (IsFixed(shape) && channels.size.has_value() &&
      ProductOfFixed(shape) != channels.size) {
    op.view.Fail("the bias ", op.view.Describe(bias), " must have ",
                 *channels.size, " elements");
  }
  if (shape.size() != 1) bias = op.nn.Reshape(bias, {-1});
  return op.nn.Add(x, bias);
}

ValueId Resize(Op op, ValueId (NnBuilder::*build)(ValueId, Pair, NnAlignment)) {
  const Integers size = op.Constants(1, 2);
  const bool corners = op.Option("align_corners") != 0;
  const bool half_pixel = op.Option("half_pixel_centers") != 0;
  if (corners && half_pixel) {
    op.view.Fail("it has both align_corners and half_pixel_centers");
  }
  return (op.nn.*build)(op.In(0), {size[0], size[1]},
                        corners      ? NnAlignment::kCorners
                        : half_pixel ? NnAlignment::kHalfPixel
                                     : NnAlignment::kAsymmetric);
}

}  // namespace

ValueId Activated(Op op, ValueId x) {
  switch (const int64_t activation = op.Option(kActivationOption)) {
    case kNoActivation:
      return x;
    case kFusedRelu:
      return op.nn.Relu(x);
    case kFusedReluN1To1:
      return op.nn.Clamp(x, -1, 1);
    case kFusedRelu6:
      return op.nn.Clamp(x, 0, 6);
    case kFusedTanh:
      op.view.Fail(
          "not supported: a fused TANH, which the file asks for and LiteRT's "
          "kernels ignore; make it an operator of its own");
      return x;
    default:
      op.view.Fail("the fused activation ", activation, " is not supported");
      return {};
  }
}

ValueId LowerConv(Op op) {
  const NnWindow window = WindowOf(op, FilterSize(op));
  return Activated(op,
                   WithBias(op, op.nn.Conv2D(op.In(0), op.In(1), window), 2));
}

// The shapes give the multiplier, as in LiteRT: old converters left the option
// wrong.
ValueId LowerDepthwiseConv(Op op) {
  const Pair size = FilterSize(op);
  const NnWindow window = WindowOf(op, size);
  const int64_t channels = op.view.FixedSize(op.In(0), 3);
  if (op.view.FixedSize(op.In(1), 0) != 1 || channels == 0 ||
      op.view.FixedSize(op.In(1), 3) % channels != 0) {
    op.view.Fail("the filter ", op.view.Describe(op.In(1)),
                 " does not fit the channels of ", op.view.Describe(op.In(0)));
    return {};
  }
  const ValueId filter = op.nn.Reshape(
      op.In(1),
      {size[0], size[1], channels, op.view.FixedSize(op.In(1), 3) / channels});
  return Activated(
      op, WithBias(op, op.nn.DepthwiseConv2D(op.In(0), filter, window), 2));
}

// The padding is that of the convolution which leads from the result back.
ValueId LowerTransposeConv(Op op) {
  const Shape result = op.Known(0);
  if (result.size() != 4 ||
      !(result[1].size > 0 && result[1].size <= kMaxSize &&
        result[2].size > 0 && result[2].size <= kMaxSize)) {
    op.view.Fail(op.view.Describe(op.In(0)),
                 " must be four sizes, with a fixed height and width");
    return {};
  }
  const Pair size = FilterSize(op);
  NnWindow window;
  window.strides = PositiveOptions(op, "stride_h", "stride_w");
  for (size_t i = 0; i < 2; ++i) {
    const int64_t wanted = *result[1 + i].size;
    const int64_t full =
        (op.view.FixedSize(op.In(2), 1 + i) - 1) * window.strides[i] + size[i];
    window.padding_before[i] =
        PadsSame(op) ? SamePadding(wanted, size[i], window.strides[i]) / 2 : 0;
    window.padding_after[i] = full - wanted - window.padding_before[i];
  }
  const ValueId x = op.nn.TransposedConv2D(op.In(2), op.In(1), window);
  if (x.valid() && !Agree(op.view.ShapeOf(x), result)) {
    op.view.Fail(op.view.Describe(op.In(0)),
                 " is not the shape of its result, ", op.view.Describe(x));
  }
  return Activated(op, WithBias(op, x, 3));
}

ValueId LowerFullyConnected(Op op) {
  if (op.Option("weights_format") != 0) {
    op.view.Fail("its weights are shuffled");
  }
  ValueId x = op.In(0);
  const Shape shape = op.view.ShapeOf(x);
  const Dim depth = op.view.ShapeOf(op.In(1), 2)[1];
  const bool keeps_rank = op.Option("keep_num_dims") != 0;
  if (keeps_rank ? shape.size() == 1
                 : shape.size() != 2 || !(shape[1] == depth)) {
    x = op.nn.Reshape(x, {-1, op.view.FixedSize(op.In(1), 1)});
  }
  x = WithBias(op, op.nn.FullyConnected(x, op.In(1)), 2);
  return Activated(
      op, keeps_rank && shape.size() == 1 ? op.nn.Reshape(x, {-1}) : x);
}

ValueId LowerAveragePool(Op op) {
  const Pair size = PositiveOptions(op, "filter_height", "filter_width");
  return Activated(op, op.nn.AveragePool2D(op.In(0), size, WindowOf(op, size)));
}

ValueId LowerMaxPool(Op op) {
  const Pair size = PositiveOptions(op, "filter_height", "filter_width");
  return Activated(op, op.nn.MaxPool2D(op.In(0), size, WindowOf(op, size)));
}

ValueId LowerResizeNearest(Op op) {
  return Resize(op, &NnBuilder::ResizeNearest);
}

ValueId LowerResizeBilinear(Op op) {
  return Resize(op, &NnBuilder::ResizeBilinear);
}

}  // namespace namekeep::lowering
