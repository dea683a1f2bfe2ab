#include "namekeep/passes/analysis/sorted_order.h"

#include <cstddef>
#include <vector>

#include "namekeep/dialects/operators.h"
#include "namekeep/passes/analysis/readers.h"

namespace namekeep::internal {
namespace {

struct Vertex {
  enum State : uint8_t { kNew, kOpen, kRanked };

  NodeId node;
  State state = kNew;
  bool is_read = false;
  SmallList<uint32_t> producers;  // Positions, ascending.
};

std::vector<Vertex> Dependencies(const Module& module, GraphId graph,
                                 IdVector<NodeId, uint32_t>& positions) {
  std::vector<Vertex> vertices;
  for (const NodeId node : module.nodes(graph)) {
    positions.Grow(node) = static_cast<uint32_t>(vertices.size());
    vertices.emplace_back().node = node;
  }
  for (Vertex& vertex : vertices) {
    if (dialects::IsConstantNode(module, vertex.node)) continue;
    ForEachReader(module, vertex.node, [&](NodeId reader) {
      vertex.is_read = true;
      vertices[positions[reader]].producers.push_back(positions[vertex.node]);
    });
  }
  return vertices;
}

}  // namespace

bool SortedOrder::Precedes(NodeId a, NodeId b) {
  const GraphId graph = module_.graph(a);
  if (!sorted_.GetOrDefault(graph)) Sort(graph);
  return ranks_[a] < ranks_[b];
}

void SortedOrder::Sort(GraphId graph) {
  sorted_.Grow(graph) = true;
  std::vector<Vertex> vertices = Dependencies(module_, graph, positions_);
  uint32_t next_rank = 1;
  std::vector<size_t> stack;
  for (size_t i = 0; i < vertices.size(); ++i) {
    Vertex& vertex = vertices[i];
    uint32_t& rank = ranks_.Grow(vertex.node);
    rank = UINT32_MAX;  // Stays so for a node in a cycle that nothing reads.
    if (vertex.producers.empty()) {
      vertex.state = Vertex::kRanked;
      rank = dialects::IsConstantNode(module_, vertex.node) ? 0 : next_rank++;
    }
    if (!vertex.is_read) stack.push_back(i);
  }
  while (!stack.empty()) {
    Vertex& vertex = vertices[stack.back()];
    if (vertex.state != Vertex::kNew) {
      if (vertex.state == Vertex::kOpen) ranks_[vertex.node] = next_rank++;
      vertex.state = Vertex::kRanked;
      stack.pop_back();
      continue;
    }
    vertex.state = Vertex::kOpen;
    for (const uint32_t producer : vertex.producers) {
      if (vertices[producer].state == Vertex::kNew) stack.push_back(producer);
    }
  }
}

}  // namespace namekeep::internal
