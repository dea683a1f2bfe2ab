// The functions of Module that make an entity into something else, or put it
// elsewhere. It keeps its id.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/module.h"
#include "namekeep/support/arrays/erase_if.h"

namespace namekeep {
namespace {

using internal::SmallList;

template <typename Item>
SmallList<Item> WithFirst(const SmallList<Item>& items,
                          absl::Span<const size_t> first) {
  SmallList<Item> ordered;
  std::vector<bool> is_placed(items.size());
  for (const size_t position : first) {
    ordered.push_back(items[position]);
    is_placed[position] = true;
  }
  for (size_t i = 0; i < items.size(); ++i) {
    if (!is_placed[i]) ordered.push_back(items[i]);
  }
  return ordered;
}

}  // namespace

void Module::OrderInputs(GraphId graph, absl::Span<const size_t> first) {
  SmallList<ValueId> ordered = WithFirst(graphs_[graph].inputs, first);
  if (ordered != graphs_[graph].inputs) Touch();
  graphs_[graph].inputs.swap(ordered);
}

void Module::OrderOutputs(GraphId graph, absl::Span<const size_t> first) {
  SmallList<UseId> ordered = WithFirst(graphs_[graph].outputs, first);
  if (ordered != graphs_[graph].outputs) Touch();
  graphs_[graph].outputs.swap(ordered);
}

void Module::HoistRegion(GraphId region) {
  Touch();
  const NodeId owner = parent_node(region);
  const GraphId outer = graph(owner);
  while (!nodes(region).empty()) {
    const NodeId node = *nodes(region).begin();
    UnlinkNode(node);
    nodes_[node].graph = outer;
    LinkNode(node, owner);
    for (const ValueId result : results(node)) {
      if (result.valid()) values_[result].graph = outer;
    }
    for (const GraphId inner : regions(node)) graphs_[inner].enclosing = outer;
  }
  internal::GraphRecord& from = graphs_[region];
  internal::GraphRecord& to = graphs_[outer];
  for (const ValueId value : from.initializers) {
    values_[value].graph = outer;
    to.initializers.push_back(value);
  }
  for (const UseId use : from.references) {
    uses_[use].owner = outer.index();
    to.references.push_back(use);
  }
  from.initializers.clear();
  from.references.clear();
}

void Module::NoteRebuilt(NodeId node) {
  Touch();
  rebuilt_nodes_.Grow(node) = true;
}

void Module::SetKind(NodeId node, std::string_view kind) {
  if (kind == this->kind(node)) return;
  NoteRebuilt(node);
  nodes_[node].kind = InternKind(kind);
}

void Module::SetOperands(NodeId node, absl::Span<const ValueId> operands) {
  if (operands == this->operands(node)) return;
  // The span may point into the very arrays that are about to grow.
  const SmallList<ValueId> wanted(operands.begin(), operands.end());
  NoteRebuilt(node);
  for (size_t i = 0; i < nodes_[node].operand_count; ++i) {
    DropUse(operand_use(node, i));
  }
  // A node's slots lie side by side, so they all move.
  nodes_[node].first_operand = static_cast<uint32_t>(uses_.size());
  nodes_[node].operand_count = static_cast<uint32_t>(wanted.size());
  for (const ValueId operand : wanted) {
    NewUse(UseKind::kOperand, node.index(), operand);
  }
  for (const UseId use : references(node)) {
    if (kind(use) == UseKind::kNodeAnnotation && value(use).valid() &&
        producer(value(use)) != node &&
        !absl::c_linear_search(wanted, value(use))) {
      DropUse(use);
    }
  }
}

void Module::AddResults(NodeId node, size_t count) {
  if (count == 0) return;
  NoteRebuilt(node);
  SmallList<ValueId> all(results(node).begin(), results(node).end());
  for (size_t i = 0; i < count; ++i) all.push_back(NewResult(node, all.size()));
  nodes_[node].first_result = static_cast<uint32_t>(results_.size());
  nodes_[node].result_count = static_cast<uint32_t>(all.size());
  results_.insert(results_.end(), all.begin(), all.end());
}

void Module::Inherit(NodeId heir, NodeId old) {
  Touch();
  if (rules_.nodes_have_names) {
    std::swap(nodes_[heir].name, nodes_[old].name);
    NoteSuccession({Holder(old), Holder(heir), /*takes_name=*/true});
  }
  for (const NodeNote sort :
       {NodeNote::kScope, NodeNote::kComment, NodeNote::kUnmodelled}) {
    if (!note(old, sort).empty()) SetNote(heir, sort, note(old, sort));
  }
  if (auto removed = text_edits_.removed_notes.extract(old)) {
    text_edits_.removed_notes[heir] = std::move(removed.mapped());
  }
  if (references(old).empty()) return;
  MutableExtras(heir);
  internal::EraseIf(MutableExtras(old).references, [&](UseId use) {
    if (kind(use) == UseKind::kNodeAnnotation && results(old).size() == 1 &&
        results(heir).size() == 1 && value(use) == results(old)[0]) {
      Retarget(use, results(heir)[0]);
    }
    const ValueId subject = value(use);
    const bool moves = kind(use) == UseKind::kNodeAnnotation &&
                       subject.valid() &&
                       (producer(subject) == heir ||
                        absl::c_linear_search(operands(heir), subject));
    if (moves) {
      uses_[use].owner = heir.index();
      MutableExtras(heir).references.push_back(use);
    }
    return moves;
  });
}

void Module::SwapResults(ValueId a, ValueId b) {
  Touch();
  std::swap(values_[a].producer, values_[b].producer);
  std::swap(values_[a].result_index, values_[b].result_index);
  for (const ValueId value : {a, b}) {
    results_[nodes_[producer(value)].first_result + result_index(value)] =
        value;
  }
}

void Module::MakeInitializer(ValueId result, TensorId data) {
  Touch();
  results_[nodes_[producer(result)].first_result + result_index(result)] = {};
  values_[result].kind = ValueKind::kInitializer;
  values_[result].producer = NodeId();
  SetData(result, data).IgnoreError();
}

void Module::MakeInitializers(GraphId graph,
                              absl::FunctionRef<TensorId(ValueId)> data_of) {
  SmallList<ValueId>& storage = graphs_[graph].storage;
  for (const ValueId value : storage) {
    const TensorId data =
        kind(value) == ValueKind::kScratch ? data_of(value) : TensorId();
    if (!data.valid()) continue;
    Touch();
    values_[value].kind = ValueKind::kInitializer;
    SetData(value, data).IgnoreError();
  }
  internal::EraseIf(storage, [&](ValueId value) {
    return kind(value) == ValueKind::kInitializer;
  });
}

void Module::MakeConstantNodes(GraphId graph, std::string_view kind) {
  const NodeId first = graphs_[graph].first_node;
  for (const ValueId value : initializers(graph)) {
    if (this->kind(value) == ValueKind::kInput) continue;
    const NodeId node = NewNode(graph, first, kind, {}, 1);
    DropValue(std::exchange(results_[nodes_[node].first_result], value));
    internal::ValueRecord& record = values_[value];
    record.kind = ValueKind::kResult;
    record.producer = node;
    record.result_index = 0;
    SetAttribute(node, "value", std::exchange(record.data, {}));
  }
  internal::EraseIf(graphs_[graph].initializers,
                    [&](ValueId value) { return !data(value).valid(); });
}

void Module::MakeInputs(GraphId graph, absl::Span<const ValueId> values) {
  internal::GraphRecord& lists = graphs_[graph];
  for (const ValueId value : values) {
    if (kind(value) == ValueKind::kInput) continue;
    Touch();
    if (const NodeId node = producer(value); node.valid()) {
      const ValueId heir = NewResult(node, result_index(value));
      values_[heir].type = type(value);
      results_[nodes_[node].first_result + result_index(value)] = heir;
    }
    internal::ValueRecord& record = values_[value];
    record.kind = ValueKind::kInput;
    record.producer = NodeId();
    record.data = TensorId();
    lists.inputs.push_back(value);
  }
  internal::EraseIf(lists.initializers,
                    [&](ValueId value) { return !data(value).valid(); });
  internal::EraseIf(lists.storage, [&](ValueId value) {
    return kind(value) == ValueKind::kInput;
  });
}

}  // namespace namekeep
