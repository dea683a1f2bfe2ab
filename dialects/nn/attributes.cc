#include "namekeep/dialects/nn/attributes.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <variant>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/ir/escape.h"

namespace namekeep::dialects {

ElementType CastTarget(NodeReader& op) {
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

std::string_view AlignmentOf(NodeReader& op) {
  const std::string_view alignment = op.Text("alignment");
  if (std::count(kAlignments.begin(), kAlignments.end(), alignment) == 0) {
    op.Fail("its alignment must be one of ", absl::StrJoin(kAlignments, ", "));
  }
  return alignment;
}

Integers DilationsOf(NodeReader& op) {
  return op.Has("dilations") ? op.Ints("dilations", 2, 1) : Integers{1, 1};
}

Integers AxesOf(NodeReader& op, size_t rank, std::string_view attribute) {
  std::set<int64_t> axes;
  for (const int64_t axis : op.Ints(attribute)) {
    axes.insert(static_cast<int64_t>(op.Axis(axis, rank)));
  }
  return {axes.begin(), axes.end()};
}

Type QuantizedType(NodeReader& op) {
  const Module& module = op.module();
  const bool quantizes = module.op(op.node()) == "Quantize";
  const auto* stated = std::get_if<TypeId>(op.Find(quantizes ? "to" : "as"));
  const TypeId own = op.Operand(0).valid() && !quantizes
                         ? module.type(op.Operand(0))
                         : TypeId();
  const TypeId id = stated != nullptr ? *stated : own;
  Type type = id.valid() ? module.type_info(id) : Type();
  if (own.valid()) type.element = module.type_info(own).element;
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

Integers OrderTo(NodeReader& op, std::string_view layout) {
  const std::optional<Integers> order = OrderBetween(op.Text("layout"), layout);
  if (!order.has_value()) {
    op.Fail("its layout must have the letters of ", layout);
  }
  return order.has_value() ? *order : *OrderBetween(layout, layout);
}

Integers OrderFrom(NodeReader& op, std::string_view layout) {
  Integers order = OrderTo(op, layout);
  return op.ok() ? *OrderBetween(layout, op.Text("layout")) : order;
}

std::optional<Integers> OrderBetween(std::string_view from,
                                     std::string_view to) {
  if (from.size() != to.size()) return std::nullopt;
  Integers order;
  for (const char axis : to) {
    const auto place = static_cast<int64_t>(from.find(axis));
    if (place < 0 || absl::c_linear_search(order, place)) return std::nullopt;
    order.push_back(place);
  }
  return order;
}

}  // namespace namekeep::dialects
