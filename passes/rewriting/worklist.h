#ifndef NAMEKEEP_PASSES_REWRITING_WORKLIST_H_
#define NAMEKEEP_PASSES_REWRITING_WORKLIST_H_

#include <cstddef>
#include <deque>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// The nodes that rules are still to be tried on. One on which none applied
// sleeps until something changes that a rule looked at.
class Worklist {
 public:
  // Starts with every node, each after those that it reads.
  explicit Worklist(const Module& module);

  // Invalid when none is left.
  NodeId Next();
  void PutFirst(NodeId node);

  // What the rules on the present node look at.
  void Watch(NodeId node) { seen_nodes_.push_back(node); }
  void WatchReaders(ValueId value) { seen_values_.push_back(value); }
  // No rule applied to the present node.
  void Sleep();

  // Wakes the node too.
  void NoteChanged(NodeId node);
  void NoteReadersChanged(ValueId value);

 private:
  using WatchId = Id<struct WatchTag>;
  struct Watcher {
    NodeId node;
    WatchId next;
  };

  void Watch(WatchId& first);
  void Wake(NodeId node);
  void WakeAll(WatchId& first);

  const Module& module_;
  std::deque<NodeId> waiting_;
  IdVector<NodeId, bool> is_waiting_;
  NodeId present_;
  std::vector<NodeId> seen_nodes_;
  std::vector<ValueId> seen_values_;
  IdVector<WatchId, Watcher> watchers_;
  IdVector<NodeId, WatchId> node_watchers_;
  IdVector<ValueId, WatchId> reader_watchers_;
};

// How many uses do more than describe the value, but no more than `most`.
size_t CountNeeds(const Module& module, ValueId value, size_t most);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_REWRITING_WORKLIST_H_
