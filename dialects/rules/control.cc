#include "namekeep/dialects/rules/control.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"

namespace namekeep::dialects {
namespace {

bool SaysAsMuch(Size a, Size b) { return a == b || b.is_unknown(); }

// Whether `widened`, which is no more precise than `type`, says all that it
// does.
bool HasLostNothing(const InferredType& widened, const InferredType& type) {
  const auto is_same = [](const Element& a, const Element& b) {
    return SaysAsMuch(a.whole, b.whole) && a.real == b.real;
  };
  return widened.element == type.element && widened.mark == type.mark &&
         widened.is_affected == type.is_affected && widened.data == type.data &&
         widened.members == type.members &&
         widened.shape.has_value() == type.shape.has_value() &&
         (!type.shape.has_value() ||
          std::equal(widened.shape->begin(), widened.shape->end(),
                     type.shape->begin(), type.shape->end(), SaysAsMuch)) &&
         (type.elements == nullptr ||
          (widened.elements != nullptr &&
           std::equal(widened.elements->begin(), widened.elements->end(),
                      type.elements->begin(), type.elements->end(), is_same)));
}

}  // namespace

std::optional<Sizes> EitherShape(const std::optional<Sizes>& a,
                                 const std::optional<Sizes>& b) {
  if (!a.has_value() || !b.has_value() || a->size() != b->size()) return {};
  Sizes shape;
  for (size_t i = 0; i < a->size(); ++i) {
    shape.Add((*a)[i] == (*b)[i] ? (*a)[i] : Size());
  }
  return shape;
}

Types OperandsFrom(NodeFacts& op, size_t first) {
  Types types;
  for (size_t i = first; i < op.operand_count(); ++i) types.push_back(op.In(i));
  return types;
}

GraphId RegionOf(NodeFacts& op, std::string_view label) {
  for (const GraphId region : op.module().regions(op.node())) {
    if (op.module().label(region) == label) return region;
  }
  op.Fail("it must have a ", label);
  return {};
}

void Steer(NodeFacts& op, const InferredType& decider) {
  if (decider.mark != 0) op.GiveUp();
}

void GiveAll(NodeFacts& op, const Types& types) {
  if (types.size() != op.result_count()) op.GiveUp();
  for (size_t i = 0; i < op.result_count(); ++i) {
    op.Out(i) = i < types.size() ? types[i] : InferredType();
  }
}

InferredType WithShape(InferredType type, std::optional<Sizes> shape) {
  ForgetShape(type);
  type.shape = std::move(shape);
  return type;
}

void Branch(NodeFacts& op, GraphId if_true, GraphId if_false,
            const Types& inputs) {
  const Size condition = op.Scalar(0);
  Steer(op, op.In(0));
  Types results = op.host().Run(if_true, inputs, condition != 0);
  const Types others = op.host().Run(if_false, inputs, condition != 1);
  if (results.size() != others.size()) op.GiveUp();
  for (size_t i = 0; i < std::min(results.size(), others.size()); ++i) {
    if (condition == 1) break;
    results[i] =
        condition == 0 ? others[i] : op.host().Either(results[i], others[i]);
  }
  GiveAll(op, results);
}

void Branches(NodeFacts& op) {
  const GraphId if_true = RegionOf(op, "then_branch");
  Branch(op, if_true, RegionOf(op, "else_branch"), {});
}

Types Settle(NodeFacts& op, Types state,
             absl::FunctionRef<Types(const Types&)> step) {
  constexpr int kMaxRounds = 8;
  for (int round = 0; round < kMaxRounds; ++round) {
    const Types next = step(state);
    if (next.size() < state.size()) break;
    bool is_settled = true;
    for (size_t i = 0; i < state.size(); ++i) {
      InferredType widened = op.host().Either(state[i], next[i]);
      is_settled &= HasLostNothing(widened, state[i]);
      state[i] = std::move(widened);
    }
    if (is_settled) return state;
  }
  op.GiveUp();
  for (InferredType& each : state) ForgetShape(each);
  step(state);
  return state;
}

}  // namespace namekeep::dialects
