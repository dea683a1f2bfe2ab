#include "namekeep/ir/core/module_surgery.h"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "namekeep/ir/entities.h"

namespace namekeep::internal {

namespace {

// Returns whether the order has changed.
template <typename Item>
bool PutFirst(SmallList<Item>& items, absl::Span<const size_t> first) {
  SmallList<Item> ordered;
  std::vector<bool> is_placed(items.size());
  for (const size_t position : first) {
    ordered.push_back(items[position]);
    is_placed[position] = true;
  }
  for (size_t i = 0; i < items.size(); ++i) {
    if (!is_placed[i]) ordered.push_back(items[i]);
  }
  items.swap(ordered);
  return items != ordered;
}

template <typename List, typename Predicate>
void EraseIf(List& items, const Predicate& is_gone) {
  items.erase(std::remove_if(items.begin(), items.end(), is_gone), items.end());
}

}  // namespace

void ModuleSurgery::OrderInputs(Module& module, GraphId graph,
                                absl::Span<const size_t> first) {
  if (PutFirst(module.graphs_[graph].inputs, first)) ++module.revision_;
}

void ModuleSurgery::OrderOutputs(Module& module, GraphId graph,
                                 absl::Span<const size_t> first) {
  if (PutFirst(module.graphs_[graph].outputs, first)) ++module.revision_;
}

void ModuleSurgery::MakeInputs(Module& module, GraphId graph,
                               absl::Span<const ValueId> values) {
  GraphRecord& lists = module.graphs_[graph];
  for (const ValueId value : values) {
    if (module.kind(value) == ValueKind::kInput) continue;
    if (const NodeId node = module.producer(value); node.valid()) {
      const ValueId heir = module.NewValue(ValueKind::kResult, graph, NameId());
      module.values_[heir].type = module.type(value);
      module.values_[heir].producer = node;
      module.values_[heir].result_index = module.values_[value].result_index;
      module.results_[module.nodes_[node].first_result +
                      module.result_index(value)] = heir;
    }
    ValueRecord& record = module.values_[value];
    record.kind = ValueKind::kInput;
    record.producer = NodeId();
    record.data = TensorId();
    lists.inputs.push_back(value);
    ++module.revision_;
  }
  EraseIf(lists.initializers,
          [&](ValueId value) { return !module.data(value).valid(); });
  EraseIf(lists.storage, [&](ValueId value) {
    return module.kind(value) == ValueKind::kInput;
  });
}

void ModuleSurgery::ClearOutputs(Module& module, GraphId graph) {
  for (const UseId use : module.output_uses(graph)) module.DropUse(use);
  module.graphs_[graph].outputs.clear();
}

void ModuleSurgery::EraseSignatureEnd(Module& module, SignatureId end) {
  SignatureRecord& record = module.signatures_[end];
  if (record.use.valid()) module.DropUse(record.use);
  record.graph = GraphId();
  ++module.revision_;
}

void ModuleSurgery::EraseGraphs(Module& module,
                                absl::Span<const GraphId> graphs) {
  if (graphs.empty()) return;
  std::vector<GraphId> doomed(graphs.begin(), graphs.end());
  while (!doomed.empty()) {
    const GraphId graph = doomed.back();
    doomed.pop_back();
    module.DropGraph(graph, doomed);
  }
  for (const ValueId value : module.value_ids()) {
    if (module.kind(value) == ValueKind::kUndefined &&
        module.is_erased(module.graph(value))) {
      module.DropValue(value);
    }
  }
  const auto is_gone = [&](GraphId graph) { return module.is_erased(graph); };
  EraseIf(module.roots_, is_gone);
  for (const GraphId root : module.roots_) {
    EraseIf(module.graphs_[root].companions, is_gone);
  }
  ++module.revision_;
}

void ModuleSurgery::HoistRegion(Module& module, GraphId region) {
  const NodeId owner = module.parent_node(region);
  const GraphId outer = module.graph(owner);
  while (!module.nodes(region).empty()) {
    const NodeId node = *module.nodes(region).begin();
    module.UnlinkNode(node);
    module.nodes_[node].graph = outer;
    module.LinkNode(node, owner);
    for (const ValueId result : module.results(node)) {
      if (result.valid()) module.values_[result].graph = outer;
    }
    for (const GraphId inner : module.regions(node)) {
      module.graphs_[inner].enclosing = outer;
    }
  }
  GraphRecord& from = module.graphs_[region];
  GraphRecord& to = module.graphs_[outer];
  for (const ValueId value : from.initializers) {
    module.values_[value].graph = outer;
    to.initializers.push_back(value);
  }
  for (const UseId use : from.references) {
    module.uses_[use].owner = outer.index();
    to.references.push_back(use);
  }
  from.initializers.clear();
  from.references.clear();
  ++module.revision_;
}

void ModuleSurgery::MakeRoom(Module& module, size_t times) {
  module.nodes_.reserve(times * module.nodes_.size());
  module.results_.reserve(times * module.results_.size());
  module.values_.reserve(times * module.values_.size());
  module.uses_.reserve(times * module.uses_.size());
  module.use_values_.reserve(times * module.use_values_.size());
}

void ModuleSurgery::SwapResults(Module& module, ValueId a, ValueId b) {
  std::swap(module.values_[a].producer, module.values_[b].producer);
  std::swap(module.values_[a].result_index, module.values_[b].result_index);
  for (const ValueId value : {a, b}) {
    module.results_[module.nodes_[module.producer(value)].first_result +
                    module.result_index(value)] = value;
  }
  ++module.revision_;
}

void ModuleSurgery::Revive(Module& module,
                           const IdVector<ValueId, ValueId>& heirs) {
  for (const ValueId value : heirs.ids()) {
    if (!heirs[value].valid()) continue;
    module.values_[heirs[value]] = std::exchange(module.values_[value], {});
    module.values_[value].kind = ValueKind::kErased;
    ++module.revision_;
  }
  const auto succeed = [&](ValueId& value) {
    if (heirs.GetOrDefault(value).valid()) value = heirs[value];
  };
  for (const UseId use : module.use_ids()) succeed(module.use_values_[use]);
  for (ValueId& value : module.results_) succeed(value);
  for (const GraphId graph : module.graph_ids()) {
    GraphRecord& record = module.graphs_[graph];
    for (auto* list : {&record.inputs, &record.initializers, &record.storage}) {
      for (ValueId& value : *list) succeed(value);
    }
  }
}

void ModuleSurgery::Extend(Module& module, NodeId node,
                           absl::Span<const ValueId> operands,
                           size_t result_count) {
  // A node's slots lie side by side, so they all move.
  SmallList<ValueId> all(module.operands(node).begin(),
                         module.operands(node).end());
  for (size_t i = 0; i < all.size(); ++i) {
    module.DropUse(module.operand_use(node, i));
  }
  all.insert(all.end(), operands.begin(), operands.end());
  NodeRecord& record = module.nodes_[node];
  record.first_operand = static_cast<uint32_t>(module.uses_.size());
  record.operand_count = static_cast<uint32_t>(all.size());
  for (const ValueId value : all) {
    module.NewUse(UseKind::kOperand, node.index(), value);
  }

  all.assign(module.results(node).begin(), module.results(node).end());
  for (size_t i = 0; i < result_count; ++i) {
    const ValueId result =
        module.NewValue(ValueKind::kResult, module.graph(node), NameId());
    module.values_[result].producer = node;
    module.values_[result].result_index = static_cast<uint32_t>(all.size());
    all.push_back(result);
  }
  record.first_result = static_cast<uint32_t>(module.results_.size());
  record.result_count = static_cast<uint32_t>(all.size());
  module.results_.insert(module.results_.end(), all.begin(), all.end());
}

void ModuleSurgery::InitializersToNodes(Module& module, GraphId graph,
                                        std::string_view kind) {
  const NodeId first = module.graphs_[graph].first_node;
  const SmallList<ValueId> initializers = module.graphs_[graph].initializers;
  module.graphs_[graph].initializers.clear();
  for (const ValueId value : initializers) {
    if (module.kind(value) == ValueKind::kInput) {
      module.graphs_[graph].initializers.push_back(value);
      continue;
    }
    const NodeId node = module.NewNode(graph, first, kind, {}, 1);
    module.DropValue(std::exchange(
        module.results_[module.nodes_[node].first_result], value));
    ValueRecord& record = module.values_[value];
    record.kind = ValueKind::kResult;
    record.producer = node;
    record.result_index = 0;
    module.SetAttribute(node, "value", std::exchange(record.data, {}));
  }
}

void ModuleSurgery::NodeToInitializer(Module& module, NodeId node,
                                      TensorId data) {
  const ValueId value =
      std::exchange(module.results_[module.nodes_[node].first_result], {});
  module.values_[value].kind = ValueKind::kInitializer;
  module.values_[value].producer = NodeId();
  module.SetData(value, data).IgnoreError();
  module.EraseNode(node).IgnoreError();
}

void ModuleSurgery::ScratchToInitializers(
    Module& module, GraphId graph,
    absl::FunctionRef<TensorId(ValueId)> data_of) {
  SmallList<ValueId>& storage = module.graphs_[graph].storage;
  size_t kept = 0;
  for (const ValueId value : storage) {
    const TensorId data =
        module.kind(value) == ValueKind::kScratch ? data_of(value) : TensorId();
    if (data.valid()) {
      module.values_[value].kind = ValueKind::kInitializer;
      module.SetData(value, data).IgnoreError();
    } else {
      storage[kept++] = value;
    }
  }
  storage.resize(kept);
}

void ModuleSurgery::KeepOnlyRoot(Module& module, GraphId root) {
  if (module.roots_.size() == 1) return;
  KeepOnlySignatures(
      module, [&](SignatureId key) { return module.graph(key) == root; });
  std::vector<GraphId> doomed = module.roots_;
  doomed.erase(std::find(doomed.begin(), doomed.end(), root));
  EraseGraphs(module, doomed);
  module.graphs_[root].role = GraphRole::kMain;
  module.graphs_[root].label = NameId();
  ++module.revision_;
}

void ModuleSurgery::KeepOnlySignatures(
    Module& module, absl::FunctionRef<bool(SignatureId)> keeps) {
  std::vector<SignatureId> doomed;
  for (const SignatureId id : module.signatures()) {
    module.graphs_[module.graph(id)].has_signature = false;
    if (!keeps(module.key(id))) doomed.push_back(id);
  }
  for (const SignatureId id : doomed) EraseSignatureEnd(module, id);
  for (const SignatureId id : module.signatures()) {
    module.graphs_[module.graph(id)].has_signature = true;
  }
}

}  // namespace namekeep::internal
