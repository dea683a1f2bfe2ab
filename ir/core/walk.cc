#include "namekeep/ir/walk.h"

#include "absl/types/span.h"

namespace namekeep {

Walk::Walk(const Module& module) : module_(module), next_root_(1) {
  Enter(module.main_graph());
}

Walk::Walk(const Module& module, GraphId graph)
    : module_(module), next_root_(SIZE_MAX) {
  Enter(graph);
}

void Walk::EnterOrLeaveGraph() {
  if (step_.event == WalkStep::kEnterGraph) {
    return MoveTo(*module_.nodes(step_.graph).begin());
  }
  if (step_.event == WalkStep::kLeaveGraph) stack_.pop_back();
  if (!stack_.empty()) {
    EnterChildOrLeave();
  } else if (next_root_ < module_.root_graphs().size()) {
    Enter(module_.root_graphs()[next_root_++]);
  }
}

void Walk::Enter(GraphId graph) {
  stack_.push_back({graph, NodeId(), 0});
  step_ = {WalkStep::kEnterGraph, graph, NodeId()};
}

void Walk::EnterChildOrLeave() {
  Frame& frame = stack_.back();
  const bool in_node = frame.node.valid();
  const absl::Span<const GraphId> children =
      in_node ? module_.regions(frame.node) : module_.companions(frame.graph);
  if (frame.next_child < children.size() &&
      !module_.is_erased(children[frame.next_child])) {
    Enter(children[frame.next_child++]);
  } else {
    step_ = {in_node ? WalkStep::kLeaveNode : WalkStep::kLeaveGraph,
             frame.graph, frame.node};
  }
}

}  // namespace namekeep
