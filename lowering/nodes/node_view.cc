#include "namekeep/lowering/nodes/node_view.h"

#include <algorithm>

#include "absl/types/span.h"

namespace namekeep::lowering {

ValueId NodeView::Result() {
  const absl::Span<const ValueId> results = module().results(node());
  if (results.size() == 1 && results[0].valid()) return results[0];
  Fail("it must have one output");
  return {};
}

ElementType NodeView::ElementOf(ValueId value) {
  const TypeId id = value.valid() ? module().type(value) : TypeId();
  if (id.valid()) {
    const Type& type = module().type_info(id);
    if (type.kind == TypeKind::kTensor &&
        type.element != ElementType::kUnknown && type.shape.has_value()) {
      return type.element;
    }
  }
  Fail(Describe(value), " must be a tensor of known element type and rank");
  return ElementType::kUnknown;
}

bool NodeView::CheckShape(ValueId value) {
  if (ElementOf(value) == ElementType::kUnknown) return false;
  const Shape& shape = *module().type_info(module().type(value)).shape;
  const auto is_sound = [](const Dim& dim) {
    return dim.size.value_or(0) >= 0 && dim.size.value_or(0) <= kMaxSize;
  };
  if (shape.size() <= kMaxRank &&
      std::all_of(shape.begin(), shape.end(), is_sound)) {
    return true;
  }
  Fail(Describe(value), " must have at most ", kMaxRank,
       " axes, with sizes from 0 to ", kMaxSize);
  return false;
}

Shape NodeView::ShapeOf(ValueId value) {
  return CheckShape(value) ? *module().type_info(module().type(value)).shape
                           : Shape();
}

Shape NodeView::ShapeOf(ValueId value, size_t rank) {
  Shape shape = ShapeOf(value);
  if (shape.size() != rank) Fail(Describe(value), " must have rank ", rank);
  shape.resize(rank, Dim::Fixed(1));
  return shape;
}

int64_t NodeView::FixedSize(ValueId value, size_t axis) {
  const Shape shape = ShapeOf(value);
  if (axis < shape.size() && shape[axis].size.has_value()) {
    return *shape[axis].size;
  }
  Fail("axis ", axis, " of ", Describe(value), " must have a fixed size");
  return 1;
}

std::vector<Range> NodeView::Ranges(size_t rank) {
  const Integers begin = Ints("begin", rank, INT64_MIN, INT64_MAX);
  const Integers end = Ints("end", rank, INT64_MIN, INT64_MAX);
  const Integers steps = Ints("steps", rank, -kMaxSize);
  std::vector<Range> ranges(rank);
  for (size_t i = 0; i < rank; ++i) {
    if (steps[i] == 0) {
      Fail("its step along axis ", i, " is 0");
    } else {
      ranges[i] = {begin[i], end[i], steps[i]};
    }
  }
  return ranges;
}

}  // namespace namekeep::lowering
