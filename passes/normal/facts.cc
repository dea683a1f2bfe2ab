#include "namekeep/passes/normal/facts.h"

#include <algorithm>
#include <numeric>
#include <variant>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "namekeep/dialects/core/node_reader.h"

namespace namekeep::normal {

const dialects::Operator& Facts::RowOf(NodeId node) const {
  if (!node.valid()) return dialects::OperatorNamed("", "");
  const dialects::Operator*& row = rows_.Grow(module_.kind_id(node));
  if (row == nullptr) row = &dialects::OperatorOf(module_, node);
  return *row;
}

ValueId Facts::Operand(NodeId node, size_t index) const {
  return node.valid() && index < module_.operands(node).size()
             ? module_.operands(node)[index]
             : ValueId();
}

std::optional<int64_t> Facts::CountOf(ValueId value) const {
  const std::optional<SymbolicShape>& shape = ShapeOf(value);
  return shape.has_value() ? shape->Product().number() : std::nullopt;
}

Nature Facts::NatureOf(ValueId value, int depth) const {
  constexpr int kMaxDepth = 64;
  if (!value.valid()) return Nature::kVarying;
  if (module_.data(value).valid()) return Nature::kConstant;
  if (const std::optional<Nature> known = natures_.GetOrDefault(value)) {
    return *known;
  }
  const NodeId node = module_.producer(value);
  const dialects::Operator& row = RowOf(node);
  Nature nature = Nature::kConstant;
  if (row.role == dialects::Role::kShapeQuery) {
    nature = Nature::kOfShapes;
  } else if (depth >= kMaxDepth || row.shapes == nullptr ||
             row.Has(dialects::kHasEffects) || !module_.regions(node).empty()) {
    nature = Nature::kVarying;
  } else {
    for (const ValueId operand : module_.operands(node)) {
      if (operand.valid() && nature != Nature::kVarying) {
        nature = std::max(nature, NatureOf(operand, depth + 1));
      }
    }
  }
  natures_.Grow(value) = nature;
  return nature;
}

std::optional<Ints> Facts::ListOf(NodeId node, std::string_view name) const {
  const dialects::Operator& row = RowOf(node);
  const ValueId given =
      absl::c_linear_search(row.operand_roles, name)
          ? Operand(node, absl::c_find(row.operand_roles, name) -
                              row.operand_roles.begin())
          : ValueId();
  if (given.valid()) {
    const SymbolicShape list = types_.ElementsOf(given);
    return CountOf(given) == list.size() ? list.Numbers() : std::nullopt;
  }
  const AttributeValue* value =
      dialects::NodeReader(module_, node, &row).Find(name);
  if (const auto* one = std::get_if<int64_t>(value)) return Ints{*one};
  if (const auto* many = std::get_if<Ints>(value)) return *many;
  return value == nullptr ? std::optional(Ints()) : std::nullopt;
}

std::optional<Ints> Facts::AxesOf(NodeId node) const {
  const std::optional<SymbolicShape>& shape = ShapeOf(Operand(node, 0));
  const bool transposes = RowOf(node).Has(dialects::kTransposes);
  std::optional<Ints> axes = ListOf(node, transposes ? "perm" : "axis");
  if (!transposes && axes == Ints()) axes = ListOf(node, "axes");
  if (!axes.has_value() || (!shape.has_value() && !transposes)) {
    return std::nullopt;
  }
  const auto rank =
      static_cast<int64_t>(shape.has_value() ? shape->size() : axes->size());
  dialects::NodeReader op(module_, node, &RowOf(node));
  if (axes->empty()) {
    const Ints starts = ListOf(node, "starts").value_or(Ints());
    if (op.Flag("noop_with_empty_axes") || !shape.has_value() ||
        (starts.empty() && RowOf(node).OperandRole(1) == "starts")) {
      return std::nullopt;
    }
    axes->resize(starts.empty() ? rank : starts.size());
    std::iota(axes->begin(), axes->end(), 0);
    if (transposes) absl::c_reverse(*axes);
  }
  std::vector<bool> is_given(rank);
  for (int64_t& axis : *axes) {
    if (axis < 0) axis += rank;
    if (axis < 0 || axis >= rank || is_given[axis]) return std::nullopt;
    is_given[axis] = true;
  }
  const bool flattens = absl::EndsWith(module_.op(node), "Softmax") &&
                        op.opset() < kFirstOpsetWithSoftmaxOfOneAxis;
  if (axes->empty() || (transposes && axes->size() != is_given.size()) ||
      (flattens && axes != Ints{rank - 1})) {
    return std::nullopt;
  }
  return axes;
}

Ints Inverse(const Ints& order) {
  Ints inverse(order.size());
  for (size_t i = 0; i < order.size(); ++i) {
    inverse[order[i]] = static_cast<int64_t>(i);
  }
  return inverse;
}

}  // namespace namekeep::normal
