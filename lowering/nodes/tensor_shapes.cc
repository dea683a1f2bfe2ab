// The rules of shape_rules.h for arithmetic, reductions and moves.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/ir/escape.h"
#include "namekeep/lowering/nodes/elements.h"
#include "namekeep/lowering/nodes/shape_rules.h"

namespace namekeep::lowering {
namespace {

Shape WithoutAxes(const Shape& shape, const Integers& axes, bool leaves_ones) {
  Shape result;
  for (size_t i = 0; i < shape.size(); ++i) {
    const bool is_listed =
        std::count(axes.begin(), axes.end(), static_cast<int64_t>(i)) > 0;
    if (leaves_ones || !is_listed) {
      result.push_back(is_listed ? Dim::Fixed(1) : shape[i]);
    }
  }
  return result;
}

void CheckScales(NodeView& op, const Type& type, const Shape& shape) {
  const Quantization& given = *type.quantization;
  const auto [least, most] = RangeOf(type.element);
  const bool is_sound =
      given.zero_points.size() == given.scales.size() &&
      std::all_of(given.scales.begin(), given.scales.end(),
                  [](float scale) { return std::isfinite(scale); }) &&
      std::all_of(given.zero_points.begin(), given.zero_points.end(),
                  [&, low = least, high = most](int64_t zero) {
                    return static_cast<double>(zero) >= low &&
                           static_cast<double>(zero) <= high;
                  });
  if (!is_sound) {
    op.Fail("its scales must be finite, and its zero points within ",
            ElementTypeName(type.element));
  }
  if (given.scales.size() > 1 &&
      (given.axis < 0 || given.axis >= static_cast<int64_t>(shape.size()) ||
       !Agree(shape[given.axis],
              Dim::Fixed(static_cast<int64_t>(given.scales.size()))))) {
    op.Fail(given.scales.size(), " scales do not fit axis ", given.axis, " of ",
            op.Describe(op.Operand(0)));
  }
}

void CheckBlocks(NodeView& op, const Quantization& given, const Shape& shape) {
  Shape blocks = shape;
  const size_t axis = op.Axis(given.axis, shape.size());
  bool fits = op.ok() && given.block_size > 0 && given.block_size <= kMaxSize &&
              IsFixed(shape);
  if (fits) {
    blocks[axis].size =
        (*shape[axis].size + given.block_size - 1) / given.block_size;
  }
  for (const TensorId data : {given.block_scales, given.block_zero_points}) {
    if (!fits || !data.valid()) continue;
    fits = CheckData(op.module(), data).ok() &&
           ProductOfFixed(
               *op.module().type_info(op.module().tensor(data).type).shape) ==
               ProductOfFixed(blocks);
  }
  if (!fits) {
    op.Fail("each block of ", op.Describe(op.Operand(0)),
            " needs a scale and a zero point that can be read");
  }
}

}  // namespace

Shape OpenAlongAxis(NodeView& op) {
  Shape shape = SameShape(op);
  const size_t axis = op.Axis(op.Int("axis"), shape.size());
  if (op.ok()) shape[axis] = Dim();
  return shape;
}

Shape RankOfSizes(NodeView& op) {
  op.ShapeOf(op.Operand(1), 1);
  return Shape(std::min<size_t>(op.FixedSize(op.Operand(1), 0), kMaxRank + 1));
}

Shape QuantizedShape(NodeView& op) {
  const Type type = QuantizedType(op);
  Shape shape = SameShape(op);
  if (!op.ok()) return {};
  type.quantization->has_blocks() ? CheckBlocks(op, *type.quantization, shape)
                                  : CheckScales(op, type, shape);
  return shape;
}

Shape BroadcastShape(NodeView& op) {
  if (op.HasAlikeOperands()) return SameShape(op);
  std::optional<Shape> shape = SameShape(op);
  for (size_t i = 1; i < op.operand_count() && shape.has_value(); ++i) {
    shape = Broadcast(*shape, op.ShapeOf(op.Operand(i)));
    if (!shape.has_value()) op.FailOnBoth(i, "do not broadcast");
  }
  return shape.value_or(Shape());
}

Shape ArgumentShape(NodeView& op) {
  const Shape shape = SameShape(op);
  return WithoutAxes(
      shape, {static_cast<int64_t>(op.Axis(op.Int("axis"), shape.size()))},
      op.Int("keepdims") != 0);
}

Shape ReducedShape(NodeView& op) {
  const Shape shape = SameShape(op);
  return WithoutAxes(shape, AxesOf(op, shape.size()), op.Int("keep_dims") != 0);
}

Shape SqueezeShape(NodeView& op) {
  const Shape shape = SameShape(op);
  const Integers axes = AxesOf(op, shape.size());
  if (axes.empty()) op.Fail("it needs an axis");
  if (!op.ok()) return {};
  for (const int64_t axis : axes) {
    if (!Agree(shape[axis], Dim::Fixed(1))) {
      op.Fail("axis ", axis, " of ", op.Describe(op.Operand(0)),
              " is not of size 1");
    }
  }
  return WithoutAxes(shape, axes, /*leaves_ones=*/false);
}

Shape UnsqueezeShape(NodeView& op) {
  Shape shape = SameShape(op);
  const size_t count = op.Ints("axes").size();
  const Integers axes = AxesOf(op, shape.size() + count);
  if (axes.size() != count || count > kMaxRank) op.Fail("its axes must differ");
  if (!op.ok()) return {};
  for (const int64_t axis : axes) {
    shape.insert(shape.begin() + axis, Dim::Fixed(1));
  }
  return shape;
}

Shape GatherShape(NodeView& op) {
  Shape shape = SameShape(op);
  const Shape indices = op.ShapeOf(op.Operand(1));
  const auto axis = static_cast<int64_t>(op.Axis(op.Int("axis"), shape.size()));
  if (!op.ok()) return {};
  shape.insert(shape.erase(shape.begin() + axis), indices.begin(),
               indices.end());
  return shape;
}

Shape GatherNdShape(NodeView& op) {
  const Shape data = SameShape(op);
  Shape shape = op.ShapeOf(op.Operand(1));
  const size_t batch = op.Axis(op.Int("batch_dims"), shape.size());
  const size_t taken = batch + op.FixedSize(op.Operand(1), shape.size() - 1);
  if (taken > data.size()) op.FailOnBoth(1, "differ in their number of axes");
  if (!op.ok()) return {};
  shape.pop_back();
  shape.insert(shape.end(), data.begin() + static_cast<int64_t>(taken),
               data.end());
  return shape;
}

Shape ConstantShape(NodeView& op) {
  const TensorId data = op.Data("value");
  return op.ok() ? *op.module().type_info(op.module().tensor(data).type).shape
                 : Shape();
}

Shape SizesShape(NodeView& op) {
  return {Dim::Fixed(static_cast<int64_t>(SameShape(op).size()))};
}

Shape ClampShape(NodeView& op) {
  if (!(op.Real("min") <= op.Real("max"))) {
    op.Fail("its min must not exceed its max");
  }
  return SameShape(op);
}

Shape ConcatShape(NodeView& op) {
  Shape shape = SameShape(op);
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
        op.FailOnBoth(part, absl::StrCat("differ along axis ", i));
      } else if (other[i].size.has_value()) {
        shape[i] = other[i];
      }
    }
  }
  return shape;
}

Shape ReshapeShape(NodeView& op) {
  const Integers sizes =
      op.Ints("shape", std::min(op.Ints("shape").size(), kMaxRank), -1);
  const std::optional<Shape> shape =
      Reshaped(SameShape(op), *Type::Dense(ElementType::kUnknown, sizes).shape);
  if (!shape.has_value() || std::count(sizes.begin(), sizes.end(), -1) > 1) {
    op.Fail(op.Describe(op.Operand(0)), " cannot take the shape [",
            absl::StrJoin(sizes, ","), "]");
  }
  return shape.value_or(Shape());
}

Shape TransposeShape(NodeView& op) {
  const Shape shape = SameShape(op);
  const Integers order = op.Ints("order", shape.size(), 0);
  if (op.ok() && IsPermutation(order)) return Permuted(shape, order);
  op.Fail("its order must have each axis of ", op.Describe(op.Operand(0)),
          " once");
  return {};
}

Shape PadShape(NodeView& op) {
  Shape shape = SameShape(op);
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

Shape SliceShape(NodeView& op) {
  Shape shape = SameShape(op);
  const std::vector<Range> ranges = op.Ranges(shape.size());
  for (size_t i = 0; i < shape.size(); ++i) {
    if (ranges[i].IsWhole()) continue;
    shape[i] = shape[i].size.has_value()
                   ? Dim::Fixed(ranges[i].Within(*shape[i].size).Count())
                   : Dim();
  }
  return shape;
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

Integers AxesOf(NodeView& op, size_t rank, std::string_view attribute) {
  std::set<int64_t> axes;
  for (const int64_t axis : op.Ints(attribute)) {
    axes.insert(static_cast<int64_t>(op.Axis(axis, rank)));
  }
  return {axes.begin(), axes.end()};
}

Type QuantizedType(NodeView& op) {
  const Module& module = op.module();
  const bool quantizes = module.op(op.node()) == "Quantize";
  const auto* stated = std::get_if<TypeId>(
      module.FindAttribute(op.node(), quantizes ? "to" : "as"));
  const ElementType element = op.ElementOf(op.Operand(0));
  const TypeId id = stated != nullptr       ? *stated
                    : op.ok() && !quantizes ? module.type(op.Operand(0))
                                            : TypeId();
  Type type = id.valid() ? module.type_info(id) : Type();
  if (!quantizes) type.element = element;
  if (!IsWhole(type.element) || !type.quantization.has_value() ||
      !type.quantization->is_known()) {
    op.Fail(quantizes ? "its attribute to" : op.Describe(op.Operand(0)),
            " must have a type of integers with scales");
  } else if (const auto& scales = type.quantization->scales;
             quantizes &&
             (scales.empty() ||
              *std::min_element(scales.begin(), scales.end()) <= 0)) {
    op.Fail("it can quantise only by scales above 0, and not in blocks");
  }
  return type;
}

}  // namespace namekeep::lowering
