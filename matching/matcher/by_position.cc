#include "namekeep/matching/matcher/by_position.h"

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "namekeep/ir/entities.h"
#include "namekeep/passes/text/symbols.h"

namespace namekeep::matching {
namespace {

// Whether they are, is for ForEachChange to say.
bool MayBeOneKind(std::string_view ours, std::string_view theirs) {
  return ours == theirs ||
         internal::LooksOpaque(ours) != internal::LooksOpaque(theirs);
}

GraphPairs PairsByLabel(const Module& a, absl::Span<const GraphId> ours,
                        const Module& b, absl::Span<const GraphId> theirs) {
  GraphPairs pairs;
  if (ours.empty()) return pairs;
  const auto may_be_one = [&](GraphId x, GraphId y) {
    return MayBeOneKind(a.label(x), b.label(y));
  };
  const auto is_opaque = [](const Module& module,
                            absl::Span<const GraphId> graphs) {
    return std::any_of(graphs.begin(), graphs.end(), [&](GraphId graph) {
      return internal::LooksOpaque(module.label(graph));
    });
  };
  if (is_opaque(a, ours) != is_opaque(b, theirs) &&
      std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(),
                 may_be_one)) {
    for (size_t i = 0; i < ours.size(); ++i) {
      pairs.emplace_back(ours[i], theirs[i]);
    }
    return pairs;
  }
  absl::flat_hash_map<std::string_view, std::vector<GraphId>> free;
  for (auto graph = theirs.rbegin(); graph != theirs.rend(); ++graph) {
    free[b.label(*graph)].push_back(*graph);
  }
  for (const GraphId graph : ours) {
    std::vector<GraphId>& alike = free[a.label(graph)];
    if (alike.empty()) continue;
    pairs.emplace_back(graph, alike.back());
    alike.pop_back();
  }
  return pairs;
}

// Initializers and storage may stand in another order, so what reads them pairs
// them first.
bool PairNodes(const Module& a, const Module& b,
               std::pair<GraphId, GraphId> graphs, Pairing& pairing,
               GraphPairs& waiting) {
  NodeId other = *b.nodes(graphs.second).begin();
  for (const NodeId node : a.nodes(graphs.first)) {
    if (!other.valid() || !MayBeOneKind(a.kind(node), b.kind(other)) ||
        a.regions(node).size() != b.regions(other).size()) {
      return false;
    }
    pairing.nodes.Add(node, other);
    pairing.values.AddInOrder(a.results(node), b.results(other));
    const absl::Span<const ValueId> ours = a.operands(node);
    const absl::Span<const ValueId> theirs = b.operands(other);
    for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
      if (pairing.values.AreFree(ours[i], theirs[i]) &&
          a.kind(ours[i]) == b.kind(theirs[i]) &&
          a.kind(ours[i]) != ValueKind::kResult &&
          a.kind(ours[i]) != ValueKind::kInput) {
        pairing.values.Add(ours[i], theirs[i]);
      }
    }
    for (const auto& regions : RegionPairs(a, node, b, other)) {
      waiting.push_back(regions);
    }
    other = b.next(other);
  }
  return !other.valid();
}

}  // namespace

GraphPairs RegionPairs(const Module& a, NodeId ours, const Module& b,
                       NodeId theirs) {
  return PairsByLabel(a, a.regions(ours), b, b.regions(theirs));
}

GraphPairs RootPairs(const Module& a, const Module& b) {
  GraphPairs pairs = {{a.main_graph(), b.main_graph()}};
  const auto add = [&](absl::Span<const GraphId> ours,
                       absl::Span<const GraphId> theirs) {
    for (const auto& each : PairsByLabel(a, ours, b, theirs)) {
      pairs.push_back(each);
    }
  };
  add(a.root_graphs().subspan(1), b.root_graphs().subspan(1));
  // The list grows meanwhile.
  for (size_t next = 0; next < pairs.size();) {
    const auto [ours, theirs] = pairs[next++];
    add(a.companions(ours), b.companions(theirs));
  }
  return pairs;
}

std::optional<Pairing> PairByPosition(const Module& a, const Module& b) {
  Pairing pairing(a, b);
  GraphPairs waiting = RootPairs(a, b);
  for (size_t i = 0; i < waiting.size(); ++i) {
    const auto [ours, theirs] = waiting[i];
    pairing.graphs.Add(ours, theirs);
    pairing.values.AddInOrder(a.inputs(ours), b.inputs(theirs));
    if (!PairNodes(a, b, {ours, theirs}, pairing, waiting)) return std::nullopt;
  }
  return pairing;
}

}  // namespace namekeep::matching
