#ifndef NAMEKEEP_MATCHING_MATCHER_PAIRING_H_
#define NAMEKEEP_MATCHING_MATCHER_PAIRING_H_

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"

namespace namekeep::matching {

// Which entity of one module stands for which of another, one to one.
template <typename IdType>
class Pairs {
 public:
  // Each gives the invalid id for what has no partner, and for the invalid id.
  IdType second(IdType first) const { return seconds_.GetOrDefault(first); }
  IdType first(IdType second) const { return firsts_.GetOrDefault(second); }

  bool AreFree(IdType a, IdType b) const {
    return a.valid() && b.valid() && !second(a).valid() && !first(b).valid();
  }
  // Two invalid ids count as partners.
  bool ArePartners(IdType a, IdType b) const {
    return a.valid() == b.valid() && second(a) == b;
  }

  // Returns false, doing nothing, unless both are free.
  bool Add(IdType a, IdType b) {
    if (!AreFree(a, b)) return false;
    seconds_.Grow(a) = b;
    firsts_.Grow(b) = a;
    return true;
  }

  // Pairs the two lists' items in order, as far as both go.
  template <typename List>
  void AddInOrder(const List& a, const List& b) {
    for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) Add(a[i], b[i]);
  }

  void Remove(IdType a) { firsts_[std::exchange(seconds_[a], {})] = IdType(); }

  void Reserve(size_t first_count, size_t second_count) {
    seconds_ = IdVector<IdType, IdType>(first_count);
    firsts_ = IdVector<IdType, IdType>(second_count);
  }

 private:
  IdVector<IdType, IdType> seconds_;
  IdVector<IdType, IdType> firsts_;
};

struct Pairing {
  Pairing() = default;
  Pairing(const Module& a, const Module& b) {
    values.Reserve(a.value_ids().size(), b.value_ids().size());
    nodes.Reserve(a.node_ids().size(), b.node_ids().size());
  }

  std::optional<Holder> second(Holder holder) const {
    return internal::VisitId(
        holder, [&](auto id) { return AsHolder(Of(id).second(id)); });
  }
  std::optional<Holder> first(Holder holder) const {
    return internal::VisitId(
        holder, [&](auto id) { return AsHolder(Of(id).first(id)); });
  }

  // Whether the two are partners, or the same but for wrappers that round.
  bool StandAlike(ValueId ours, ValueId theirs) const {
    const ValueId plain = plain_firsts.GetOrDefault(ours);
    return values.ArePartners(ours, theirs) ||
           (plain.valid() && plain == plain_seconds.GetOrDefault(theirs));
  }

  // For that, by ids of the second module. Empty where both round alike.
  IdVector<ValueId, ValueId> plain_firsts;
  IdVector<ValueId, ValueId> plain_seconds;
  Pairs<ValueId> values;
  Pairs<NodeId> nodes;
  Pairs<GraphId> graphs;
  Pairs<DimId> dims;
  Pairs<TensorId> tensors;
  Pairs<SignatureId> signatures;

 private:
  template <typename IdType>
  static std::optional<Holder> AsHolder(IdType id) {
    return id.valid() ? std::optional(Holder(id)) : std::nullopt;
  }
  const Pairs<ValueId>& Of(ValueId /*id*/) const { return values; }
  const Pairs<NodeId>& Of(NodeId /*id*/) const { return nodes; }
  const Pairs<GraphId>& Of(GraphId /*id*/) const { return graphs; }
  const Pairs<DimId>& Of(DimId /*id*/) const { return dims; }
  const Pairs<TensorId>& Of(TensorId /*id*/) const { return tensors; }
  const Pairs<SignatureId>& Of(SignatureId /*id*/) const { return signatures; }
};

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_PAIRING_H_
