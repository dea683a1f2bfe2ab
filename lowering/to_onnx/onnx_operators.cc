#include "namekeep/lowering/to_onnx/onnx_operators.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/dialects/onnx.h"
#include "namekeep/ir/core/module_surgery.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/nn_types.h"
#include "namekeep/lowering/nodes/node_maker.h"
#include "namekeep/lowering/nodes/rule_table.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {
namespace {

// A canon:: node that is being replaced, and the means to replace it.
struct CanonNode {
  Module& module;
  NodeView& view;
  std::string_view argument;  // Its ONNX counterpart, or its encoded layout.

  ValueId In(size_t index) const { return view.Operand(index); }

  ValueId Add(std::string_view op, absl::Span<const ValueId> operands,
              Attributes attributes = {}) const {
    if (!view.ok()) return {};
    return NodeMaker(module, module.graph(view.node()), view.node(), "onnx::")
        .Add(op, operands, std::move(attributes));
  }

  ValueId Constant(TensorId data) const {
    return Add("Constant", {}, {{"value", data}});
  }

  ValueId Constant(const Integers& numbers) const {
    const TypeId type = module.InternType(Type::Dense(
        ElementType::kInt64, {static_cast<int64_t>(numbers.size())}));
    const std::string_view bytes(reinterpret_cast<const char*>(numbers.data()),
                                 numbers.size() * sizeof(int64_t));
    return Constant(module.AddTensor(Tensor::Dense(type, bytes)));
  }

  ValueId Transposed(ValueId x, const Integers& order) const {
    return std::is_sorted(order.begin(), order.end())
               ? Add("Identity", {x})
               : Add("Transpose", {x}, {{"perm", order}});
  }
};

using Op = const CanonNode&;

ValueId Unary(Op op) { return op.Add(op.argument, {op.In(0)}); }

ValueId Binary(Op op) { return op.Add(op.argument, {op.In(0), op.In(1)}); }

ValueId WithAxis(Op op) {
  const std::vector<ValueId> operands = op.argument == "Concat"
                                            ? std::vector{op.In(0), op.In(1)}
                                            : std::vector{op.In(0)};
  return op.Add(op.argument, operands, {{"axis", op.view.Int("axis")}});
}

ValueId ConstGen(Op op) { return op.Constant(op.view.Data("value")); }

ValueId CastTo(Op op, ValueId x, ElementType element) {
  return op.Add("Cast", {x},
                {{"to", static_cast<int64_t>(dialects::OnnxCodeOf(element))}});
}

ValueId Cast(Op op) { return CastTo(op, op.In(0), CastTarget(op.view)); }

ValueId Clamp(Op op) {
  const ElementType element = op.view.ElementOf(op.In(0));
  const auto bound = [&](std::string_view name) {
    const double number = op.view.Real(name);
    const TensorId data = AddScalar(op.module, element, number);
    return data.valid() ? op.Constant(data)
                        : CastTo(op,
                                 op.Constant(AddScalar(
                                     op.module, ElementType::kFloat32, number)),
                                 element);
  };
  return op.Add("Clip", {op.In(0), bound("min"), bound("max")});
}

// onnxruntime has no Relu for int64.
ValueId Relu(Op op) {
  if (op.view.ElementOf(op.In(0)) != ElementType::kInt64) {
    return op.Add("Relu", {op.In(0)});
  }
  return op.Add(
      "Clip",
      {op.In(0), op.Constant(AddScalar(op.module, ElementType::kInt64, 0))});
}

ValueId LeakyRelu(Op op) {
  return op.Add("LeakyRelu", {op.In(0)}, {{"alpha", op.view.Real("alpha")}});
}

ValueId Encode(Op op) {
  return op.Transposed(op.In(0), op.view.OrderTo(op.argument));
}

ValueId Decode(Op op) {
  return op.Transposed(op.In(0), op.view.OrderFrom(op.argument));
}

ValueId Transpose(Op op) {
  return op.Transposed(op.In(0), op.view.Ints("order"));
}

Attributes WindowOf(Op op, Integers kernel) {
  Attributes attributes = {{"kernel_shape", std::move(kernel)},
                           {"strides", op.view.Ints("strides", 2, 1)},
                           {"pads", op.view.Ints("pads", 4, 0)}};
  if (Integers dilations = DilationsOf(op.view); dilations != Integers{1, 1}) {
    attributes.emplace_back("dilations", std::move(dilations));
  }
  return attributes;
}

Integers FilterOf(Op op) { return SizesOf(op.view.ShapeOf(op.In(1), 4)); }

ValueId GroupedConv(Op op, ValueId filter, int64_t groups) {
  const Integers sizes = FilterOf(op);
  Attributes attributes = WindowOf(op, {sizes[2], sizes[3]});
  if (groups != 1) attributes.emplace_back("group", groups);
  return op.Add("Conv", {op.In(0), filter}, std::move(attributes));
}

ValueId Conv(Op op) {
  return GroupedConv(
      op, op.In(1),
      op.view.FixedSize(op.In(0), 1) / std::max<int64_t>(FilterOf(op)[1], 1));
}

ValueId DepthwiseConv(Op op) {
  const Integers sizes = FilterOf(op);
  if (sizes[1] == 1) return GroupedConv(op, op.In(1), sizes[0]);
  return GroupedConv(
      op,
      op.Add("Reshape", {op.In(1), op.Constant({sizes[0] * sizes[1], 1,
                                                sizes[2], sizes[3]})}),
      sizes[0]);
}

ValueId TransposedConv(Op op) {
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
  const ValueId result =
      op.Add("ConvTranspose", {op.In(0), op.Transposed(op.In(1), {1, 0, 2, 3})},
             {{"strides", strides}, {"pads", pads}, {"output_padding", extra}});
  return zeros == Integers(8) ? result
                              : op.Add("Pad", {result, op.Constant(zeros)});
}

ValueId Pool(Op op) {
  Attributes attributes = WindowOf(op, op.view.Ints("window", 2, 1));
  if (op.argument == "AveragePool") {
    const std::string_view convention = op.view.Text("convention");
    if (convention != "Full" && convention != "Valid") {
      op.view.Fail("its convention must be Full or Valid");
    }
    attributes.emplace_back("count_include_pad",
                            int64_t{convention == "Full" ? 1 : 0});
  }
  return op.Add(op.argument, {op.In(0)}, std::move(attributes));
}

ValueId ResizeBilinear(Op op) {
  const Shape image = op.view.ShapeOf(op.In(0), 4);
  const Integers size = op.view.Ints("size", 2, 1);
  const ValueId sizes =
      IsFixed({image[0], image[1]})
          ? op.Constant({*image[0].size, *image[1].size, size[0], size[1]})
          : op.Add("Concat",
                   {op.Add("Shape", {op.In(0)}, {{"end", int64_t{2}}}),
                    op.Constant(size)},
                   {{"axis", int64_t{0}}});
  // onnxruntime would move a model's own Transpose past the Resize, and then
  // have no kernel for those axes. It moves none past a Flatten.
  const ValueId input =
      internal::ModuleSurgery::HasHadKind(op.module, "canon::TensorTranspose")
          ? op.Add("Reshape",
                   {op.Add("Flatten", {op.In(0)}), op.Add("Shape", {op.In(0)})})
          : op.In(0);
  return op.Add("Resize", {input, ValueId(), ValueId(), sizes},
                {{"mode", std::string_view("linear")},
                 {"coordinate_transformation_mode", AlignmentOf(op.view)}});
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
ValueId ResizeNearest(Op op) {
  const Integers size = op.view.Ints("size", 2, 1, kMaxNearestSize);
  std::array<Integers, 2> cells;
  std::array<float, 4> scales = {1, 1, 1, 1};
  bool only_repeats = true;
  for (size_t i = 0; i < 2; ++i) {
    const int64_t from =
        std::max<int64_t>(op.view.FixedSize(op.In(0), 2 + i), 1);
    const int64_t times = size[i] / from;
    cells[i] = NearestCells(from, size[i], AlignmentOf(op.view));
    scales[2 + i] = static_cast<float>(times);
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
  const TensorId data = op.module.AddTensor(Tensor::Dense(
      op.module.InternType(Type::Dense(ElementType::kFloat32, {4})),
      {reinterpret_cast<const char*>(scales.data()), sizeof(scales)}));
  return op.Add(
      "Resize", {op.In(0), ValueId(), op.Constant(data)},
      {{"mode", std::string_view("nearest")},
       {"nearest_mode", std::string_view("floor")},
       {"coordinate_transformation_mode", std::string_view("asymmetric")}});
}

ValueId Reshape(Op op) {
  const Integers sizes = op.view.Ints("shape");
  if (std::count(sizes.begin(), sizes.end(), -1) > 1) {
    op.view.Fail("its result may have only one dynamic size");
  }
  const bool is_empty = std::count(sizes.begin(), sizes.end(), 0) > 0;
  return op.Add(
      "Reshape", {op.In(0), op.Constant(sizes)},
      is_empty ? Attributes{{"allowzero", int64_t{1}}} : Attributes());
}

ValueId Expand(Op op) {
  return op.Add("Expand", {op.In(0), op.view.HasOperand(1)
                                         ? op.Add("Shape", {op.In(1)})
                                         : op.Constant(op.view.Ints("shape"))});
}

ValueId Reduce(Op op) {
  if (op.view.Text("func") != "Mean") op.view.Fail("its func must be Mean");
  const Integers axes = MeanAxes(op.view);
  // To ONNX, no axes would mean all.
  if (axes.empty()) return op.Add("Identity", {op.In(0)});
  return op.Add("ReduceMean", {op.In(0)},
                {{"axes", axes}, {"keepdims", op.view.Int("keep_dims")}});
}

ValueId Pad(Op op) {
  const size_t rank = op.view.ShapeOf(op.In(0)).size();
  Integers pads = op.view.Ints("before", rank, 0);
  for (const int64_t after : op.view.Ints("after", rank, 0)) {
    pads.push_back(after);
  }
  return rank == 0 ? op.Add("Identity", {op.In(0)})
                   : op.Add("Pad", {op.In(0), op.Constant(pads)});
}

ValueId Slice(Op op) {
  const Shape shape = op.view.ShapeOf(op.In(0));
  const std::vector<Range> ranges = op.view.Ranges(shape.size());
  Integers starts;
  Integers ends;
  Integers axes;
  Integers steps;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (ranges[i].IsWhole()) continue;
    Range range = ranges[i];
    if (shape[i].size.has_value()) {
      // ONNX would start a backward slice from before the axis at its first
      // cell.
      range = range.Within(*shape[i].size);
      if (range.Count() == 0) range = {0, 0, 1};
      if (range.end < 0) range.end = INT64_MIN;
    } else if (range.step < 0 && range.begin < -1) {
      op.view.FixedSize(op.In(0), i);
    }
    starts.push_back(range.begin);
    ends.push_back(range.end);
    axes.push_back(static_cast<int64_t>(i));
    steps.push_back(range.step);
  }
  if (axes.empty()) return op.Add("Identity", {op.In(0)});
  return op.Add("Slice", {op.In(0), op.Constant(starts), op.Constant(ends),
                          op.Constant(axes), op.Constant(steps)});
}

struct Rule {
  std::string_view op;
  std::string_view argument;
  ValueId (*lower)(Op);
};

constexpr Rule kRules[] = {
    {"AvgPool2D", "AveragePool", Pool},
    {"Cast", "", Cast},
    {"Clamp", "", Clamp},
    {"ConstGen", "", ConstGen},
    {"Conv2D", "", Conv},
    {"DepthwiseConv2D", "", DepthwiseConv},
    {"DepthwiseFilterEncode", "IMHW", Encode},
    {"EltwiseAdd", "Add", Binary},
    {"EltwiseDiv", "Div", Binary},
    {"EltwiseMax", "Max", Binary},
    {"EltwiseMul", "Mul", Binary},
    {"EltwisePReLU", "PRelu", Binary},
    {"EltwiseSub", "Sub", Binary},
    {"FeatureDecode", "NCHW", Decode},
    {"FeatureEncode", "NCHW", Encode},
    {"FilterEncode", "OIHW", Encode},
    {"FixedReshape", "", Reshape},
    {"Forward", "Identity", Unary},
    {"HardSwish", "HardSwish", Unary},
    {"LeakyReLU", "", LeakyRelu},
    {"MatMul", "MatMul", Binary},
    {"MatrixDecode", "HW", Decode},
    {"MatrixEncode", "HW", Encode},
    {"MaxPool2D", "MaxPool", Pool},
    {"Pull", "Identity", Unary},
    {"ReLU", "", Relu},
    {"Reciprocal", "Reciprocal", Unary},
    {"ResizeBilinear", "", ResizeBilinear},
    {"ResizeNearest", "", ResizeNearest},
    {"Sigmoid", "Sigmoid", Unary},
    {"Sqrt", "Sqrt", Unary},
    {"Tanh", "Tanh", Unary},
    {"TensorBroadcast", "", Expand},
    {"TensorConcat", "Concat", WithAxis},
    {"TensorConstantPad", "", Pad},
    {"TensorReduce", "", Reduce},
    {"TensorShape", "Shape", Unary},
    {"TensorSlice", "", Slice},
    {"TensorSoftmax", "Softmax", WithAxis},
    {"TensorTranspose", "", Transpose},
    {"TransposedConv2D", "", TransposedConv},
};

}  // namespace

ValueId LowerCanonNode(Module& module, NodeView& old) {
  const Rule* rule = module.dialect(old.node()) == "canon"
                         ? FindRule(kRules, module.op(old.node()))
                         : nullptr;
  if (rule != nullptr) return rule->lower({module, old, rule->argument});
  old.Fail("the canon:: dialect has no such node");
  return {};
}

}  // namespace namekeep::lowering
