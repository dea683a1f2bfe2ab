#include "namekeep/matching/matcher/guesses.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/matching/matcher/by_position.h"
#include "namekeep/matching/matcher/dependents.h"
#include "namekeep/matching/matcher/node_order.h"

namespace namekeep::matching {
namespace {

class Guesser {
 public:
  Guesser(const Module& a, const Module& b, Pairing& pairing)
      : a_(a), b_(b), pairing_(pairing) {}

  void PairNeighbours() {
    for (const GraphId graph : a_.graph_ids()) {
      PairEndsOf(graph, pairing_.graphs.second(graph));
    }
    for (const NodeId node : a_.node_ids()) {
      if (const NodeId other = pairing_.nodes.second(node); other.valid()) {
        PairValuesOf(node, other);
      }
    }
    for (const ValueId value : a_.value_ids()) {
      if (pairing_.values.second(value).valid()) waiting_.push_back(value);
    }
    Spread();
  }

  void PairNamesakes() {
    const IdVector<NameId, ValueId> by_name = ValuesByName(b_);
    for (const ValueId value : a_.value_ids()) {
      if (a_.is_erased(value) || pairing_.values.second(value).valid()) {
        continue;
      }
      const ValueId other =
          by_name.GetOrDefault(b_.names().Find(a_.name(value)));
      if (AreOfOneSort(value, other)) PairValues(value, other);
    }
    Spread();
  }

 private:
  bool AreOfOneSort(ValueId ours, ValueId theirs) const {
    return pairing_.values.AreFree(ours, theirs) &&
           a_.kind(ours) == b_.kind(theirs) &&
           (!a_.producer(ours).valid() ||
            a_.kind(a_.producer(ours)) == b_.kind(b_.producer(theirs)));
  }

  void PairValues(ValueId ours, ValueId theirs) {
    if (pairing_.values.Add(ours, theirs)) waiting_.push_back(ours);
  }

  void PairEndsOf(GraphId ours, GraphId theirs) {
    if (!theirs.valid()) return;
    const auto pair_all = [&](absl::Span<const ValueId> left,
                              absl::Span<const ValueId> right) {
      for (size_t i = 0; i < left.size() && left.size() == right.size(); ++i) {
        PairValues(left[i], right[i]);
      }
    };
    pair_all(a_.inputs(ours), b_.inputs(theirs));
    pair_all(a_.outputs(ours), b_.outputs(theirs));
  }

  void PairValuesOf(NodeId ours, NodeId theirs) {
    for (size_t i = 0;
         i < std::min(a_.results(ours).size(), b_.results(theirs).size());
         ++i) {
      PairValues(a_.results(ours)[i], b_.results(theirs)[i]);
    }
    const Values left = RawReads(a_, ours);
    const Values right = RawReads(b_, theirs);
    for (size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
      if (AreOfOneSort(left[i], right[i])) PairValues(left[i], right[i]);
    }
  }

  void PairNodes(NodeId ours, NodeId theirs) {
    if (!pairing_.nodes.Add(ours, theirs)) return;
    PairValuesOf(ours, theirs);
    for (const auto& [x, y] : RegionPairs(a_, ours, b_, theirs)) {
      if (pairing_.graphs.Add(x, y)) PairEndsOf(x, y);
    }
  }

  // The one free node that reads the value, if there is exactly one.
  template <typename IsFree>
  static NodeId OnlyFreeReader(const Module& module, ValueId value,
                               const IsFree& is_free) {
    NodeId only;
    for (const UseId use : module.uses(value)) {
      const NodeId user = module.user(use);
      if (!user.valid() || user == only || !is_free(user)) continue;
      if (only.valid()) return {};
      only = user;
    }
    return only;
  }

  void Spread() {
    while (!waiting_.empty()) {
      const ValueId ours = waiting_.back();
      const ValueId theirs = pairing_.values.second(ours);
      waiting_.pop_back();
      const auto pair_if_alike = [&](NodeId x, NodeId y) {
        if (pairing_.nodes.AreFree(x, y) && a_.kind(x) == b_.kind(y)) {
          PairNodes(x, y);
        }
      };
      pair_if_alike(a_.producer(ours), b_.producer(theirs));
      pair_if_alike(
          OnlyFreeReader(a_, ours,
                         [&](NodeId node) {
                           return !pairing_.nodes.second(node).valid();
                         }),
          OnlyFreeReader(b_, theirs, [&](NodeId node) {
            return !pairing_.nodes.first(node).valid();
          }));
    }
  }

  const Module& a_;
  const Module& b_;
  Pairing& pairing_;
  std::vector<ValueId> waiting_;
};

}  // namespace

void AddGuesses(const Module& a, const Module& b, Pairing& pairing) {
  Guesser guesser(a, b, pairing);
  guesser.PairNeighbours();
  guesser.PairNamesakes();
}

}  // namespace namekeep::matching
