// Layers, and the encodes and decodes around them.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/types/span.h"
#include "namekeep/dialects/nn/attributes.h"
#include "namekeep/lowering/to_onnx/canon_node.h"

namespace namekeep::lowering {
namespace {

ValueId Encode(const CanonNode& op) {
  return op.Transposed(op.In(0), dialects::OrderTo(op.view, op.layout));
}

ValueId Decode(const CanonNode& op) {
  return op.Transposed(op.In(0), dialects::OrderFrom(op.view, op.layout));
}

Attributes WindowOf(const CanonNode& op, Integers kernel) {
  Attributes attributes = {{"kernel_shape", std::move(kernel)},
                           {"strides", op.view.Ints("strides", 2, 1)},
                           {"pads", op.view.Ints("pads", 4, 0)}};
  if (Integers dilations = dialects::DilationsOf(op.view);
      dilations != Integers{1, 1}) {
    attributes.emplace_back("dilations", std::move(dilations));
  }
  return attributes;
}

Integers FilterOf(const CanonNode& op) { return SizesOf(op.ShapeOf(1, 4)); }

// After a dequantising, onnxruntime would quantise the weights of a float
// layer.
ValueId LayerInput(const CanonNode& op) {
  return op.ComesFrom(0, "DequantizeLinear") && op.ComesFrom(1, "Constant")
             ? op.Shielded(0)
             : op.In(0);
}

ValueId GroupedConv(const CanonNode& op, ValueId filter, int64_t groups) {
  const Integers sizes = FilterOf(op);
  Attributes attributes = WindowOf(op, {sizes[2], sizes[3]});
  if (groups != 1) attributes.emplace_back("group", groups);
  Values operands = {LayerInput(op), filter};
  if (op.view.HasOperand(2)) operands.push_back(op.In(2));
  return op.Add("Conv", operands, std::move(attributes));
}

ValueId Conv(const CanonNode& op) {
  const int64_t depth = std::max<int64_t>(FilterOf(op)[1], 1);
  return GroupedConv(op, op.In(1),
                     op.ShapeOf(0, 4)[1].size.value_or(depth) / depth);
}

ValueId MatMul(const CanonNode& op) {
  // onnxruntime 1.32 would fuse the weights into a kernel that rounds the other
  // factor to 8 bits.
  const bool is_wide = op.target.wide_dequantizers.contains(op.SourceOf(0)) &&
                       op.ComesFrom(1, "DequantizeLinear");
  Values operands = {LayerInput(op), is_wide ? op.Shielded(1) : op.In(1)};
  if (op.view.HasOperand(2)) operands.push_back(op.In(2));
  return op.Add(op.view.HasOperand(2) ? "Gemm" : "MatMul", operands);
}

ValueId DepthwiseConv(const CanonNode& op) {
  const Integers sizes = FilterOf(op);
  if (sizes[1] == 1) return GroupedConv(op, op.In(1), sizes[0]);
  return GroupedConv(
      op,
      op.Add("Reshape", {op.In(1), op.Constant({sizes[0] * sizes[1], 1,
                                                sizes[2], sizes[3]})}),
      sizes[0]);
}

ValueId TransposedConv(const CanonNode& op) {
  const Integers strides = op.view.Ints("strides", 2, 1);
  Integers pads = op.view.Ints("pads", 4, -kMaxSize);
  Integers extra = {0, 0};
  Integers zeros(8);  // What output_padding, which must be less than the
                      // stride, cannot add.
  for (size_t i = 0; i < 2; ++i) {
    if (pads[2 + i] >= 0) continue;
    const int64_t lacking = -std::exchange(pads[2 + i], 0);
    (lacking < strides[i] ? extra[i] : zeros[6 + i]) = lacking;
  }
  const ValueId result = op.Add(
      "ConvTranspose", {LayerInput(op), op.Transposed(op.In(1), {1, 0, 2, 3})},
      {{"strides", strides}, {"pads", pads}, {"output_padding", extra}});
  return zeros == Integers(8) ? result
                              : op.Add("Pad", {result, op.Constant(zeros)});
}

ValueId Pool(const CanonNode& op) {
  Attributes attributes = WindowOf(op, op.view.Ints("window", 2, 1));
  if (op.operation->onnx == "AveragePool") {
    const std::string_view convention = op.view.Text("convention");
    if (convention != "Full" && convention != "Valid") {
      op.view.Fail("its convention must be Full or Valid");
    }
    attributes.emplace_back("count_include_pad",
                            int64_t{convention == "Full" ? 1 : 0});
  }
  // onnxruntime would make a Pad the pool's own padding, which does not count.
  return op.Add(op.operation->onnx,
                {op.ComesFrom(0, "Pad") ? op.Shielded(0) : op.In(0)},
                std::move(attributes));
}

ValueId ResizeBilinear(const CanonNode& op) {
  const Shape image = op.ShapeOf(0, 4);
  const bool is_given = op.view.HasOperand(1);
  const Integers size = is_given ? Integers() : op.view.Ints("size", 2, 1);
  const ValueId sizes =
      !is_given && IsFixed({image[0], image[1]})
          ? op.Constant({*image[0].size, *image[1].size, size[0], size[1]})
          : op.Add("Concat",
                   {op.Add("Gather", {op.Add("Shape", {op.In(0)}),
                                      op.Constant(Integers{0, 1})}),
                    is_given ? op.In(1) : op.Constant(size)},
                   {{"axis", int64_t{0}}});
  // onnxruntime would move a model's own Transpose past the Resize, and then
  // have no kernel for those axes. It moves none past a Flatten.
  const ValueId input = op.target.has_own_transposes
                            ? op.Add("Reshape", {op.Add("Flatten", {op.In(0)}),
                                                 op.Add("Shape", {op.In(0)})})
                            : op.In(0);
  return op.Add(
      "Resize", {input, ValueId(), ValueId(), sizes},
      {{"mode", std::string_view("linear")},
       {"coordinate_transformation_mode", dialects::AlignmentOf(op.view)}});
}

// In single precision and in this order, since rounding decides between two
// cells.
Integers NearestCells(int64_t from, int64_t to, std::string_view alignment) {
  const bool corners = alignment == "align_corners";
  const int64_t less = corners && to > 1 ? 1 : 0;
  const float scale =
      static_cast<float>(from - less) / static_cast<float>(to - less);
  Integers cells(static_cast<size_t>(to));
  for (size_t i = 0; i < cells.size(); ++i) {
    const float place =
        (static_cast<float>(i) + (alignment == "half_pixel" ? 0.5F : 0.0F)) *
        scale;
    cells[i] = std::min(
        static_cast<int64_t>(corners ? std::round(place) : std::floor(place)),
        from - 1);
  }
  return cells;
}

// Resize rounds otherwise than TFLite, so it serves only where each cell is
// repeated a whole number of times.
ValueId ResizeNearest(const CanonNode& op) {
  const Integers size = op.view.Ints("size", 2, 1, dialects::kMaxNearestSize);
  std::array<Integers, 2> cells;
  std::array<double, 4> scales = {1, 1, 1, 1};
  bool only_repeats = true;
  for (size_t i = 0; i < 2; ++i) {
    const int64_t from =
        std::max<int64_t>(op.view.FixedSize(op.view.Operand(0), 2 + i), 1);
    const int64_t times = size[i] / from;
    cells[i] = NearestCells(from, size[i], dialects::AlignmentOf(op.view));
    scales[2 + i] = static_cast<double>(times);
    only_repeats &= size[i] % from == 0;
    for (int64_t cell = 0; only_repeats && cell < size[i]; ++cell) {
      only_repeats = cells[i][static_cast<size_t>(cell)] == cell / times;
    }
  }
  if (!only_repeats) {
    const ValueId rows = op.Add("Gather", {op.In(0), op.Constant(cells[0])},
                                {{"axis", int64_t{2}}});
    return op.Add("Gather", {rows, op.Constant(cells[1])},
                  {{"axis", int64_t{3}}});
  }

  return op.Add(
      "Resize",
      {op.In(0), ValueId(), op.Constant(ElementType::kFloat32, {4}, scales)},
      {{"mode", std::string_view("nearest")},
       {"nearest_mode", std::string_view("floor")},
       {"coordinate_transformation_mode", std::string_view("asymmetric")}});
}

constexpr CanonRule kOnnxLayerRules[] = {
    {"AvgPool2D", Pool},
    {"Conv2D", Conv},
    {"DepthwiseConv2D", DepthwiseConv},
    {"DepthwiseFilterEncode", Encode, "IMHW"},
    {"FeatureDecode", Decode, "NCHW"},
    {"FeatureEncode", Encode, "NCHW"},
    {"FilterEncode", Encode, "OIHW"},
    {"MatMul", MatMul},
    {"MatrixDecode", Decode, "HW"},
    {"MatrixEncode", Encode, "HW"},
    {"MaxPool2D", Pool},
    {"ResizeBilinear", ResizeBilinear},
    {"ResizeNearest", ResizeNearest},
    {"TransposedConv2D", TransposedConv},
};

}  // namespace

absl::Span<const CanonRule> OnnxLayerRules() { return kOnnxLayerRules; }

}  // namespace namekeep::lowering
