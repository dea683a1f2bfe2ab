// The functions of Module that take from it.

#include <algorithm>
#include <utility>
#include <variant>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/module.h"
#include "namekeep/support/arrays/erase_if.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

template <typename Container, typename T>
void Remove(Container& items, T item) {
  items.erase(std::remove(items.begin(), items.end(), item), items.end());
}

}  // namespace

absl::Status Module::CheckUnneeded(ValueId value, NodeId except_by) const {
  for (const UseId use : uses(value)) {
    if (IsDescription(kind(use)) ||
        (except_by.valid() && user(use) == except_by)) {
      continue;
    }
    return absl::FailedPreconditionError(absl::StrCat(
        "cannot erase value ", Quote(name(value)), ": it is still in use"));
  }
  return absl::OkStatus();
}

void Module::NoteSuccession(Succession succession) {
  if (successions_.empty()) successions_.reserve(nodes_.size());
  successions_.push_back(succession);
}

void Module::NoteErased(Holder holder) {
  if (!running_pass_.valid()) return;
  erasers_[static_cast<size_t>(holder.kind())].Grow(
      Id<Holder>(holder.index())) = running_pass_;
}

std::string_view Module::eraser(Holder holder) const {
  return symbols_.text(
      erasers_[static_cast<size_t>(holder.kind())].GetOrDefault(
          Id<Holder>(holder.index())));
}

void Module::DropUse(UseId use) {
  Retarget(use, ValueId());
  uses_[use].kind = UseKind::kErased;
}

void Module::DropValue(ValueId value) {
  Touch();
  internal::ValueRecord& record = values_[value];
  while (record.first_use.valid()) DropUse(record.first_use);
  record.kind = ValueKind::kErased;
  NoteErased(Holder(value));
  if (!record.tie.valid()) return;
  std::vector<ValueId>& group = ties_[std::exchange(record.tie, {})];
  Remove(group, value);
  if (group.size() == 1) values_[group.front()].tie = {};
}

void Module::DropNode(NodeId node, std::vector<GraphId>& regions_to_drop) {
  for (size_t i = 0; i < operands(node).size(); ++i) {
    DropUse(operand_use(node, i));
  }
  for (const UseId use : references(node)) DropUse(use);
  for (const ValueId result : results(node)) {
    if (result.valid()) DropValue(result);
  }
  for (const AttributeId id : attributes(node)) attributes_[id].node = NodeId();
  regions_to_drop.insert(regions_to_drop.end(), regions(node).begin(),
                         regions(node).end());
  UnlinkNode(node);
  nodes_[node].graph = GraphId();
  NoteErased(Holder(node));
}

void Module::DropGraph(GraphId graph, std::vector<GraphId>& regions_to_drop) {
  for (const NodeId node : nodes(graph)) DropNode(node, regions_to_drop);
  for (const UseId use : output_uses(graph)) DropUse(use);
  for (const UseId use : references(graph)) DropUse(use);
  for (const ValueId value : inputs(graph)) DropValue(value);
  for (const ValueId value : initializers(graph)) DropValue(value);
  for (const ValueId value : storage(graph)) DropValue(value);
  regions_to_drop.insert(regions_to_drop.end(), companions(graph).begin(),
                         companions(graph).end());
  graphs_[graph].erased = true;
  NoteErased(Holder(graph));
  if (role(graph) == GraphRole::kFunction) {
    NoteErased(Holder::OfFunction(graph));
  }
}

absl::Status Module::EraseNode(NodeId node) {
  if (is_erased(node)) {
    return absl::FailedPreconditionError("the node is already erased");
  }
  for (const ValueId result : results(node)) {
    if (result.valid()) NK_RETURN_IF_ERROR(CheckUnneeded(result, node));
  }
  std::vector<GraphId> regions_to_drop;
  DropNode(node, regions_to_drop);
  while (!regions_to_drop.empty()) {
    const GraphId region = regions_to_drop.back();
    regions_to_drop.pop_back();
    DropGraph(region, regions_to_drop);
  }
  return absl::OkStatus();
}

absl::Status Module::EraseValues(absl::Span<const ValueId> values) {
  // The span may be one of the very lists that are about to shrink.
  const internal::SmallList<ValueId> doomed(values.begin(), values.end());
  for (const ValueId value : doomed) {
    if (is_erased(value)) {
      return absl::FailedPreconditionError("the value is already erased");
    }
    NK_RETURN_IF_ERROR(CheckUnneeded(value, NodeId()));
  }
  absl::flat_hash_set<GraphId> shrinking;
  for (const ValueId value : doomed) {
    Touch();
    if (const NodeId node = producer(value); node.valid()) {
      results_[nodes_[node].first_result + result_index(value)] = ValueId();
    } else {
      shrinking.insert(graph(value));
    }
    DropValue(value);
  }
  const auto is_gone = [&](ValueId value) { return is_erased(value); };
  for (const GraphId graph : shrinking) {
    for (auto* list : {&graphs_[graph].inputs, &graphs_[graph].initializers,
                       &graphs_[graph].storage}) {
      internal::EraseIf(*list, is_gone);
    }
  }
  return absl::OkStatus();
}

absl::Status Module::RemoveOutput(UseId output) {
  if (kind(output) != UseKind::kOutput) {
    return absl::FailedPreconditionError("the use is not a graph's output");
  }
  Touch();
  Remove(graphs_[graph(output)].outputs, output);
  DropUse(output);
  return absl::OkStatus();
}

void Module::RemoveOutputs(GraphId graph) {
  for (const UseId use : output_uses(graph)) DropUse(use);
  graphs_[graph].outputs.clear();
}

void Module::EraseSignatureEnd(SignatureId end) {
  Touch();
  internal::SignatureRecord& record = signatures_[end];
  if (record.use.valid()) DropUse(record.use);
  record.graph = GraphId();
  NoteErased(Holder(end));
}

void Module::KeepOnlySignatures(absl::FunctionRef<bool(SignatureId)> keeps) {
  std::vector<SignatureId> doomed;
  for (const SignatureId id : signatures()) {
    graphs_[graph(id)].has_signature = false;
    if (!keeps(key(id))) doomed.push_back(id);
  }
  for (const SignatureId id : doomed) EraseSignatureEnd(id);
  for (const SignatureId id : signatures()) {
    graphs_[graph(id)].has_signature = true;
  }
}

void Module::EraseGraphs(absl::Span<const GraphId> graphs) {
  if (graphs.empty()) return;
  Touch();
  std::vector<GraphId> doomed(graphs.begin(), graphs.end());
  while (!doomed.empty()) {
    const GraphId graph = doomed.back();
    doomed.pop_back();
    DropGraph(graph, doomed);
  }
  for (const ValueId value : value_ids()) {
    if (kind(value) == ValueKind::kUndefined && is_erased(graph(value))) {
      DropValue(value);
    }
  }
  const auto is_gone = [&](GraphId graph) { return is_erased(graph); };
  internal::EraseIf(roots_, is_gone);
  for (const GraphId root : roots_) {
    internal::EraseIf(graphs_[root].companions, is_gone);
  }
}

void Module::KeepOnlyRoot(GraphId root) {
  if (roots_.size() == 1) return;
  KeepOnlySignatures([&](SignatureId key) { return graph(key) == root; });
  std::vector<GraphId> doomed = roots_;
  Remove(doomed, root);
  EraseGraphs(doomed);
  Relabel(root, GraphRole::kMain, "", std::nullopt);
}

bool Module::RemoveAttribute(NodeId node, std::string_view name) {
  const internal::SmallList<AttributeId> present(attributes(node).begin(),
                                                 attributes(node).end());
  for (const AttributeId id : present) {
    if (attribute_name(id) != name) continue;
    Touch();
    attributes_[id].node = NodeId();
    Remove(MutableExtras(node).attributes, id);
    if (const auto* named =
            std::get_if<std::vector<UseId>>(&attribute_value(id))) {
      for (const UseId use : *named) DropUse(use);
    }
  }
  return attributes(node).size() < present.size();
}

}  // namespace namekeep
