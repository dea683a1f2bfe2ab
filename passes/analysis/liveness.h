#ifndef NAMEKEEP_PASSES_ANALYSIS_LIVENESS_H_
#define NAMEKEEP_PASSES_ANALYSIS_LIVENESS_H_

#include <cstddef>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// Whether a use does more than describe the value.
bool IsNeeded(const Module& module, ValueId value);
// Whether a runtime looks the value up, or writes it in place. It may be
// invalid.
bool IsState(const Module& module, ValueId value);
// Whether the node matters by its values, though nothing reads its results.
bool TouchesState(const Module& module, NodeId node);

// What is needed of a module, which must not change meanwhile.
class Liveness {
 public:
  explicit Liveness(const Module& module)
      : module_(module),
        nodes_(module.node_ids().size()),
        values_(module.value_ids().size()) {}

  bool IsLive(NodeId node) const { return nodes_[node]; }
  bool IsLive(ValueId value) const { return values_[value]; }
  // In the order in which they were found.
  const std::vector<NodeId>& nodes() const { return found_; }

  // Each with all that it needs. Of a graph, its outputs and references.
  template <typename Thing>
  void Keep(Thing thing) {
    Mark(thing);
    Spread();
  }

 private:
  void Mark(NodeId node);
  void Mark(ValueId value);
  void Mark(GraphId graph);
  void Mark(absl::Span<const UseId> uses);
  void Spread();

  const Module& module_;
  IdVector<NodeId, bool> nodes_;
  IdVector<ValueId, bool> values_;
  std::vector<NodeId> found_;
  size_t followed_ = 0;
};

struct Erased {
  Diagnostic Describe() const;

  size_t nodes = 0;
  size_t initializers = 0;
};

// Erases the nodes that are not live, the undefined values that only they
// mention, and the other values that are not live, are no results and `may_go`.
absl::StatusOr<Erased> EraseDead(Module& module, const Liveness& liveness,
                                 absl::FunctionRef<bool(ValueId)> may_go);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_ANALYSIS_LIVENESS_H_
