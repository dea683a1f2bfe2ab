#include "namekeep/lowering/nodes/nn_types.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <vector>

#include "absl/strings/str_join.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/lowering/nodes/node_maker.h"
#include "namekeep/lowering/nodes/rule_table.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::lowering {
namespace {

constexpr std::string_view kImage = "NCHW";

Shape OperandShape(NodeView& op) { return op.ShapeOf(op.Operand(0)); }

template <typename... Text>
void FailOnBoth(NodeView& op, size_t other, const Text&... why) {
  op.Fail(op.Describe(op.Operand(0)), " and ", op.Describe(op.Operand(other)),
          " ", why...);
}

Shape Clamp(NodeView& op) {
  if (!(op.Real("min") <= op.Real("max"))) {
    op.Fail("its min must not exceed its max");
  }
  return OperandShape(op);
}

Shape LeakyRelu(NodeView& op) {
  op.Real("alpha");
  return OperandShape(op);
}

Shape Softmax(NodeView& op) {
  op.Axis(op.Int("axis"), OperandShape(op).size());
  return OperandShape(op);
}

Shape Elementwise(NodeView& op) {
  const std::optional<Shape> shape =
      Broadcast(OperandShape(op), op.ShapeOf(op.Operand(1)));
  if (!shape.has_value()) FailOnBoth(op, 1, "do not broadcast");
  return shape.value_or(Shape());
}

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

int64_t ChannelsOf(NodeView& op) {
  return op.FixedSize(op.Operand(0),
                      static_cast<size_t>(op.OrderTo(kImage)[1]));
}

Shape Conv(NodeView& op) {
  const Integers filter = FilterOf(op);
  ImageOf(op);
  const int64_t channels = ChannelsOf(op);
  if (channels == 0 || channels % filter[3] != 0 ||
      filter[0] % (channels / filter[3]) != 0) {
    FailOnBoth(op, 1, "differ in their channels");
  }
  return Slide(op, Dim::Fixed(filter[0]), {filter[1], filter[2]});
}

Shape DepthwiseConv(NodeView& op) {
  const Integers filter = FilterOf(op);
  if (!Agree(ImageOf(op)[1], Dim::Fixed(filter[2]))) {
    FailOnBoth(op, 1, "differ in their channels");
  }
  return Slide(op, Dim::Fixed(filter[2] * filter[3]), {filter[0], filter[1]});
}

void RefuseDilations(NodeView& op) {
  if (DilationsOf(op) != Integers{1, 1}) op.Fail("it can have no dilations");
}

Shape TransposedConv(NodeView& op) {
  RefuseDilations(op);
  const Integers filter = FilterOf(op);
  const Integers strides = op.Ints("strides", 2, 1);
  const Integers pads = op.Ints("pads", 4, -kMaxSize);
  Shape image = ImageOf(op);
  if (!Agree(image[1], Dim::Fixed(filter[3]))) {
    FailOnBoth(op, 1, "differ in their channels");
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

Shape Pool(NodeView& op) {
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

Shape FullyConnected(NodeView& op) {
  Shape shape = OperandShape(op);
  const Shape weights = op.ShapeOf(op.Operand(1), 2);
  if (shape.size() < 2 || !Agree(shape.back(), weights[1])) {
    FailOnBoth(op, 1, "must be matrices with rows of one length");
    return {};
  }
  shape.back() = weights[0];
  return shape;
}

Shape Resize(NodeView& op) {
  AlignmentOf(op);
  const Shape image = op.ShapeOf(op.Operand(0), 4);
  const Integers size = op.Ints("size", 2, 1);
  if (image[1].size == 0 || image[2].size == 0) {
    op.Fail(op.Describe(op.Operand(0)), " is empty");
  }
  return {image[0], Dim::Fixed(size[0]), Dim::Fixed(size[1]), image[3]};
}

Shape ResizeNearest(NodeView& op) {
  op.Ints("size", 2, 1, kMaxNearestSize);
  op.FixedSize(op.Operand(0), 1);
  op.FixedSize(op.Operand(0), 2);
  return Resize(op);
}

Shape Concat(NodeView& op) {
  Shape shape = OperandShape(op);
  const size_t axis = op.Axis(op.Int("axis"), shape.size());
  if (op.operand_count() < 2) op.Fail("it needs at least two inputs");
  for (size_t part = 1; part < op.operand_count() && op.ok(); ++part) {
    const Shape other = op.ShapeOf(op.Operand(part), shape.size());
    for (size_t i = 0; i < shape.size(); ++i) {
      if (i == axis) {
        shape[i] = IsFixed({shape[i], other[i]})
                       ? Dim::Fixed(*shape[i].size + *other[i].size)
                       : Dim();
      } else if (!Agree(shape[i], other[i])) {
        FailOnBoth(op, part, "differ along axis ", i);
      } else if (other[i].size.has_value()) {
        shape[i] = other[i];
      }
    }
  }
  return shape;
}

Shape Mean(NodeView& op) {
  const Shape shape = OperandShape(op);
  const Integers axes = MeanAxes(op);
  const bool keeps_dims = op.Int("keep_dims") != 0;
  Shape result;
  for (size_t i = 0; i < shape.size(); ++i) {
    const bool is_reduced =
        std::count(axes.begin(), axes.end(), static_cast<int64_t>(i)) > 0;
    if (keeps_dims || !is_reduced) {
      result.push_back(is_reduced ? Dim::Fixed(1) : shape[i]);
    }
  }
  return result;
}

Shape Reshape(NodeView& op) {
  const Integers sizes =
      op.Ints("shape", std::min(op.Ints("shape").size(), kMaxRank), -1);
  const std::optional<Shape> shape = Reshaped(
      OperandShape(op), *Type::Dense(ElementType::kUnknown, sizes).shape);
  if (!shape.has_value() || std::count(sizes.begin(), sizes.end(), -1) > 1) {
    op.Fail(op.Describe(op.Operand(0)), " cannot take the shape [",
            absl::StrJoin(sizes, ","), "]");
  }
  return shape.value_or(Shape());
}

Shape Transpose(NodeView& op) {
  const Shape shape = OperandShape(op);
  const Integers order = op.Ints("order", shape.size(), 0);
  if (op.ok() && IsPermutation(order)) return Permuted(shape, order);
  op.Fail("its order must have each axis of ", op.Describe(op.Operand(0)),
          " once");
  return {};
}

Shape Pad(NodeView& op) {
  Shape shape = OperandShape(op);
  const Integers before = op.Ints("before", shape.size(), 0);
  const Integers after = op.Ints("after", shape.size(), 0);
  for (size_t i = 0; i < shape.size(); ++i) {
    if (const int64_t growth = before[i] + after[i]; growth > 0) {
      shape[i] = shape[i].size.has_value() ? Dim::Fixed(*shape[i].size + growth)
                                           : Dim();
    }
  }
  return shape;
}

Shape Slice(NodeView& op) {
  Shape shape = OperandShape(op);
  const std::vector<Range> ranges = op.Ranges(shape.size());
  for (size_t i = 0; i < shape.size(); ++i) {
    if (ranges[i].IsWhole()) continue;
    shape[i] = shape[i].size.has_value()
                   ? Dim::Fixed(ranges[i].Within(*shape[i].size).Count())
                   : Dim();
  }
  return shape;
}

Shape Rank(NodeView& op) {
  return {Dim::Fixed(static_cast<int64_t>(OperandShape(op).size()))};
}

enum Elements : uint8_t { kAny, kNumbers, kReals };
constexpr size_t kMany = SIZE_MAX;

struct Rule {
  std::string_view op;
  size_t operands;
  Elements elements;
  Shape (*infer)(NodeView&);
};

constexpr Rule kRules[] = {
    {"Add", 2, kNumbers, Elementwise},
    {"AveragePool2D", 1, kReals, Pool},
    {"Cast", 1, kAny, OperandShape},
    {"Clamp", 1, kNumbers, Clamp},
    {"Concat", kMany, kAny, Concat},
    {"Conv2D", 2, kReals, Conv},
    {"DepthwiseConv2D", 2, kReals, DepthwiseConv},
    {"Div", 2, kNumbers, Elementwise},
    {"FullyConnected", 2, kReals, FullyConnected},
    {"HardSwish", 1, kReals, OperandShape},
    {"Identity", 1, kAny, OperandShape},
    {"LeakyRelu", 1, kReals, LeakyRelu},
    {"Max", 2, kNumbers, Elementwise},
    {"MaxPool2D", 1, kReals, Pool},
    {"Mean", 1, kNumbers, Mean},
    {"Mul", 2, kNumbers, Elementwise},
    {"PRelu", 2, kReals, Elementwise},
    {"Pad", 1, kNumbers, Pad},
    {"Reciprocal", 1, kReals, OperandShape},
    {"Relu", 1, kNumbers, OperandShape},
    {"Reshape", 1, kAny, Reshape},
    {"ResizeBilinear", 1, kReals, Resize},
    {"ResizeNearest", 1, kNumbers, ResizeNearest},
    {"Shape", 1, kAny, Rank},
    {"Sigmoid", 1, kReals, OperandShape},
    {"Slice", 1, kAny, Slice},
    {"Softmax", 1, kReals, Softmax},
    {"Sqrt", 1, kReals, OperandShape},
    {"Sub", 2, kNumbers, Elementwise},
    {"Tanh", 1, kReals, OperandShape},
    {"Transpose", 1, kAny, Transpose},
    {"TransposedConv2D", 2, kReals, TransposedConv},
};

ElementType CommonElement(NodeView& op, Elements allowed) {
  const ElementType element = op.ElementOf(op.Operand(0));
  for (size_t i = 1; i < op.operand_count(); ++i) {
    if (op.ElementOf(op.Operand(i)) != element) {
      FailOnBoth(op, i, "differ in their element type");
    }
  }
  const bool is_real = element == ElementType::kFloat16 ||
                       element == ElementType::kFloat32 ||
                       element == ElementType::kFloat64;
  const bool is_whole =
      element == ElementType::kInt32 || element == ElementType::kInt64;
  if (allowed != kAny && !is_real && (allowed == kReals || !is_whole)) {
    op.Fail(op.Describe(op.Operand(0)), " must be float16, float32 or float64",
            allowed == kReals ? "" : ", or int32 or int64");
  }
  return element;
}

}  // namespace

Type InferNnType(NodeView& op) {
  const std::string_view name =
      op.module().dialect(op.node()) == "nn" ? op.module().op(op.node()) : "";
  if (name == "Constant" && op.operand_count() == 0) {
    const TensorId data = op.Data("value");
    return op.ok() ? op.module().type_info(op.module().tensor(data).type)
                   : Type();
  }
  const Rule* rule = FindRule(kRules, name);
  if (rule == nullptr) {
    op.Fail("the nn:: dialect has no such operation");
    return {};
  }
  if (rule->operands != kMany && rule->operands != op.operand_count()) {
    op.Fail("it must have ", internal::Plural(rule->operands, "input"));
  }
  ElementType element = CommonElement(op, rule->elements);
  if (name == "Cast") element = CastTarget(op);
  if (name == "Shape") element = ElementType::kInt64;
  return TensorType(element, rule->infer(op));
}

ElementType CastTarget(NodeView& op) {
  const std::string_view name = op.Text("to");
  for (int number = 1; number <= static_cast<int>(ElementType::kFloat64);
       ++number) {
    if (ElementTypeName(static_cast<ElementType>(number)) == name) {
      return static_cast<ElementType>(number);
    }
  }
  op.Fail("it cannot cast to ", Quote(name));
  return ElementType::kUnknown;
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

Integers MeanAxes(NodeView& op) {
  const size_t rank = OperandShape(op).size();
  std::set<int64_t> axes;
  for (const int64_t axis : op.Ints("axes")) {
    axes.insert(static_cast<int64_t>(op.Axis(axis, rank)));
  }
  return {axes.begin(), axes.end()};
}

}  // namespace namekeep::lowering
