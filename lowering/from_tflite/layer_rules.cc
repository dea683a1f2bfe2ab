// Operators with weights or a window.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/dialects/nn/attributes.h"
#include "namekeep/lowering/from_tflite/tfl_rules.h"
#include "namekeep/lowering/nodes/elements.h"

namespace namekeep::lowering {
namespace {

bool PadsSame(TflOperator& op) {
  constexpr int64_t kSame = 0;
  constexpr int64_t kValid = 1;
  const int64_t padding = op.Option("padding");
  if (padding != kSame && padding != kValid) {
    op.Fail("its padding is neither SAME nor VALID");
  }
  return padding == kSame;
}

Size SamePadding(const Size& size, int64_t span, int64_t stride) {
  if (stride == 1) return span - 1;
  return (((size + (stride - 1)) / stride - 1) * stride + span - size)
      .With("Max", 0);
}

// How a window moves over the axes between the batch and the channels.
struct Window {
  Window(TflOperator& op, const Term& x, const Integers& size,
         std::string_view axes) {
    op.ShapeOf(x.id(), axes.size() + 2);
    for (size_t i = 0; i < axes.size(); ++i) {
      strides.push_back(
          op.PositiveOption(absl::StrCat("stride_", axes.substr(i, 1))));
      dilations.push_back(op.PositiveOption(
          absl::StrCat("dilation_", axes.substr(i, 1), "_factor"), 1));
      spans.push_back((size[i] - 1) * dilations[i] + 1);
      const Size total =
          PadsSame(op) ? SamePadding(x.size(1 + i), spans[i], strides[i]) : 0;
      before.Add(total / 2);
      after.Add(total - before[i]);  // The odd cell goes last.
    }
  }

  bool has_fixed_pads() const { return after.is_fixed(); }

  Term Padded(const Term& x, std::optional<Term> value = std::nullopt) const {
    return x.Pad(Join({{0}, before, {0}}), Join({{0}, after, {0}}), value);
  }

  // Pads that are not fixed must have been added already.
  Attributes With(Attributes attributes) const {
    attributes.emplace_back("strides", strides);
    attributes.emplace_back("pads", has_fixed_pads()
                                        ? SizesOf(Join({before, after}).dims())
                                        : Integers(4));
    attributes.emplace_back("layout", "NHWC");
    if (dilations != Integers{1, 1}) {
      attributes.emplace_back("dilations", dilations);
    }
    return attributes;
  }

  Integers strides;
  Integers dilations;
  Integers spans;
  Sizes before;
  Sizes after;
};

Integers FixedSizes(TflOperator& op, size_t operand, size_t first,
                    size_t count) {
  Integers sizes;
  for (const int64_t axis : AxesFrom(first, count)) {
    sizes.push_back(op.FixedSize(op.Operand(operand), axis));
  }
  return sizes;
}

// `filter` is OHWI.
Term Convolved(TflOperator& op, const Term& filter) {
  const Term x = op.In(0);
  const Window window(op, x, FixedSizes(op, 1, 1, 2), "hw");
  Terms operands = {window.has_fixed_pads() ? x : window.Padded(x), filter};
  if (op.HasOperand(2)) operands.push_back(op.Bias(2, 0, 1, filter.size(0)));
  return op.Make("Conv2D", operands, window.With({}));
}

Results Conv(TflOperator& op) { return Convolved(op, op.Weights(1)); }

// A group for each channel. The shapes give the multiplier, as in LiteRT: old
// converters left the option wrong.
Results DepthwiseConv(TflOperator& op) {
  const int64_t channels = op.FixedSize(op.Operand(0), 3);
  const Integers filter = FixedSizes(op, 1, 0, 4);
  if (filter[0] != 1 || channels == 0 || filter[3] % channels != 0) {
    op.Fail("the filter ", op.Describe(op.Operand(1)),
            " does not fit the channels of ", op.Describe(op.Operand(0)));
  }
  return Convolved(op, op.Weights(1).Transpose({3, 1, 2, 0}));
}

Results Conv3D(TflOperator& op) {
  const Term x = op.In(0);
  const Integers filter = FixedSizes(op, 1, 0, 5);
  const Window window(op, x, filter, "dhw");
  const Term padded = window.Padded(x);
  Sizes result = {x.size(0), filter[4]};
  for (size_t i = 0; i < 3; ++i) {
    result.Add((padded.size(1 + i) - window.spans[i]) / window.strides[i] + 1);
  }
  if (!Agree(x.size(4).dim(), Dim::Fixed(filter[3]))) {
    op.FailOnBoth(1, "differ in their channels");
  }
  const Term y =
      padded.MoveAxis(4, 1)
          .With("ConvND", op.In(1).Transpose({4, 3, 0, 1, 2}),
                {{"strides", window.strides}, {"dilations", window.dilations}})
          .Having(result.dims())
          .MoveAxis(1, 4);
  return op.HasOperand(2) ? y + op.In(2) : y;
}

// The padding is that of the convolution which leads from the result back.
Results TransposeConv(TflOperator& op) {
  const Sizes wanted = op.Elements(0, 4);
  const Integers size = FixedSizes(op, 1, 1, 2);
  const Integers strides = {op.PositiveOption("stride_h"),
                            op.PositiveOption("stride_w")};
  const Term x = op.In(2);
  Sizes before;
  Sizes after;
  for (size_t i = 0; i < 2; ++i) {
    before.Add(
        PadsSame(op) ? SamePadding(wanted[1 + i], size[i], strides[i]) / 2 : 0);
    after.Add((x.size(1 + i) - 1) * strides[i] + size[i] - wanted[1 + i] -
              before[i]);
  }
  const Sizes pads = Join({before, after});
  Term y =
      x.With("TransposedConv2D", op.Weights(1),
             {{"strides", strides},
              {"pads", pads.is_fixed() ? SizesOf(pads.dims()) : Integers(4)},
              {"layout", "NHWC"}});
  if (!pads.is_fixed()) {
    y = y.Pad({0, 0 - before[0], 0 - before[1], 0},
              {0, 0 - after[0], 0 - after[1], 0})
            .Having({Dim(), wanted[1].dim(), wanted[2].dim()});
  }
  if (!Agree(y.shape(), wanted.dims())) {
    op.Fail(op.Describe(op.Operand(0)), " is not the shape of its result, ",
            op.Describe(y.id()));
  }
  return op.HasOperand(3) ? y + op.Bias(3, 2, 1, y.size(3)) : y;
}

Term Pooled(TflOperator& op, const Term& x, std::string_view how) {
  const Integers size = {op.PositiveOption("filter_height"),
                         op.PositiveOption("filter_width")};
  const Window window(op, x, size, "hw");
  const auto pool = [&](const Term& image) {
    return image.Apply(how, window.With({{"window", size}}));
  };
  if (window.has_fixed_pads()) return pool(x);
  if (how == "MaxPool2D") {
    return pool(window.Padded(x, x.Like(RangeOf(x.element()).first)));
  }
  const Term sum = pool(window.Padded(x));
  return sum /
         pool(window.Padded(x.Like(1).Expand({1, x.size(1), x.size(2), 1})));
}

Results AveragePool(TflOperator& op) {
  return Pooled(op, op.In(0), "AveragePool2D");
}

Results MaxPool(TflOperator& op) { return Pooled(op, op.In(0), "MaxPool2D"); }

Results L2Pool(TflOperator& op) {
  const Term x = op.In(0);
  return Pooled(op, x * x, "AveragePool2D").Apply("Sqrt");
}

Results FullyConnected(TflOperator& op) {
  const Term x = op.In(0);
  const Term weights = op.Weights(1);
  const Shape matrix = op.ShapeOf(weights.id(), 2);
  const bool keeps_rank = op.Option("keep_num_dims") != 0 && x.rank() != 2;
  // Integers fuse only as matrices, and floats best in their own rank.
  if (keeps_rank && x.rank() > 2 && IsReal(op.Stored(0).element())) {
    const Term y = x.With("FullyConnected", weights);
    return op.HasOperand(2) ? y + op.Bias(2, 0, 1, weights.size(0)) : y;
  }
  const bool is_matrix = x.rank() == 2 && x.shape()[1] == matrix[1];
  Terms operands = {is_matrix ? x : x.Reshape({-1, weights.size(1)}), weights};
  if (op.HasOperand(2)) operands.push_back(op.Bias(2, 0, 1, weights.size(0)));
  const Term y = op.Make("FullyConnected", operands);
  if (!keeps_rank) return y;
  return y.Reshape(
      op.Stored(0).sizes().Replacing(x.rank() - 1, weights.size(0)));
}

Results BatchMatMul(TflOperator& op) {
  const auto adjoint = [&](const Term& x, std::string_view option) {
    return op.Option(option) != 0 ? x.MoveAxis(x.rank() - 1, x.rank() - 2) : x;
  };
  const Term left = adjoint(op.In(0), "adj_x");
  return left.With("MatMul", adjoint(op.Weights(1), "adj_y"));
}

// On signed integers, LiteRT's bilinear kernel has its scale in fixed point.
constexpr int64_t kScaleUnit = 1 << 10;

bool HasCoarseScale(TflOperator& op) {
  const ElementType element = op.Stored(0).element();
  return op.name() == "RESIZE_BILINEAR" &&
         (element == ElementType::kInt8 || element == ElementType::kInt16);
}

// For what ONNX's Resize cannot do: by LiteRT's own formulas, in single
// precision.
Term ResizedAlong(TflOperator& op, const Term& x, size_t axis,
                  const Size& size) {
  const Term from = op.Scalar(x.size(axis)).Cast(ElementType::kFloat32);
  const Term to = op.Scalar(size).Cast(ElementType::kFloat32);
  const Term last = from - 1;
  const bool corners = op.Option("align_corners") != 0;
  const double half = op.Option("half_pixel_centers") != 0 ? 0.5 : 0;
  Term scale = corners ? last / (to - 1).With("Max", 1) : from / to;
  const Term cells = op.Count(size).Cast(ElementType::kFloat32);
  Term place = (cells + half) * scale;
  if (HasCoarseScale(op)) {
    scale = (scale * kScaleUnit + 0.5).Apply("Floor");
    place = (cells * scale + (scale * half).Apply("Floor")) / kScaleUnit;
  }
  if (op.name() == "RESIZE_NEAREST_NEIGHBOR") {
    return x.Gather(
        (corners ? place + 0.5 : place).Apply("Floor").With("Min", last), axis);
  }
  place = (place - half).With("Max", 0).With("Min", last);
  const Term low = x.Gather(place.Apply("Floor"), axis);
  const Term rise = x.Gather(place.Apply("Ceil"), axis) - low;
  return low +
         rise * (place - place.Apply("Floor")).Unsqueeze(AxesFrom(1, 3 - axis));
}

Results Resize(TflOperator& op) {
  const Term x = op.In(0);
  const Shape image = op.ShapeOf(x.id(), 4);
  const Sizes size = op.Elements(1, 2);
  const bool is_nearest = op.name() == "RESIZE_NEAREST_NEIGHBOR";
  const int64_t less = op.Option("align_corners") != 0 ? 1 : 0;
  const auto is_plain = [&](size_t i) {
    if (!is_nearest && !HasCoarseScale(op)) return true;
    if (!image[1 + i].size.has_value() || !size.is_fixed()) return false;
    return is_nearest || ((*image[1 + i].size - less) * kScaleUnit /
                          2) % std::max<int64_t>(size[i].number() - less, 1) ==
                             0;
  };
  if (!is_plain(0) || !is_plain(1)) {
    return ResizedAlong(op, ResizedAlong(op, x, 1, size[0]), 2, size[1]);
  }
  const size_t alignment = less == 1                              ? 1
                           : op.Option("half_pixel_centers") != 0 ? 2
                                                                  : 0;
  if (!size.is_fixed()) {
    return x
        .With("ResizeBilinear", op.Vector(size),
              {{"alignment", dialects::kAlignments[alignment]}})
        .Having({Dim(), size[0].dim(), size[1].dim()});
  }
  return x.Apply(is_nearest ? "ResizeNearest" : "ResizeBilinear",
                 {{"size", SizesOf(size.dims())},
                  {"alignment", dialects::kAlignments[alignment]}});
}

constexpr TflRule kLayerRules[] = {
    {"AVERAGE_POOL_2D", AveragePool, Scaling::kStored},
    {"BATCH_MATMUL", BatchMatMul},
    {"CONV_2D", Conv},
    {"CONV_3D", Conv3D},
    {"DEPTHWISE_CONV_2D", DepthwiseConv},
    {"FULLY_CONNECTED", FullyConnected},
    {"L2_POOL_2D", L2Pool},
    {"MAX_POOL_2D", MaxPool, Scaling::kStored},
    {"RESIZE_BILINEAR", Resize, Scaling::kStored},
    {"RESIZE_NEAREST_NEIGHBOR", Resize, Scaling::kMoved},
    {"TRANSPOSE_CONV", TransposeConv},
};

}  // namespace

absl::Span<const TflRule> LayerRules() { return kLayerRules; }

}  // namespace namekeep::lowering
