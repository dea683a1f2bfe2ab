#include "namekeep/dialects/core/operator.h"

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "namekeep/dialects/core/node_facts.h"

namespace namekeep::dialects {

ElementType LikeFirst(NodeFacts& op, size_t /*result*/) {
  return op.In(0).element;
}

std::optional<float> Operator::NeutralOperand(size_t index) const {
  if (Has(kAdds) || (Has(kSubtracts) && index == 1)) return 0;
  if (Has(kMultiplies) || (Has(kDivides) && index == 1)) return 1;
  return std::nullopt;
}

const AttributeDefault* Operator::DefaultOf(
    std::string_view attribute, absl::FunctionRef<int64_t()> opset) const {
  for (auto each = defaults.rbegin(); each != defaults.rend(); ++each) {
    if (each->name == attribute &&
        (each->first_opset == 0 || each->first_opset <= opset())) {
      return &*each;
    }
  }
  return nullptr;
}

Operator& Operator::Is(Role new_role) {
  role = new_role;
  return *this;
}

Operator& Operator::Is(uint32_t new_traits) {
  traits |= new_traits;
  return *this;
}

Operator& Operator::Gives(ElementRule rule) {
  elements = rule;
  return *this;
}

Operator& Operator::Reads(std::initializer_list<std::string_view> roles) {
  operand_roles = roles;
  return *this;
}

Operator& Operator::Default(std::string_view name, int value, int first_opset) {
  defaults.push_back({name, int64_t{value}, first_opset});
  return *this;
}

Operator& Operator::Default(std::string_view name, float value,
                            int first_opset) {
  defaults.push_back({name, double{value}, first_opset});
  return *this;
}

Operator& Operator::Default(std::string_view name, const char* value,
                            int first_opset) {
  defaults.push_back({name, std::string_view(value), first_opset});
  return *this;
}

Operator& Operator::DefaultList(std::string_view name, AttributeValue list) {
  defaults.push_back({name, std::move(list)});
  return *this;
}

Operator& Operator::Scales(Scalings (*find)(NodeReader&)) {
  scalings = find;
  return *this;
}

Operator& Operator::Means(Formula (*spell)(NodeReader&)) {
  formula = spell;
  return *this;
}

Operator& Table::Add(std::string_view op, ShapeRule shapes) {
  assert(!rows_.contains(op));
  Operator& row = rows_[op];
  row.shapes = shapes;
  if (shapes != nullptr) row.elements = LikeFirst;
  return row;
}

void Table::AddEach(std::initializer_list<std::string_view> ops,
                    ShapeRule shapes, uint32_t traits) {
  for (const std::string_view op : ops) Add(op, shapes).Is(traits);
}

const Operator* Table::Find(std::string_view op) const {
  const auto found = rows_.find(op);
  return found != rows_.end() ? &found->second : nullptr;
}

}  // namespace namekeep::dialects
