#include "namekeep/matching/evidence/members.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/matching/matcher/dependents.h"
#include "namekeep/matching/matcher/node_order.h"

namespace namekeep::matching {
namespace {

class MemberPairer {
 public:
  MemberPairer(const Expressions& a, const Expressions& b,
               const Pairing& classes)
      : first_(a),
        second_(b),
        a_(a.module()),
        b_(b.module()),
        classes_(classes),
        pairing_(a_, b_),
        is_settled_(a_.value_ids().size()) {
    pairing_.graphs = classes.graphs;
  }

  Pairing Run() && {
    for (const GraphId graph : a_.graph_ids()) {
      if (const GraphId other = classes_.graphs.second(graph); other.valid()) {
        PairSlots(a_.inputs(graph), b_.inputs(other));
        PairSlots(a_.outputs(graph), b_.outputs(other));
      }
    }
    PairNamesakes();
    const Census ours = TakeCensus(first_);
    const Census theirs = TakeCensus(second_);
    const auto pair_if_alone = [&](ValueId value) {
      const ValueId other = value.valid()
                                ? classes_.values.second(first_.Class(value))
                                : ValueId();
      if (other.valid() && first_.Class(value) == value &&
          ours.values[value] == 1 && theirs.values[other] == 1) {
        pairing_.values.Add(value, other);
      }
    };
    // Readers first, so that a result has had every offer by the time of its
    // node.
    for (auto node = first_.order().rbegin(); node != first_.order().rend();
         ++node) {
      for (const ValueId result : a_.results(*node)) pair_if_alone(result);
      const NodeId twin = first_.Class(*node).valid()
                              ? classes_.nodes.second(first_.Class(*node))
                              : NodeId();
      const bool is_alone =
          twin.valid() && ours.nodes[first_.Class(*node)] == 1;
      // Of several that became one, optimisers keep the first.
      PairNode(*node, is_alone ? twin : NodeId());
    }
    for (const ValueId value : a_.value_ids()) pair_if_alone(value);
    return std::move(pairing_);
  }

 private:
  // How many members each class has, copies aside.
  struct Census {
    IdVector<ValueId, uint32_t> values;
    IdVector<NodeId, uint32_t> nodes;
  };

  static bool IsCopy(const Expressions& side, ValueId value) {
    return side.Copied(value).valid();
  }

  static Census TakeCensus(const Expressions& side) {
    const Module& module = side.module();
    Census census = {IdVector<ValueId, uint32_t>(module.value_ids().size()),
                     IdVector<NodeId, uint32_t>(module.node_ids().size())};
    for (const ValueId value : module.value_ids()) {
      if (!module.is_erased(value) && !IsCopy(side, value)) {
        ++census.values[side.Class(value)];
      }
    }
    for (const NodeId node : side.order()) {
      if (side.Class(node).valid()) ++census.nodes[side.Class(node)];
    }
    return census;
  }

  bool AreOfOneClass(ValueId ours, ValueId theirs) const {
    return ours.valid() && theirs.valid() &&
           classes_.values.ArePartners(first_.Class(ours),
                                       second_.Class(theirs));
  }

  // Who has a name rightly keeps it.
  void PairNamesakes() {
    const IdVector<NameId, ValueId> by_name = ValuesByName(b_, b_.main_graph());
    for (const ValueId value : a_.value_ids()) {
      if (a_.is_erased(value) || a_.graph(value) != a_.main_graph()) continue;
      const ValueId other =
          by_name.GetOrDefault(b_.names().Find(a_.name(value)));
      if (AreOfOneClass(value, other) && pairing_.values.Add(value, other)) {
        is_settled_[value] = true;
      }
    }
  }

  // In the same place if they can be, else wherever the class is.
  void PairSlots(absl::Span<const ValueId> ours,
                 absl::Span<const ValueId> theirs) {
    absl::flat_hash_map<ValueId, ValueId> only_by_class;
    for (const ValueId value : theirs) {
      if (value.valid() &&
          !only_by_class.try_emplace(second_.Class(value), value).second) {
        only_by_class[second_.Class(value)] = ValueId();
      }
    }
    for (size_t i = 0; i < ours.size(); ++i) {
      const ValueId other =
          ours.size() == theirs.size() && AreOfOneClass(ours[i], theirs[i])
              ? theirs[i]
              : only_by_class[classes_.values.second(first_.Class(ours[i]))];
      if (pairing_.values.Add(ours[i], other)) is_settled_[ours[i]] = true;
    }
  }

  static ValueId Original(const Expressions& side, ValueId value) {
    constexpr int kMaxCopies = 16;
    for (int i = 0; i < kMaxCopies && IsCopy(side, value); ++i) {
      value = side.Copied(value);
    }
    return value;
  }

  void Offer(ValueId ours, ValueId theirs) {
    if (!AreOfOneClass(ours, theirs)) return;
    const auto kind_of = [](const Expressions& side, ValueId value) {
      return IsCopy(side, value)
                 ? side.module().kind(side.module().producer(value))
                 : "";
    };
    if (kind_of(first_, ours) != kind_of(second_, theirs)) {
      ours = Original(first_, ours);
      theirs = Original(second_, theirs);
    }
    const ValueId held = pairing_.values.second(ours);
    if (held.valid() && !is_settled_[ours] && theirs < held &&
        !pairing_.values.first(theirs).valid()) {
      pairing_.values.Remove(ours);
    }
    pairing_.values.Add(ours, theirs);
  }

  // The node that produces the partner of one of its results, if that is its
  // like.
  NodeId PartnerByResults(NodeId node) const {
    for (const ValueId result : a_.results(node)) {
      const ValueId partner = pairing_.values.second(result);
      const NodeId other = partner.valid() ? b_.producer(partner) : NodeId();
      if (!other.valid() || a_.kind(node) != b_.kind(other)) continue;
      if (classes_.nodes.ArePartners(first_.Class(node),
                                     second_.Class(other))) {
        return other;
      }
    }
    return {};
  }

  void PairNode(NodeId node, NodeId fallback) {
    NodeId other = PartnerByResults(node);
    if (!other.valid()) other = fallback;
    if (!pairing_.nodes.Add(node, other)) return;
    const auto offer_all = [&](absl::Span<const ValueId> ours,
                               absl::Span<const ValueId> theirs) {
      for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
        Offer(ours[i], theirs[i]);
      }
    };
    offer_all(a_.results(node), b_.results(other));
    for (const ValueId result : a_.results(node)) {
      if (result.valid()) is_settled_[result] = true;
    }
    offer_all(RawReads(a_, node), RawReads(b_, other));
  }

  const Expressions& first_;
  const Expressions& second_;
  const Module& a_;
  const Module& b_;
  const Pairing& classes_;
  Pairing pairing_;
  IdVector<ValueId, bool> is_settled_;
};

}  // namespace

Pairing PairMembers(const Expressions& a, const Expressions& b,
                    const Pairing& classes) {
  return MemberPairer(a, b, classes).Run();
}

}  // namespace namekeep::matching
