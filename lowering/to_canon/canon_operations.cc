#include "namekeep/lowering/to_canon/canon_operations.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <numeric>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "namekeep/dialects/nn/attributes.h"
#include "namekeep/lowering/nodes/elements.h"
#include "namekeep/lowering/nodes/node_checks.h"
#include "namekeep/lowering/nodes/rule_table.h"

namespace namekeep::lowering {
namespace {

// The order of the axes once a tensor is encoded.
constexpr std::string_view kFeature = "NCHW";

// An nn:: operation that is being replaced, and the means to replace it.
struct NnNode {
  Module& module;
  NodeView& view;
  const NnOperation& operation;
  const Type type;

  ValueId In(size_t index) const { return view.Operand(index); }

  ValueId Add(std::string_view op, absl::Span<const ValueId> operands,
              const Type& result, Attributes attributes = {}) const {
    return NodeBuilder(module, module.graph(view.node()), view.node(),
                       "canon::")
        .Add(op, operands, std::move(attributes), module.InternType(result));
  }
  ValueId Add(std::string_view op, absl::Span<const ValueId> operands,
              Shape shape, Attributes attributes = {}) const {
    return Add(op, operands, TensorType(type.element, std::move(shape)),
               std::move(attributes));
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

  // Where `x` was dequantised for this, the integers are what moves. A runtime
  // can then fold that, and fuse the dequantising with the layer.
  ValueId Permute(std::string_view op, ValueId x, const Integers& order,
                  Attributes attributes) const {
    const Shape shape = Permuted(view.ShapeOf(x), order);
    if (IsUnnamedResultOf(module, x, "canon::Dequantize") &&
        !std::is_sorted(order.begin(), order.end())) {
      NodeView dequantize(module, module.producer(x));
      Type stored = dialects::QuantizedType(dequantize);
      if (dequantize.ok() && !stored.quantization->has_blocks()) {
        Quantization& given = *stored.quantization;
        if (given.scales.size() > 1) {
          given.axis =
              std::find(order.begin(), order.end(), given.axis) - order.begin();
        }
        stored.shape = shape;
        return Add(
            "Dequantize",
            {Add(op, {dequantize.Operand(0)}, stored, std::move(attributes))},
            shape);
      }
    }
    return Add(op, {x}, shape, std::move(attributes));
  }

  ValueId Encode(std::string_view op, ValueId x, std::string_view from,
                 std::string_view to) const {
    return Permute(op, x, *dialects::OrderBetween(from, to),
                   {{"layout", from}});
  }

  // The counterpart, between the first input's encode and the result's decode.
  ValueId OnFeature(std::string_view layout,
                    absl::FunctionRef<ValueId()> make_filter,
                    Attributes attributes) const {
    Values operands = Copied(module.operands(view.node()));
    operands[0] = Encode("FeatureEncode", In(0), layout, kFeature);
    if (const ValueId filter = make_filter(); filter.valid()) {
      operands[1] = filter;
    }
    const ValueId feature =
        Add(operation.canon, operands,
            Permuted(*type.shape, *dialects::OrderBetween(layout, kFeature)),
            std::move(attributes));
    return Add("FeatureDecode", {feature}, *type.shape, {{"layout", layout}});
  }
};

using Op = const NnNode&;

ValueId NoFilter() { return {}; }

// Before a decode, for the same reason.
ValueId Quantize(Op op) {
  if (!IsUnnamedResultOf(op.module, op.In(0), "canon::FeatureDecode") ||
      op.type.quantization->scales.size() > 1) {
    return {};
  }
  NodeView decode(op.module, op.module.producer(op.In(0)));
  Type encoded = op.type;
  encoded.shape = decode.ShapeOf(decode.Operand(0));
  const Attributes layout = {{"layout", decode.Text("layout")}};
  if (!decode.ok()) return {};
  return op.Add(
      "FeatureDecode",
      {op.Add("Quantize", {decode.Operand(0)}, encoded, op.Copy({"to"}))},
      op.type, layout);
}

ValueId Transpose(Op op) {
  if (!IsUnnamedResultOf(op.module, op.In(0), "canon::Dequantize")) return {};
  NodeView dequantize(op.module, op.module.producer(op.In(0)));
  if (!dequantize.HasOperand(0) ||
      !op.module.data(dequantize.Operand(0)).valid()) {
    return {};
  }
  return op.Permute(op.operation.canon, op.In(0), op.view.Ints("order"),
                    op.Copy({"order"}));
}

ValueId FixedReshape(Op op, ValueId x, const Shape& shape) {
  return op.Add("FixedReshape", {x}, shape, {{"shape", SizesOf(shape)}});
}

ValueId Reshape(Op op) { return FixedReshape(op, op.In(0), *op.type.shape); }

// `other` gives the sizes that are dynamic.
ValueId Broadcasted(Op op, ValueId x, ValueId other, const Shape& wanted) {
  Shape shape = op.view.ShapeOf(x);
  if (shape.size() < wanted.size()) {
    Integers added(wanted.size() - shape.size());
    std::iota(added.begin(), added.end(), 0);
    shape.insert(shape.begin(), added.size(), Dim::Fixed(1));
    x = IsFixed(shape) ? FixedReshape(op, x, shape)
                       : op.Add("Unsqueeze", {x}, shape, {{"axes", added}});
  }
  if (shape == wanted) return x;
  return op.Add("TensorBroadcast",
                IsFixed(wanted) ? Values{x} : Values{x, other}, wanted,
                {{"shape", SizesOf(wanted)}});
}

ValueId Elementwise(Op op) {
  if (op.view.HasAlikeOperands()) return {};
  const Shape shape =
      Broadcast(op.view.ShapeOf(op.In(0)), op.view.ShapeOf(op.In(1)))
          .value_or(Shape());
  const ValueId left = Broadcasted(op, op.In(0), op.In(1), shape);
  const ValueId right = Broadcasted(op, op.In(1), op.In(0), shape);
  return op.Add(op.operation.canon, {left, right}, shape);
}

ValueId Concat(Op op) {
  const size_t axis = op.view.Axis(op.view.Int("axis"), op.type.shape->size());
  ValueId joined = op.In(0);
  for (size_t i = 1; i < op.view.operand_count(); ++i) {
    const Shape sizes = {op.view.ShapeOf(joined, op.type.shape->size())[axis],
                         op.view.ShapeOf(op.In(i))[axis]};
    Shape shape = *op.type.shape;
    shape[axis] =
        IsFixed(sizes) ? Dim::Fixed(*sizes[0].size + *sizes[1].size) : Dim();
    joined = op.Add(op.operation.canon, {joined, op.In(i)}, shape,
                    {{"axis", static_cast<int64_t>(axis)}});
  }
  return joined;
}

ValueId Reduce(Op op) {
  return op.Add(
      op.operation.canon, {op.In(0)}, *op.type.shape,
      {{"func", absl::StripPrefix(op.operation.name, "Reduce")},
       {"axes",
        dialects::AxesOf(op.view, op.view.ShapeOf(op.view.Operand(0)).size())},
       {"keep_dims", op.view.Int("keep_dims") != 0 ? 1 : 0}});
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
  if (op.operation.canon == "AvgPool2D") {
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
  const Attributes by_rows = {{"layout", "HW"}};
  Values operands = Copied(op.module.operands(op.view.node()));
  operands[0] =
      op.Add("MatrixEncode", {op.In(0)}, op.view.ShapeOf(op.In(0)), by_rows);
  operands[1] = op.Encode("MatrixEncode", op.In(1), "WH", "HW");
  return op.Add("MatrixDecode",
                {op.Add(op.operation.canon, operands, *op.type.shape)},
                *op.type.shape, by_rows);
}

struct NnRule {
  std::string_view op;
  ValueId (*lower)(Op);  // It may return the invalid id, to pass through.
};

constexpr NnRule kNnRules[] = {
    {"Add", Elementwise},
    {"AveragePool2D", Pool},
    {"Concat", Concat},
    {"Conv2D", Conv},
    {"DepthwiseConv2D", DepthwiseConv},
    {"Div", Elementwise},
    {"FullyConnected", FullyConnected},
    {"Max", Elementwise},
    {"MaxPool2D", Pool},
    {"Mean", Reduce},
    {"Mul", Elementwise},
    {"PRelu", Elementwise},
    {"Quantize", Quantize},
    {"ReduceL2", Reduce},
    {"ReduceMax", Reduce},
    {"ReduceMin", Reduce},
    {"ReduceProd", Reduce},
    {"ReduceSum", Reduce},
    {"Reshape", Reshape},
    {"ResizeBilinear", Resize},
    {"ResizeNearest", Resize},
    {"Sub", Elementwise},
    {"Transpose", Transpose},
    {"TransposedConv2D", Conv},
};

}  // namespace

Values LowerNnOperation(Module& module, NodeView& old,
                        const NnOperation& operation) {
  static const auto* const kRules = new RuleTable<NnRule>({kNnRules});
  if (const NnRule* rule = kRules->Find(operation.name)) {
    const ValueId fresh = rule->lower(
        {module, old, operation, module.type_info(module.type(old.Result()))});
    if (fresh.valid()) return {fresh};
  }
  for (auto& [name, value] : PassedAttributes(old, operation)) {
    if (name == "axis") module.SetAttribute(old.node(), name, std::move(value));
  }
  module.SetKind(old.node(), absl::StrCat("canon::", operation.canon));
  return {};
}

}  // namespace namekeep::lowering
