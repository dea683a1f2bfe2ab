#ifndef NAMEKEEP_DIALECTS_INFERENCE_STEPWISE_H_
#define NAMEKEEP_DIALECTS_INFERENCE_STEPWISE_H_

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "namekeep/dialects/core/node_facts.h"
#include "namekeep/dialects/inference/stated_types.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::dialects {

// The inference for a module that is being built, node by node. It reads each
// operand's type from the module, and remembers only elements.
class StepwiseInference : private RuleHost {
 public:
  explicit StepwiseInference(const Module& module) : module_(module) {}

  // The types of the node's results, by that row. Each has a rank, and only
  // symbols that the module has.
  absl::StatusOr<std::vector<Type>> Infer(NodeId node, const Operator& row);

  // The elements of a small tensor of int32 or int64, of which any may be
  // unknown. Absent unless it is such a tensor, of a fixed shape.
  std::optional<std::vector<Dim>> ElementsOf(ValueId value);
  // Takes in that a region's input is always `source`.
  void Alias(ValueId input, ValueId source) { inputs_[input] = TypeOf(source); }

  // As dialects::Reshaped, for shapes of `graph`.
  std::optional<std::vector<Dim>> Reshaped(const std::vector<Dim>& from,
                                           const std::vector<Dim>& wanted,
                                           GraphId graph);

 private:
  Types Run(GraphId graph, const Types& inputs, bool is_reached) override;
  InferredType Either(const InferredType& a, const InferredType& b) override {
    return EitherType(a, b);
  }
  InferredType FromType(TypeId type) override { return stated_.Of(type); }

  InferredType TypeOf(ValueId value);
  std::vector<Dim> DimsOf(const Sizes& sizes, GraphId graph) const;

  const Module& module_;
  SizePool pool_;
  StatedTypes stated_{module_, pool_};
  // By the node, since a result may change places with another.
  absl::flat_hash_map<NodeId, InferredType> results_;
  absl::flat_hash_map<ValueId, InferredType> inputs_;
};

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_INFERENCE_STEPWISE_H_
