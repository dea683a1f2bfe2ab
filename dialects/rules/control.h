// What operators that run other graphs have in common.

#ifndef NAMEKEEP_DIALECTS_RULES_CONTROL_H_
#define NAMEKEEP_DIALECTS_RULES_CONTROL_H_

#include <cstddef>
#include <optional>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "namekeep/dialects/core/node_facts.h"

namespace namekeep::dialects {

// The operands from `first` on.
Types OperandsFrom(NodeFacts& op, size_t first);
// Fails if the node has no region with that label.
GraphId RegionOf(NodeFacts& op, std::string_view label);
// Gives up if an Observer has marked what decides which way the node goes.
void Steer(NodeFacts& op, const InferredType& decider);

// Gives the node's results, which must be as many as `types`.
void GiveAll(NodeFacts& op, const Types& types);

// The first operand chooses, and either graph gives the results.
void Branch(NodeFacts& op, GraphId if_true, GraphId if_false,
            const Types& inputs);

// What holds of a loop's state after any number of steps. The last call of
// `step` is with that.
Types Settle(NodeFacts& op, Types state,
             absl::FunctionRef<Types(const Types&)> step);

// A tensor of that shape, with no known elements.
InferredType WithShape(InferredType type, std::optional<Sizes> shape);

// A rule by itself, for regions labelled as ONNX's.
void Branches(NodeFacts& op);

// What two shapes have in common.
std::optional<Sizes> EitherShape(const std::optional<Sizes>& a,
                                 const std::optional<Sizes>& b);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_RULES_CONTROL_H_
