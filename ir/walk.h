// Visits graphs and nodes in order, at any depth, without recursion.

#ifndef NAMEKEEP_IR_WALK_H_
#define NAMEKEEP_IR_WALK_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep {

struct WalkStep {
  enum Event : uint8_t { kEnterGraph, kEnterNode, kLeaveNode, kLeaveGraph };

  Event event = kEnterGraph;
  GraphId graph;
  NodeId node;  // Invalid when entering or leaving a graph.
};

//   for (const WalkStep& step : Walk(module)) { ... }
//
// A node's regions come between entering and leaving it, and a graph's
// companions after its last node. The loop may add nodes and erase any that is
// not an ancestor of the current graph.
class Walk {
 public:
  // Walks every root graph.
  explicit Walk(const Module& module);
  // Walks `graph` and all that it encloses.
  Walk(const Module& module, GraphId graph);

  class Iterator {
   public:
    explicit Iterator(Walk* walk) : walk_(walk) {}
    const WalkStep& operator*() const { return walk_->step_; }
    void operator++() { walk_->Advance(); }
    bool operator!=(Iterator /*end*/) const { return !walk_->stack_.empty(); }

   private:
    Walk* walk_;
  };

  Iterator begin() { return Iterator(this); }
  Iterator end() { return Iterator(this); }

 private:
  struct Frame {
    GraphId graph;
    NodeId node;            // Invalid once the nodes are done.
    size_t next_child = 0;  // Among the node's regions, or the companions.
  };

  // The usual steps, past a node with no regions, are inline.
  void Advance() {
    if (step_.event == WalkStep::kEnterNode &&
        module_.regions(step_.node).empty()) {
      step_.event = WalkStep::kLeaveNode;
    } else if (step_.event == WalkStep::kLeaveNode) {
      MoveTo(module_.next(step_.node));
    } else {
      EnterOrLeaveGraph();
    }
  }
  void MoveTo(NodeId node) {
    stack_.back().node = node;
    stack_.back().next_child = 0;
    if (!node.valid()) return EnterChildOrLeave();
    step_.event = WalkStep::kEnterNode;
    step_.node = node;
  }
  void EnterOrLeaveGraph();
  void Enter(GraphId graph);
  void EnterChildOrLeave();

  const Module& module_;
  std::vector<Frame> stack_;
  size_t next_root_;
  WalkStep step_;
};

// Calls `visit(ValueId)` once for each value that `graph` itself defines, in
// order: inputs, other initializers, storage, results.
template <typename Visit>
void ForEachDefinition(const Module& module, GraphId graph,
                       const Visit& visit) {
  for (const ValueId value : module.inputs(graph)) visit(value);
  for (const ValueId value : module.initializers(graph)) {
    if (module.kind(value) == ValueKind::kInitializer) visit(value);
  }
  for (const ValueId value : module.storage(graph)) visit(value);
  for (const NodeId node : module.nodes(graph)) {
    for (const ValueId value : module.results(node)) {
      if (value.valid()) visit(value);
    }
  }
}

}  // namespace namekeep

#endif  // NAMEKEEP_IR_WALK_H_
