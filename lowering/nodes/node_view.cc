#include "namekeep/lowering/nodes/node_view.h"

#include <algorithm>
#include <variant>

#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::lowering {

ValueId NodeView::Operand(size_t index) {
  if (HasOperand(index)) return module_.operands(node_)[index];
  Fail("it has no input ", index);
  return {};
}

ValueId NodeView::Result() {
  const absl::Span<const ValueId> results = module_.results(node_);
  if (results.size() == 1 && results[0].valid()) return results[0];
  Fail("it must have one output");
  return {};
}

std::string NodeView::Describe(ValueId value) const {
  if (!value.valid()) return "nothing";
  const std::string type = TypeText(module_, module_.type(value)) +
                           ShapeText(module_, module_.type(value));
  return module_.name_id(value).valid()
             ? absl::StrCat(Quote(module_.name(value)), " (", type, ")")
             : "a tensor of " + type;
}

ElementType NodeView::ElementOf(ValueId value) {
  const TypeId id = value.valid() ? module_.type(value) : TypeId();
  if (id.valid()) {
    const Type& type = module_.type_info(id);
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
  const Shape& shape = *module_.type_info(module_.type(value)).shape;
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
  return CheckShape(value) ? *module_.type_info(module_.type(value)).shape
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

template <typename T>
T NodeView::Attribute(std::string_view name, std::string_view what,
                      const std::optional<T>& fallback) {
  const AttributeValue* found = module_.FindAttribute(node_, name);
  if (const T* value = std::get_if<T>(found)) return *value;
  if (found != nullptr || !fallback.has_value()) {
    Fail("its attribute ", name, " must be ", what);
  }
  return fallback.value_or(T());
}

int64_t NodeView::Int(std::string_view name, std::optional<int64_t> fallback) {
  return Attribute(name, "a whole number", fallback);
}

double NodeView::Real(std::string_view name, std::optional<double> fallback) {
  const auto* whole = std::get_if<int64_t>(module_.FindAttribute(node_, name));
  return whole != nullptr ? static_cast<double>(*whole)
                          : Attribute(name, "a number", fallback);
}

std::string_view NodeView::Text(std::string_view name) {
  return Attribute<std::string_view>(name, "a string", std::nullopt);
}

TensorId NodeView::Data(std::string_view name) {
  const auto data = Attribute<TensorId>(name, "a tensor", std::nullopt);
  if (const absl::Status status = ok() ? CheckData(module_, data) : status_;
      !status.ok()) {
    Fail(status.message());
  }
  return data;
}

Integers NodeView::Ints(std::string_view name) {
  return Attribute<Integers>(name, "a list of whole numbers", std::nullopt);
}

Integers NodeView::Ints(std::string_view name, size_t count, int64_t least,
                        int64_t most) {
  Integers numbers = Ints(name);
  const auto is_within = [&](int64_t number) {
    return number >= least && number <= most;
  };
  if (numbers.size() != count ||
      !std::all_of(numbers.begin(), numbers.end(), is_within)) {
    Fail("its ", name, " must be ", count, " numbers from ", least, " to ",
         most, ", not [",
         absl::StrJoin(absl::MakeConstSpan(numbers).subspan(0, kMaxRank), ","),
         "]");
    numbers.assign(count, 1);
  }
  return numbers;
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

Integers NodeView::OrderTo(std::string_view layout) {
  const std::optional<Integers> order = OrderBetween(Text("layout"), layout);
  if (!order.has_value()) Fail("its layout must have the letters of ", layout);
  return order.has_value() ? *order : *OrderBetween(layout, layout);
}

Integers NodeView::OrderFrom(std::string_view layout) {
  Integers order = OrderTo(layout);
  return ok() ? *OrderBetween(layout, Text("layout")) : order;
}

size_t NodeView::Axis(int64_t axis, size_t rank) {
  const auto count = static_cast<int64_t>(rank);
  if (axis >= -count && axis < count) {
    return static_cast<size_t>(axis < 0 ? axis + count : axis);
  }
  Fail("there is no axis ", axis, " in rank ", rank);
  return 0;
}

absl::Status CheckData(const Module& module, TensorId data) {
  const TypeId id = module.tensor(data).type;
  const Type type = id.valid() ? module.type_info(id) : Type();
  const std::optional<int64_t> count =
      type.shape.has_value() && IsFixed(*type.shape)
          ? ProductOfFixed(*type.shape)
          : std::nullopt;
  if (!count.has_value() || type.element == ElementType::kUnknown) {
    return absl::InvalidArgumentError(
        "a constant needs an element type and a fixed shape");
  }
  std::string storage;
  NK_ASSIGN_OR_RETURN(const std::string_view bytes,
                      module.TensorBytes(data, storage));
  const uint64_t needed =
      (static_cast<uint64_t>(*count) *
           static_cast<uint64_t>(ElementBits(type.element)) +
       7) /
      8;
  if (bytes.size() == needed || type.element == ElementType::kString) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "it has ", bytes.size(), " bytes of data, but ", TypeText(module, id),
      ShapeText(module, id), " takes ", needed));
}

}  // namespace namekeep::lowering
