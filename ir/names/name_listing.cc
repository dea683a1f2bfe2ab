#include "namekeep/ir/names/name_listing.h"

#include <vector>

#include "absl/container/flat_hash_set.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/walk.h"

namespace namekeep::internal {
namespace {

using VisitRow = absl::FunctionRef<void(const NameRow&)>;

NameRow ValueRow(const Module& module, std::string_view kind, GraphId graph,
                 ValueId value) {
  if (!value.valid()) return {"", kind, graph, value, TypeId(), ""};
  return {module.name(value), kind, graph, value, module.type(value), ""};
}

void ListBoundary(const Module& module, GraphId graph, VisitRow visit) {
  for (const ValueId input : module.inputs(graph)) {
    visit(ValueRow(module, "input", graph, input));
  }
  for (const ValueId output : module.outputs(graph)) {
    visit(ValueRow(module, "output", graph, output));
  }
}

// Most tensors have no name of their own, and are left out.
void ListTensor(const Module& module, GraphId graph, TensorId id,
                VisitRow visit) {
  for (const TensorId part : {id, module.tensor(id).sparse_values,
                              module.tensor(id).sparse_indices}) {
    if (!part.valid() || !module.name_id(part).valid()) continue;
    visit({module.name(part), "tensor", graph, ValueId(),
           module.tensor(part).type, ""});
  }
}

void ListNode(const Module& module, NodeId node,
              const absl::flat_hash_set<ValueId>& outputs, VisitRow visit) {
  const GraphId graph = module.graph(node);
  visit({module.name(node), "node", graph, ValueId(), TypeId(),
         module.kind(node), node});
  for (const TensorId tensor : AttributeTensors(module, node)) {
    ListTensor(module, graph, tensor, visit);
  }
  for (const ValueId result : module.results(node)) {
    if (result.valid() && !outputs.contains(result)) {
      visit(ValueRow(module, "value", graph, result));
    }
  }
}

void ListGraph(const Module& module, GraphId graph, VisitRow visit) {
  const bool is_function = module.role(graph) == GraphRole::kFunction;
  visit({is_function ? module.label(graph) : module.name(graph),
         is_function ? "function" : "graph", graph, ValueId(), TypeId(), ""});
  ListBoundary(module, graph, visit);
  for (const ValueId value : module.initializers(graph)) {
    if (module.kind(value) == ValueKind::kInitializer) {
      visit(ValueRow(module, "initializer", graph, value));
    }
    ListTensor(module, graph, module.data(value), visit);
  }
  const std::vector<ValueId> returned = module.outputs(graph);
  const absl::flat_hash_set<ValueId> outputs(returned.begin(), returned.end());
  for (const ValueId value : module.storage(graph)) {
    visit(ValueRow(
        module,
        module.kind(value) == ValueKind::kVariable ? "variable" : "value",
        graph, value));
  }
  for (const NodeId node : module.nodes(graph)) {
    ListNode(module, node, outputs, visit);
  }
}

}  // namespace

void ListNames(const Module& module, VisitRow visit) {
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kEnterGraph) {
      ListGraph(module, step.graph, visit);
    }
  }
  for (const ValueId value : module.value_ids()) {
    if (module.kind(value) == ValueKind::kUndefined) {
      visit(ValueRow(module, "undefined", module.graph(value), value));
    }
  }
  for (const DimId dim : module.dim_ids()) {
    visit(
        {module.name(dim), "dim", module.graph(dim), ValueId(), TypeId(), ""});
  }
  for (const SignatureId id : module.signatures()) {
    if (module.role(id) == SignatureRole::kKey) {
      visit({module.name(id), "signature", module.graph(id), ValueId(),
             TypeId(), ""});
    }
  }
}

void ListInterface(const Module& module, VisitRow visit) {
  absl::flat_hash_set<ValueId> listed;
  for (const GraphId graph : module.root_graphs()) {
    if (!module.is_entry(graph)) continue;
    ListBoundary(module, graph, [&](const NameRow& row) {
      listed.insert(row.value);
      visit(row);
    });
  }
  for (const SignatureId id : module.signatures()) {
    const ValueId value = module.value(id);
    if (value.valid() && listed.insert(value).second) {
      visit(ValueRow(module, "value", module.graph(id), value));
    }
  }
}

}  // namespace namekeep::internal
