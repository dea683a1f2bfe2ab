#include "namekeep/passes/topological_sort.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/verify/cycles.h"
#include "namekeep/passes/analysis/readers.h"
#include "namekeep/passes/check/readings.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

struct Vertex {
  NodeId node;
  size_t waits_for = 0;
  internal::SmallList<uint32_t> readers;  // By their positions.
};

absl::Status Sort(Module& module, GraphId graph,
                  IdVector<NodeId, uint32_t>& positions) {
  std::vector<Vertex> vertices;
  for (const NodeId node : module.nodes(graph)) {
    positions[node] = static_cast<uint32_t>(vertices.size());
    vertices.emplace_back().node = node;
  }
  bool is_sorted = true;
  for (Vertex& vertex : vertices) {
    internal::ForEachReader(module, vertex.node, [&](NodeId reader) {
      vertex.readers.push_back(positions[reader]);
      ++vertices[positions[reader]].waits_for;
      is_sorted &= positions[reader] > positions[vertex.node];
    });
  }
  if (is_sorted) return absl::OkStatus();
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> ready;
  for (const Vertex& vertex : vertices) {
    if (vertex.waits_for == 0) ready.push(positions[vertex.node]);
  }
  while (!ready.empty()) {
    const Vertex& next = vertices[ready.top()];
    ready.pop();
    NK_RETURN_IF_ERROR(module.MoveNodeBefore(next.node, NodeId()));
    for (const uint32_t reader : next.readers) {
      if (--vertices[reader].waits_for == 0) ready.push(reader);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<PassResult> TopologicalSortPass::Run(Module& module) {
  NK_RETURN_IF_ERROR(internal::RequireEvidentEdges(module));
  if (const UseId use = internal::FindCycle(module); use.valid()) {
    return absl::InvalidArgumentError(absl::StrCat(
        Locator(module).Describe(use), ": reading ",
        Quote(module.name(module.value(use))), " here closes a cycle"));
  }
  const uint64_t revision = module.revision();
  IdVector<NodeId, uint32_t> positions(module.node_ids().size());
  for (const GraphId graph : module.graph_ids()) {
    if (!module.is_erased(graph)) {
      NK_RETURN_IF_ERROR(Sort(module, graph, positions));
    }
  }
  PassResult result;
  result.changed = module.revision() != revision;
  return result;
}

}  // namespace namekeep
