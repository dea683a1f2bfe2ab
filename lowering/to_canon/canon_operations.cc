#include "namekeep/lowering/to_canon/canon_operations.h"

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/lowering/nodes/nn_types.h"
#include "namekeep/lowering/nodes/node_maker.h"
#include "namekeep/lowering/nodes/rule_table.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {
namespace {

// The order of the axes once a tensor is encoded.
constexpr std::string_view kFeature = "NCHW";

// An nn:: operation that is being replaced, and the means to replace it.
struct Operation {
  Module& module;
  NodeView& view;
  const Type& type;
  std::string_view counterpart;  // Its chief node's, in canon::.

  ValueId In(size_t index) const { return view.Operand(index); }

  ValueId Add(std::string_view op, absl::Span<const ValueId> operands,
              Shape shape, Attributes attributes = {}) const {
    const ValueId result =
        NodeMaker(module, module.graph(view.node()), view.node(), "canon::")
            .Add(op, operands, std::move(attributes));
    module.SetType(
        result, module.InternType(TensorType(type.element, std::move(shape))));
    return result;
  }

  Attributes Copy(std::initializer_list<std::string_view> names) const {
    Attributes copies;
    for (const std::string_view name : names) {
      if (const AttributeValue* value =
              module.FindAttribute(view.node(), name)) {
        copies.emplace_back(name, *value);
      }
    }
    return copies;
  }

  ValueId Encode(std::string_view op, ValueId x, std::string_view from,
                 std::string_view to) const {
    return Add(op, {x}, Permuted(view.ShapeOf(x), *OrderBetween(from, to)),
               {{"layout", from}});
  }

  // The counterpart, between the first input's encode and the result's decode.
  ValueId OnFeature(std::string_view layout,
                    absl::FunctionRef<ValueId()> make_filter,
                    Attributes attributes) const {
    std::vector<ValueId> operands = {
        Encode("FeatureEncode", In(0), layout, kFeature)};
    if (const ValueId filter = make_filter(); filter.valid()) {
      operands.push_back(filter);
    }
    const ValueId feature =
        Add(counterpart, operands,
            Permuted(*type.shape, *OrderBetween(layout, kFeature)),
            std::move(attributes));
    return Add("FeatureDecode", {feature}, *type.shape, {{"layout", layout}});
  }
};

using Op = const Operation&;

ValueId NoFilter() { return {}; }

ValueId OneToOne(Op op) {
  return op.Add(op.counterpart,
                op.view.operand_count() > 0 ? std::vector{op.In(0)}
                                            : std::vector<ValueId>(),
                *op.type.shape,
                op.Copy({"value", "min", "max", "alpha", "to", "order",
                         "before", "after", "begin", "end", "steps"}));
}

int64_t AxisOf(Op op) {
  return static_cast<int64_t>(
      op.view.Axis(op.view.Int("axis"), op.type.shape->size()));
}

ValueId Softmax(Op op) {
  return op.Add(op.counterpart, {op.In(0)}, *op.type.shape,
                {{"axis", AxisOf(op)}});
}

ValueId FixedReshape(Op op, ValueId x, const Shape& shape) {
  return op.Add("FixedReshape", {x}, shape, {{"shape", SizesOf(shape)}});
}

ValueId Reshape(Op op) { return FixedReshape(op, op.In(0), *op.type.shape); }

// `other` gives the sizes that are dynamic.
ValueId Broadcasted(Op op, ValueId x, ValueId other) {
  const Shape& wanted = *op.type.shape;
  Shape shape = op.view.ShapeOf(x);
  if (shape.size() < wanted.size()) {
    shape.insert(shape.begin(), wanted.size() - shape.size(), Dim::Fixed(1));
    x = FixedReshape(op, x, shape);
  }
  if (shape == wanted) return x;
  return op.Add("TensorBroadcast",
                IsFixed(wanted) ? std::vector{x} : std::vector{x, other},
                wanted, {{"shape", SizesOf(wanted)}});
}

ValueId Elementwise(Op op) {
  const ValueId left = Broadcasted(op, op.In(0), op.In(1));
  const ValueId right = Broadcasted(op, op.In(1), op.In(0));
  return op.Add(op.counterpart, {left, right}, *op.type.shape);
}

ValueId Concat(Op op) {
  const int64_t axis = AxisOf(op);
  ValueId joined = op.In(0);
  for (size_t i = 1; i < op.view.operand_count(); ++i) {
    const Shape sizes = {
        op.view.ShapeOf(joined,
                        op.type.shape->size())[static_cast<size_t>(axis)],
        op.view.ShapeOf(op.In(i))[static_cast<size_t>(axis)]};
    Shape shape = *op.type.shape;
    shape[static_cast<size_t>(axis)] =
        IsFixed(sizes) ? Dim::Fixed(*sizes[0].size + *sizes[1].size) : Dim();
    joined =
        op.Add(op.counterpart, {joined, op.In(i)}, shape, {{"axis", axis}});
  }
  return joined;
}

ValueId Mean(Op op) {
  return op.Add(
      op.counterpart, {op.In(0)}, *op.type.shape,
      {{"func", std::string_view("Mean")},
       {"axes", MeanAxes(op.view)},
       {"keep_dims", int64_t{op.view.Int("keep_dims") != 0 ? 1 : 0}}});
}

ValueId Conv(Op op) {
  return op.OnFeature(
      op.view.Text("layout"),
      [&] { return op.Encode("FilterEncode", op.In(1), "OHWI", "OIHW"); },
      op.Copy({"strides", "pads", "dilations"}));
}

ValueId DepthwiseConv(Op op) {
  return op.OnFeature(
      op.view.Text("layout"),
      [&] {
        return op.Encode("DepthwiseFilterEncode", op.In(1), "HWIM", "IMHW");
      },
      op.Copy({"strides", "pads", "dilations"}));
}

ValueId Pool(Op op) {
  Attributes attributes = op.Copy({"window", "strides", "pads"});
  if (op.counterpart == "AvgPool2D") {
    attributes.emplace_back(
        "convention",
        std::string_view(op.view.Int("counts_padding", 0) != 0 ? "Full"
                                                               : "Valid"));
  }
  return op.OnFeature(op.view.Text("layout"), NoFilter, std::move(attributes));
}

ValueId Resize(Op op) {
  return op.OnFeature("NHWC", NoFilter, op.Copy({"size", "alignment"}));
}

ValueId FullyConnected(Op op) {
  const Attributes by_rows = {{"layout", std::string_view("HW")}};
  const ValueId left =
      op.Add("MatrixEncode", {op.In(0)}, op.view.ShapeOf(op.In(0)), by_rows);
  const ValueId right = op.Encode("MatrixEncode", op.In(1), "WH", "HW");
  return op.Add("MatrixDecode",
                {op.Add(op.counterpart, {left, right}, *op.type.shape)},
                *op.type.shape, by_rows);
}

struct Rule {
  std::string_view op;
  std::string_view counterpart;
  ValueId (*lower)(Op);
};

constexpr Rule kRules[] = {
    {"Add", "EltwiseAdd", Elementwise},
    {"AveragePool2D", "AvgPool2D", Pool},
    {"Cast", "Cast", OneToOne},
    {"Clamp", "Clamp", OneToOne},
    {"Concat", "TensorConcat", Concat},
    {"Constant", "ConstGen", OneToOne},
    {"Conv2D", "Conv2D", Conv},
    {"DepthwiseConv2D", "DepthwiseConv2D", DepthwiseConv},
    {"Div", "EltwiseDiv", Elementwise},
    {"FullyConnected", "MatMul", FullyConnected},
    {"HardSwish", "HardSwish", OneToOne},
    {"Identity", "Forward", OneToOne},
    {"LeakyRelu", "LeakyReLU", OneToOne},
    {"Max", "EltwiseMax", Elementwise},
    {"MaxPool2D", "MaxPool2D", Pool},
    {"Mean", "TensorReduce", Mean},
    {"Mul", "EltwiseMul", Elementwise},
    {"PRelu", "EltwisePReLU", Elementwise},
    {"Pad", "TensorConstantPad", OneToOne},
    {"Reciprocal", "Reciprocal", OneToOne},
    {"Relu", "ReLU", OneToOne},
    {"Reshape", "FixedReshape", Reshape},
    {"ResizeBilinear", "ResizeBilinear", Resize},
    {"ResizeNearest", "ResizeNearest", Resize},
    {"Shape", "TensorShape", OneToOne},
    {"Sigmoid", "Sigmoid", OneToOne},
    {"Slice", "TensorSlice", OneToOne},
    {"Softmax", "TensorSoftmax", Softmax},
    {"Sqrt", "Sqrt", OneToOne},
    {"Sub", "EltwiseSub", Elementwise},
    {"Tanh", "Tanh", OneToOne},
    {"Transpose", "TensorTranspose", OneToOne},
    {"TransposedConv2D", "TransposedConv2D", Conv},
};

}  // namespace

ValueId LowerNnOperation(Module& module, NodeView& old, const Type& type) {
  const Rule& rule = *FindRule(kRules, module.op(old.node()));
  return rule.lower({module, old, type, rule.counterpart});
}

}  // namespace namekeep::lowering
