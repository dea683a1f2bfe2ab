#include "namekeep/converters/onnx/read/binding.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "namekeep/ir/names/scoped_names.h"
#include "namekeep/ir/walk.h"

namespace namekeep::onnx_format {
namespace {

bool IsBinding(UseKind kind) {
  return kind == UseKind::kBindingTarget || kind == UseKind::kBindingSource;
}

class Binder {
 public:
  Binder(const Module& module, const IdVector<UseId, NameId>& spellings)
      : module_(module),
        spellings_(spellings),
        bound_(spellings.size()),
        visible_(module.names().size()) {}

  IdVector<UseId, ValueId> Run() && {
    for (const WalkStep& step : Walk(module_)) {
      switch (step.event) {
        case WalkStep::kEnterGraph:
          EnterGraph(step.graph);
          break;
        case WalkStep::kEnterNode:
          EnterNode(step.node);
          break;
        case WalkStep::kLeaveNode:
          for (const ValueId result : module_.results(step.node)) {
            if (result.valid()) Define(result);
          }
          break;
        case WalkStep::kLeaveGraph:
          LeaveGraph(step.graph);
          break;
      }
    }
    for (const NodeId node : annotated_nodes_) BindNodeAnnotations(node);
    for (const UseId use : bindings_) BindTrainingBinding(use);
    return std::move(bound_);
  }

 private:
  using WaiterId = Id<struct WaiterTag>;
  using ValuesByName = absl::flat_hash_map<NameId, ValueId>;

  // A read that found no earlier definition.
  struct Waiter {
    UseId use;
    WaiterId older;  // Of the same name.
  };

  void EnterGraph(GraphId graph) {
    visible_.EnterScope();
    first_waiters_.emplace_back(waiters_.size());
    for (const ValueId input : module_.inputs(graph)) Define(input);
    for (const ValueId value : module_.initializers(graph)) {
      // A tied one is a surplus default of an input, which reads go on meaning.
      if (module_.kind(value) == ValueKind::kInitializer &&
          module_.tied_values(value).empty()) {
        Define(value);
      }
    }
  }

  void EnterNode(NodeId node) {
    for (size_t i = 0; i < module_.operands(node).size(); ++i) {
      Read(module_.operand_use(node, i));
    }
    for (const UseId use : module_.references(node)) {
      if (module_.kind(use) == UseKind::kAttribute) Read(use);
    }
    if (!module_.references(node).empty()) annotated_nodes_.push_back(node);
  }

  void LeaveGraph(GraphId graph) {
    for (const UseId use : module_.output_uses(graph)) Read(use);
    for (const UseId use : module_.references(graph)) {
      Read(use);
      if (IsBinding(module_.kind(use))) bindings_.push_back(use);
    }
    first_waiters_.pop_back();
    visible_.LeaveScope();
  }

  void Read(UseId use) {
    const NameId name = spellings_[use];
    if (!name.valid()) return;
    bound_[use] = visible_.Get(name);
    if (bound_[use].valid()) return;
    WaiterId& newest = newest_waiters_.Grow(name);
    newest = waiters_.Add({use, newest});
  }

  void Define(ValueId value) {
    const NameId name = module_.name_id(value);
    if (!name.valid()) return;
    visible_.Set(name, value);
    if (!newest_waiters_.contains(name)) return;
    // Waiters from before this graph began cannot see into it.
    WaiterId& newest = newest_waiters_[name];
    for (; newest.valid() && !(newest < first_waiters_.back());
         newest = waiters_[newest].older) {
      bound_[waiters_[newest].use] = value;
    }
  }

  void BindNodeAnnotations(NodeId node) {
    ValuesByName own;
    for (const ValueId result : module_.results(node)) {
      if (result.valid()) own[module_.name_id(result)] = result;
    }
    for (size_t i = 0; i < module_.operands(node).size(); ++i) {
      const UseId operand = module_.operand_use(node, i);
      own[spellings_[operand]] = bound_[operand];
    }
    for (const UseId use : module_.references(node)) {
      if (module_.kind(use) == UseKind::kNodeAnnotation &&
          spellings_[use].valid()) {
        bound_[use] = own[spellings_[use]];
      }
    }
  }

  void BindTrainingBinding(UseId use) {
    if (!spellings_[use].valid()) return;
    for (GraphId graph = module_.graph(use); graph.valid();
         graph = module_.enclosing_graph(graph)) {
      const ValuesByName& candidates = Bindable(graph, module_.kind(use));
      if (const auto found = candidates.find(spellings_[use]);
          found != candidates.end()) {
        bound_[use] = found->second;
        return;
      }
    }
  }

  const ValuesByName& Bindable(GraphId graph, UseKind kind) {
    const auto [entry, added] = bindable_.try_emplace(std::pair(graph, kind));
    if (added && kind == UseKind::kBindingSource) {
      for (const UseId output : module_.output_uses(graph)) {
        entry->second[spellings_[output]] = bound_[output];
      }
    } else if (added) {
      for (const ValueId value : module_.initializers(graph)) {
        entry->second[module_.name_id(value)] = value;
      }
    }
    return entry->second;
  }

  const Module& module_;
  const IdVector<UseId, NameId>& spellings_;
  IdVector<UseId, ValueId> bound_;
  internal::ScopedNames<ValueId> visible_;
  IdVector<WaiterId, Waiter> waiters_;
  IdVector<NameId, WaiterId> newest_waiters_;
  std::vector<WaiterId> first_waiters_;  // Of each open graph.
  std::vector<NodeId> annotated_nodes_;
  std::vector<UseId> bindings_;
  absl::flat_hash_map<std::pair<GraphId, UseKind>, ValuesByName> bindable_;
};

}  // namespace

IdVector<UseId, ValueId> BindNames(const Module& module,
                                   const IdVector<UseId, NameId>& spellings) {
  return Binder(module, spellings).Run();
}

}  // namespace namekeep::onnx_format
