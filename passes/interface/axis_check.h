#ifndef NAMEKEEP_PASSES_INTERFACE_AXIS_CHECK_H_
#define NAMEKEEP_PASSES_INTERFACE_AXIS_CHECK_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "namekeep/dialects/inference/engine.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/interface/objection.h"

namespace namekeep::internal {

using InputTypes = std::vector<std::pair<ValueId, InferredType>>;

// An axis of an input that is to take other sizes than before.
struct FreedAxis {
  size_t input = 0;  // Its place in InputTypes.
  size_t axis = 0;
  std::optional<int64_t> old_size;
  bool is_batch = false;
};

// Notes the nodes that cannot take their operands.
class FailureLog : public dialects::Observer {
 public:
  void Visit(dialects::NodeFacts& op, bool ran_graphs) override;
  // A runtime checks those too, as it loads the model.
  void VisitUnreached(dialects::NodeFacts& op) override {
    Visit(op, /*ran_graphs=*/false);
  }

  absl::flat_hash_set<NodeId> nodes;
  std::optional<Objection> first;
};

// Looks for a reason why `graph` would not run at the new sizes, or would
// compute something else than the model was made for. `inputs` have those
// sizes, and `before` tells of the module as it is.
std::optional<Objection> CheckAxes(const Module& module, GraphId graph,
                                   dialects::SizePool& pool,
                                   const InputTypes& inputs,
                                   absl::Span<const FreedAxis> axes,
                                   const FailureLog& before);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_INTERFACE_AXIS_CHECK_H_
