#include "namekeep/matching/matcher/by_wiring.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/walk.h"
#include "namekeep/matching/matcher/by_position.h"
#include "namekeep/matching/matcher/fingerprint.h"
#include "namekeep/matching/matcher/node_order.h"

namespace namekeep::matching {
namespace {

constexpr int kColourRounds = 3;
constexpr size_t kMaxTried = 32;

// Gives two nodes one colour only if all that lies before and after them is
// alike.
IdVector<NodeId, uint64_t> Colours(Contents& contents, bool by_name) {
  const Module& module = contents.module();
  const std::vector<NodeId> order = SortNodes(module);
  IdVector<NodeId, uint64_t> nodes(module.node_ids().size());
  IdVector<ValueId, uint64_t> values(module.value_ids().size());
  const auto mix = [](uint64_t colour, uint64_t more) {
    return Fingerprint().Add(colour).Add(more).value();
  };
  const auto mark = [&](absl::Span<const ValueId> slots, uint64_t owner) {
    for (size_t i = 0; i < slots.size(); ++i) {
      if (slots[i].valid()) values[slots[i]] += mix(owner, i);
    }
  };
  for (const ValueId value : module.value_ids()) {
    values[value] =
        module.is_erased(value) ? 0 : contents.Of(module.data(value));
  }
  for (const GraphId graph : module.graph_ids()) {
    if (module.is_erased(graph)) continue;
    mark(module.inputs(graph), 1);
    mark(module.outputs(graph), 2);
  }
  for (const NodeId node : order) {
    Fingerprint print;
    print.Add(contents.Of(node));
    for (const ValueId result : module.results(node)) {
      if (by_name && result.valid()) print.AddBytes(module.name(result));
    }
    nodes[node] = print.value();
  }
  for (int round = 0; round < kColourRounds; ++round) {
    for (const NodeId node : order) {
      for (const ValueId value : RawReads(module, node)) {
        nodes[node] = mix(nodes[node], values.GetOrDefault(value));
      }
      for (const GraphId region : module.regions(node)) {
        for (const ValueId value : module.outputs(region)) {
          nodes[node] = mix(nodes[node], values.GetOrDefault(value));
        }
      }
      mark(module.results(node), nodes[node]);
    }
    for (auto node = order.rbegin(); node != order.rend(); ++node) {
      for (const ValueId value : module.results(*node)) {
        nodes[*node] = mix(nodes[*node], values.GetOrDefault(value));
      }
      mark(RawReads(module, *node), nodes[*node]);
    }
  }
  return nodes;
}

class WiringPairer {
 public:
  WiringPairer(Contents& a, Contents& b)
      : first_(a),
        second_(b),
        a_(a.module()),
        b_(b.module()),
        pairing_(a_, b_) {}

  std::optional<Pairing> Run(bool by_name) && {
    for (const auto& [ours, theirs] : RootPairs(a_, b_)) {
      PairGraphs(ours, theirs);
    }
    FollowProducers();
    bool is_complete = true;
    for (const NodeId node : a_.node_ids()) {
      is_complete &= a_.is_erased(node) || pairing_.nodes.second(node).valid();
    }
    if (holds_ && !is_complete) PairDeadNodes(by_name);
    return holds_ ? std::optional(std::move(pairing_)) : std::nullopt;
  }

 private:
  using Groups =
      absl::flat_hash_map<std::pair<uint64_t, GraphId>, std::vector<NodeId>>;

  void PairSlots(absl::Span<const ValueId> ours,
                 absl::Span<const ValueId> theirs) {
    for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
      if (pairing_.values.Add(ours[i], theirs[i])) paired_.push_back(ours[i]);
      holds_ &= pairing_.values.ArePartners(ours[i], theirs[i]);
    }
  }

  void PairGraphs(GraphId ours, GraphId theirs) {
    pairing_.graphs.Add(ours, theirs);
    PairSlots(a_.inputs(ours), b_.inputs(theirs));
    PairSlots(a_.outputs(ours), b_.outputs(theirs));
  }

  void PairNodes(NodeId ours, NodeId theirs) {
    if (!pairing_.nodes.Add(ours, theirs)) return;
    holds_ &= a_.kind(ours) == b_.kind(theirs);
    PairSlots(a_.results(ours), b_.results(theirs));
    PairSlots(RawReads(a_, ours), RawReads(b_, theirs));
    for (const auto& [x, y] : RegionPairs(a_, ours, b_, theirs)) {
      PairGraphs(x, y);
    }
  }

  void FollowProducers() {
    for (; holds_ && followed_ < paired_.size(); ++followed_) {
      const ValueId value = paired_[followed_];
      PairNodes(a_.producer(value), b_.producer(pairing_.values.second(value)));
    }
  }

  bool Fits(NodeId ours, NodeId theirs) const {
    const Values left = RawReads(a_, ours);
    const Values right = RawReads(b_, theirs);
    return pairing_.nodes.AreFree(ours, theirs) &&
           std::equal(left.begin(), left.end(), right.begin(), right.end(),
                      [&](ValueId x, ValueId y) {
                        return pairing_.values.ArePartners(x, y) ||
                               pairing_.values.AreFree(x, y);
                      });
  }

  void Choose(NodeId ours, Groups& groups) {
    if (!ours.valid() || pairing_.nodes.second(ours).valid()) return;
    std::vector<NodeId>& alike =
        groups[{our_colours_[ours], pairing_.graphs.second(a_.graph(ours))}];
    while (!alike.empty() && pairing_.nodes.first(alike.back()).valid()) {
      alike.pop_back();
    }
    for (size_t i = 1; i <= std::min(alike.size(), kMaxTried); ++i) {
      if (!Fits(ours, alike[alike.size() - i])) continue;
      PairNodes(ours, alike[alike.size() - i]);
      return FollowProducers();
    }
  }

  void Offer(NodeId theirs, Groups& groups) const {
    if (theirs.valid() && !pairing_.nodes.first(theirs).valid()) {
      groups[{their_colours_[theirs], b_.graph(theirs)}].push_back(theirs);
    }
  }

  // So that the first is paired with the first, where nothing else decides.
  static void PutInOrder(Groups& groups) {
    for (auto& [key, alike] : groups) std::sort(alike.rbegin(), alike.rend());
  }

  // Each choice among look-alikes settles those around it, so they come next.
  void FollowReaders() {
    for (; holds_ && read_ < paired_.size(); ++read_) {
      const ValueId value = paired_[read_];
      Groups groups;
      for (const UseId use : b_.uses(pairing_.values.second(value))) {
        Offer(b_.user(use), groups);
      }
      if (groups.empty()) continue;
      PutInOrder(groups);
      std::vector<NodeId> readers;
      for (const UseId use : a_.uses(value)) readers.push_back(a_.user(use));
      std::sort(readers.begin(), readers.end());
      for (const NodeId reader : readers) Choose(reader, groups);
    }
  }

  void PairDeadNodes(bool by_name) {
    our_colours_ = Colours(first_, by_name);
    their_colours_ = Colours(second_, by_name);
    FollowReaders();
    Groups groups;
    for (const NodeId node : b_.node_ids()) {
      if (!b_.is_erased(node)) Offer(node, groups);
    }
    PutInOrder(groups);
    for (const WalkStep& step : Walk(a_)) {
      if (step.event != WalkStep::kEnterNode) continue;
      Choose(step.node, groups);
      FollowReaders();
    }
  }

  Contents& first_;
  Contents& second_;
  const Module& a_;
  const Module& b_;
  Pairing pairing_;
  bool holds_ = true;
  std::vector<ValueId> paired_;
  size_t followed_ = 0;  // Of those, how many have had their producers paired,
  size_t read_ = 0;      // and how many their readers.
  IdVector<NodeId, uint64_t> our_colours_;
  IdVector<NodeId, uint64_t> their_colours_;
};

}  // namespace

std::optional<Pairing> PairByWiring(Contents& a, Contents& b, bool by_name) {
  const auto count_nodes = [](const Module& module) {
    size_t count = 0;
    for (const NodeId node : module.node_ids()) {
      count += module.is_erased(node) ? 0 : 1;
    }
    return count;
  };
  if (count_nodes(a.module()) != count_nodes(b.module())) return std::nullopt;
  return WiringPairer(a, b).Run(by_name);
}

}  // namespace namekeep::matching
