#include "namekeep/ir/names/holders.h"

#include <algorithm>
#include <variant>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/walk.h"

namespace namekeep::internal {
namespace {

using Visit = absl::FunctionRef<void(Holder, GraphId)>;

void VisitMembers(const Module& module, HolderKind kind, GraphId graph,
                  Visit visit) {
  if (kind == HolderKind::kGraph) {
    visit(Holder(graph), graph);
  } else if (kind == HolderKind::kNode) {
    for (const NodeId node : module.nodes(graph)) visit(Holder(node), graph);
  } else {
    ForEachDefinition(module, graph,
                      [&](ValueId value) { visit(Holder(value), graph); });
  }
}

// As Walk, but at no cost for the many nodes that have no regions.
void VisitGraphs(const Module& module, HolderKind kind, Visit visit) {
  const auto roots = module.root_graphs();
  std::vector<GraphId> stack(roots.rbegin(), roots.rend());
  while (!stack.empty()) {
    const GraphId graph = stack.back();
    stack.pop_back();
    VisitMembers(module, kind, graph, visit);
    if (roots.size() == module.graph_ids().size()) continue;
    const auto first_child = static_cast<ptrdiff_t>(stack.size());
    for (const NodeId node : module.nodes(graph)) {
      for (const GraphId region : module.regions(node)) stack.push_back(region);
    }
    for (const GraphId each : module.companions(graph)) stack.push_back(each);
    std::reverse(stack.begin() + first_child, stack.end());
  }
}

// A tensor that no node or initializer holds counts as the main graph's.
void VisitTensors(const Module& module, Visit visit) {
  IdVector<TensorId, GraphId> homes(module.tensor_ids().size(),
                                    module.main_graph());
  const auto settle = [&](TensorId id, GraphId graph) {
    if (!id.valid()) return;
    for (const TensorId part : {id, module.tensor(id).sparse_values,
                                module.tensor(id).sparse_indices}) {
      if (part.valid()) homes[part] = graph;
    }
  };
  for (const GraphId graph : module.graph_ids()) {
    if (module.is_erased(graph)) continue;
    for (const ValueId value : module.initializers(graph)) {
      settle(module.data(value), graph);
    }
  }
  for (const NodeId node : module.node_ids()) {
    if (module.attributes(node).empty() || module.is_erased(node)) continue;
    for (const TensorId id : AttributeTensors(module, node)) {
      settle(id, module.graph(node));
    }
  }
  for (const TensorId id : module.tensor_ids()) visit(Holder(id), homes[id]);
}

}  // namespace

std::optional<HolderKind> HolderKindNamed(std::string_view name) {
  for (const HolderKind kind : kHolderKinds) {
    if (HolderKindName(kind) == name) return kind;
  }
  return std::nullopt;
}

std::vector<TensorId> AttributeTensors(const Module& module, NodeId node) {
  std::vector<TensorId> all;
  for (const AttributeId attribute : module.attributes(node)) {
    const AttributeValue& value = module.attribute_value(attribute);
    if (const auto* tensor = std::get_if<TensorId>(&value)) {
      all.push_back(*tensor);
    }
    if (const auto* tensors = std::get_if<std::vector<TensorId>>(&value)) {
      all.insert(all.end(), tensors->begin(), tensors->end());
    }
  }
  return all;
}

void ForEachHolder(const Module& module, HolderKind kind, Visit visit) {
  if (kind == HolderKind::kTensor) return VisitTensors(module, visit);
  if (kind == HolderKind::kDim) {
    for (const DimId dim : module.dim_ids()) {
      visit(Holder(dim), module.graph(dim));
    }
    return;
  }
  if (kind == HolderKind::kSignature) {
    for (const SignatureId id : module.signatures()) {
      visit(Holder(id), module.graph(id));
    }
    return;
  }
  VisitGraphs(module, kind, visit);
  if (kind != HolderKind::kValue) return;
  for (const ValueId value : module.value_ids()) {
    if (module.kind(value) == ValueKind::kUndefined) {
      visit(Holder(value), module.graph(value));
    }
  }
}

Roster RosterOf(const Module& module) {
  return [&module](HolderKind kind, RosterVisit visit) {
    ForEachHolder(module, kind, [&](Holder holder, GraphId graph) {
      visit(holder, graph, NameOf(module, holder));
    });
  };
}

std::string DescribeHolder(const Module& module, Holder holder,
                           Locator& locator) {
  return absl::StrCat(HolderKindName(holder.kind()), " ",
                      Quote(module.names().text(NameOf(module, holder))), " (",
                      locator.Describe(holder), ")");
}

}  // namespace namekeep::internal
