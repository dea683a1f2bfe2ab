#include "namekeep/passes/rewriting/worklist.h"

#include <cstddef>
#include <vector>

#include "namekeep/dialects/inference/node_order.h"

namespace namekeep::internal {

size_t CountNeeds(const Module& module, ValueId value, size_t most) {
  size_t count = 0;
  for (const UseId use : module.uses(value)) {
    if (!IsDescription(module.kind(use)) && ++count == most) break;
  }
  return count;
}

Worklist::Worklist(const Module& module)
    : module_(module), is_waiting_(module.node_ids().size()) {
  for (const GraphId graph : module.graph_ids()) {
    if (module.is_erased(graph)) continue;
    const std::vector<NodeId> nodes =
        dialects::InOrderOfReads(module, graph, is_waiting_);
    waiting_.insert(waiting_.end(), nodes.begin(), nodes.end());
  }
}

void Worklist::Sleep() {
  for (const NodeId node : seen_nodes_) Watch(node_watchers_.Grow(node));
  for (const ValueId value : seen_values_) Watch(reader_watchers_.Grow(value));
}

NodeId Worklist::Next() {
  seen_nodes_.clear();
  seen_values_.clear();
  while (!waiting_.empty()) {
    present_ = waiting_.front();
    waiting_.pop_front();
    is_waiting_[present_] = false;
    if (!module_.is_erased(present_)) return present_;
  }
  return {};
}

void Worklist::PutFirst(NodeId node) {
  is_waiting_.Grow(node) = true;
  waiting_.push_front(node);
}

void Worklist::Watch(WatchId& first) {
  if (first.valid() && watchers_[first].node == present_) return;
  first = watchers_.Add({present_, first});
}

void Worklist::Wake(NodeId node) {
  if (module_.is_erased(node) || is_waiting_.GetOrDefault(node)) return;
  is_waiting_.Grow(node) = true;
  waiting_.push_back(node);
}

void Worklist::WakeAll(WatchId& first) {
  for (; first.valid(); first = watchers_[first].next) {
    Wake(watchers_[first].node);
  }
}

void Worklist::NoteChanged(NodeId node) {
  Wake(node);
  if (node_watchers_.contains(node)) WakeAll(node_watchers_[node]);
}

// A rule can tell only one reader from several. So the many readers of a shared
// weight do not wake each other.
void Worklist::NoteReadersChanged(ValueId value) {
  if (reader_watchers_.GetOrDefault(value).valid() &&
      CountNeeds(module_, value, 3) < 3) {
    WakeAll(reader_watchers_[value]);
  }
}

}  // namespace namekeep::internal
