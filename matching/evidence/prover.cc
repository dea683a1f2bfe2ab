#include "namekeep/matching/evidence/prover.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "namekeep/matching/evidence/weight_index.h"
#include "namekeep/matching/matcher/by_position.h"

namespace namekeep::matching {
namespace {

using dialects::Role;

// No more readers of one value than this are compared each with each.
constexpr size_t kMaxSiblings = 64;
// Each takes the pairs one level further into regions.
constexpr int kMaxRounds = 8;

// Invalid unless just one live node reads the base.
NodeId OnlyLiveReader(const Expressions& side, ValueId base) {
  NodeId only;
  if (!base.valid() || side.readers(base).size() > kMaxSiblings) return {};
  for (const NodeId reader : side.readers(base)) {
    if (!side[reader].is_live ||
        side.facts().RowOf(reader).role == Role::kShapeQuery) {
      continue;
    }
    if (std::exchange(only, reader).valid()) return {};
  }
  return only;
}

// The weights that show which layer a node is, each with one reader.
std::vector<std::pair<ValueId, RealValues>> TellingWeights(
    const Expressions& side) {
  constexpr size_t kLeastElements = 4;
  std::vector<std::pair<ValueId, RealValues>> all;
  for (const NodeId node : side.nodes()) {
    const Values reads = RawReads(side.module(), node);
    if (!side[node].is_live || absl::c_none_of(reads, [&](ValueId value) {
          return value.valid() && side[value].nature != Nature::kConstant;
        })) {
      continue;
    }
    for (const ValueId value : reads) {
      if (side[value].nature != Nature::kConstant ||
          OnlyLiveReader(side, side[value].base) != node) {
        continue;
      }
      const RealValues* reals = side.RealsOf(value);
      // Exact integers are settings.
      if (reals != nullptr && reals->size >= kLeastElements &&
          reals->at(0).step + reals->at(reals->size / 2).step +
                  reals->at(reals->size - 1).step >
              0 &&
          IsTelling(*reals)) {
        all.emplace_back(value, *reals);
        break;
      }
    }
  }
  return all;
}

// For each base, the one input that it varies with; invalid for none or
// several.
IdVector<ValueId, ValueId> SoleInputs(const Expressions& side) {
  IdVector<ValueId, ValueId> inputs(side.module().value_ids().size());
  for (const ValueId input : side.module().inputs(side.module().main_graph())) {
    inputs[input] = input;
  }
  for (const NodeId node : side.nodes()) {
    std::optional<ValueId> sole;
    for (const ValueId value : RawReads(side.module(), node)) {
      if (!value.valid() || side[value].nature != Nature::kVarying) continue;
      const ValueId input = inputs[side[value].base];
      sole = sole.value_or(input) == input ? input : ValueId();
    }
    for (const ValueId result : side.module().results(node)) {
      if (side[result].base == result && result.valid() &&
          side.module().regions(node).empty()) {
        inputs[result] = sole.value_or(ValueId());
      }
    }
  }
  return inputs;
}

}  // namespace

// The rules run from the surest down. Look-alikes at the interface wait for the
// structure to tell them apart.
Prover::Prover(const Module& first, const Expressions& a, const Module& second,
               const Expressions& b)
    : first_(first),
      second_(second),
      a_(a),
      b_(b),
      is_done_(a.module().node_ids().size()) {
  for (const ValueId value : a_.module().value_ids()) {
    if (a_[value].base == value && a_[value].nature == Nature::kConstant) {
      const ValueId same = b_.FindConstant(a_[value].print);
      if (b_[same].base == same) Pair(value, same, Evidence::kData);
    }
  }
  for (const auto& [ours, theirs] : RootPairs(a_.module(), b_.module())) {
    PairGraphs(ours, theirs);
  }
  const bool is_across = HaveNoDialectInCommon(first, second);
  for (const Certainty certainty :
       {Certainty::kByType, Certainty::kByPosition}) {
    PairInterface(End::kInput,
                  is_across ? Certainty::kAcrossFormats : certainty);
    for (const NodeId node : a_.nodes()) StepForward(node);
    if (certainty == Certainty::kByType) PairByWeights();
    Settle();
    PairSoleInputs();
    PairInterface(End::kOutput,
                  is_across ? Certainty::kAcrossFormats : certainty);
    Settle();
  }
  for (const NodeId node : a_.nodes()) {
    StepForward(node);
    JoinSums(node);
  }
  Settle();
}

bool Prover::Pair(ValueId ours, ValueId theirs, Evidence evidence) {
  if (!pairs_.values.Add(a_[ours].base, b_[theirs].base)) return false;
  evidence_.Grow(a_[ours].base) = evidence;
  ++pair_count_;
  return true;
}

void Prover::PairNodes(NodeId ours, NodeId theirs, const Fit& fit,
                       Evidence evidence) {
  pairs_.nodes.Add(ours, theirs);
  is_done_[ours] = fit.open.empty();
  const absl::Span<const ValueId> left = a_.module().results(ours);
  const absl::Span<const ValueId> right = b_.module().results(theirs);
  for (size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
    Pair(left[i], right[i], evidence);
    if (fit.is_literal) likeness_.LearnSizes(left[i], right[i]);
  }
  for (const auto& [x, y] : fit.constants) Pair(x, y, Evidence::kData);
  if (a_.module().regions(ours).empty()) return;
  for (const auto& [x, y] :
       RegionPairs(a_.module(), ours, b_.module(), theirs)) {
    PairGraphs(x, y);
  }
}

void Prover::PairInOrder(absl::Span<const ValueId> ours,
                         absl::Span<const ValueId> theirs) {
  if (ours.size() != theirs.size()) return;
  for (size_t i = 0; i < ours.size(); ++i) {
    if (likeness_.ShapesAgree(ours[i], theirs[i])) {
      Pair(ours[i], theirs[i], Evidence::kInterface);
    }
  }
}

void Prover::PairGraphs(GraphId ours, GraphId theirs) {
  if (!pairs_.graphs.Add(ours, theirs) || ours == a_.module().main_graph()) {
    return;
  }
  ++pair_count_;
  PairInOrder(a_.module().inputs(ours), b_.module().inputs(theirs));
}

void Prover::PairReturned() {
  for (const GraphId graph : a_.module().graph_ids()) {
    const GraphId other = pairs_.graphs.second(graph);
    if (!other.valid() || graph == a_.module().main_graph()) continue;
    PairInOrder(a_.module().outputs(graph), b_.module().outputs(other));
  }
}

void Prover::PairInterface(End end, Certainty certainty) {
  // Where the layouts differ, one is a transposition of the other's like.
  const auto aligned = [&](ValueId ours,
                           ValueId theirs) -> std::pair<ValueId, ValueId> {
    const ValueId x = a_.normal().HeirOf(ours);
    const ValueId y = b_.normal().HeirOf(theirs);
    for (const auto& each :
         {std::pair(x, y), {a_.Untransposed(x), y}, {x, b_.Untransposed(y)}}) {
      if (each.first.valid() && each.second.valid() &&
          likeness_.ShapesAgree(each.first, each.second)) {
        return each;
      }
    }
    return {};
  };
  const auto standing = [&](ValueId ours, ValueId theirs) {
    const auto [x, y] = aligned(ours, theirs);
    if (x.valid() && likeness_.ArePartners(x, y)) return Standing::kPartners;
    return pairs_.values.AreFree(a_[x].base, b_[y].base) ? Standing::kFree
                                                         : Standing::kTaken;
  };
  for (const auto& [ours, theirs] :
       PairEnds(first_, second_, end, certainty, standing)) {
    const auto [x, y] = aligned(ours, theirs);
    if (Pair(x, y, Evidence::kInterface)) likeness_.LearnSizes(x, y);
  }
}

// Equal values that each follow from one input follow from the same.
void Prover::PairSoleInputs() {
  const auto inputs = a_.module().inputs(a_.module().main_graph());
  if (absl::c_all_of(inputs, [&](ValueId input) {
        return pairs_.values.second(a_[input].base).valid();
      })) {
    return;
  }
  const IdVector<ValueId, ValueId> ours = SoleInputs(a_);
  const IdVector<ValueId, ValueId> theirs = SoleInputs(b_);
  for (const ValueId value : a_.module().value_ids()) {
    const ValueId other = theirs.GetOrDefault(pairs_.values.second(value));
    if (likeness_.ShapesAgree(ours[value], other)) {
      Pair(ours[value], other, Evidence::kReaders);
    }
  }
}

// Sweeps until nothing more follows.
void Prover::Settle() {
  for (int round = 0; round < kMaxRounds; ++round) {
    const size_t before = pair_count_;
    for (const NodeId node : a_.nodes()) StepForward(node);
    PairReturned();
    std::for_each(a_.nodes().rbegin(), a_.nodes().rend(),
                  [&](NodeId node) { StepBack(node); });
    if (pair_count_ == before) return;
  }
}

// The node of the other model that reads the partners of what `node` reads, and
// fits it clearly best.
NodeId Prover::BestReader(bool for_ours, NodeId node, Fit& best) const {
  const Expressions& own = for_ours ? a_ : b_;
  const Expressions& other = for_ours ? b_ : a_;
  std::optional<absl::Span<const NodeId>> readers;
  for (const ValueId value : RawReads(own.module(), node)) {
    if (!value.valid() || own[value].nature == Nature::kConstant) continue;
    const ValueId base = own[value].base;
    const ValueId partner =
        for_ours ? pairs_.values.second(base) : pairs_.values.first(base);
    if (!partner.valid() && own[value].nature == Nature::kVarying) return {};
    if (partner.valid() && (!readers.has_value() ||
                            other.readers(partner).size() < readers->size())) {
      readers = other.readers(partner);
    }
  }
  if (!readers.has_value() || readers->size() > kMaxSiblings) return {};
  NodeId found;
  bool has_rival = false;
  std::tuple<bool, bool, bool> best_rank;
  for (const NodeId reader : *readers) {
    const auto [ours, theirs] =
        for_ours ? std::pair(node, reader) : std::pair(reader, node);
    if (reader == found || !pairs_.nodes.AreFree(ours, theirs)) continue;
    for (Fit& fit : likeness_.Fits(ours, theirs)) {
      // A shape is too small a thing to go by likeness.
      const bool is_of_shapes =
          a_.module().results(ours).empty() ||
          a_[a_.module().results(ours)[0]].nature != Nature::kVarying;
      if (!fit.open.empty() || (is_of_shapes && fit.is_unsure) ||
          reader == found) {
        continue;
      }
      const std::tuple rank(!fit.is_unsure, fit.is_literal,
                            a_[ours].is_live == b_[theirs].is_live);
      const bool ties = found.valid() && rank == best_rank;
      if (found.valid() &&
          (ties ? 2 * best.distance < fit.distance : rank < best_rank)) {
        continue;
      }
      has_rival = ties && !(2 * fit.distance < best.distance);
      found = reader;
      best_rank = rank;
      best = std::move(fit);
    }
  }
  return has_rival ? NodeId() : found;
}

void Prover::StepForward(NodeId ours) {
  if (pairs_.nodes.second(ours).valid()) return;
  const NodeId twin = b_.FindNode(a_.KeyOf(
      ours, [&](ValueId value) { return pairs_.values.second(value); }));
  if (pairs_.nodes.AreFree(ours, twin)) {
    for (const Fit& fit : likeness_.Fits(ours, twin)) {
      if (fit.open.empty() && !fit.is_unsure) {
        return PairNodes(ours, twin, fit, Evidence::kOperands);
      }
    }
  }
  Fit fit;
  const NodeId theirs = BestReader(/*for_ours=*/true, ours, fit);
  if (theirs.valid() && BestReader(/*for_ours=*/false, theirs, fit) == ours) {
    PairNodes(ours, theirs, fit, Evidence::kOperands);
  }
}

void Prover::PairByWeights() {
  if (absl::c_all_of(a_.nodes(), [&](NodeId node) { return is_done_[node]; })) {
    return;
  }
  const std::vector<std::pair<ValueId, RealValues>> ours = TellingWeights(a_);
  const WeightIndex our_index(ours);
  const WeightIndex their_index(TellingWeights(b_));
  for (const auto& [value, weights] : ours) {
    const NodeId node = OnlyLiveReader(a_, a_[value].base);
    StepForward(node);
    if (pairs_.nodes.second(node).valid()) continue;
    const ValueId found = their_index.Find(weights, /*needs_same_shape=*/false);
    if (!found.valid() || our_index.Find(*b_.RealsOf(found),
                                         /*needs_same_shape=*/false) != value) {
      continue;
    }
    const NodeId other = OnlyLiveReader(b_, b_[found].base);
    for (const Fit& fit : likeness_.Fits(node, other)) {
      if (pairs_.nodes.AreFree(node, other)) {
        PairNodes(node, other, fit, Evidence::kWeights);
      }
    }
  }
}

bool Prover::HaveAlikeProducers(ValueId ours, ValueId theirs) const {
  const NodeId left = a_.producer(ours);
  const NodeId right = b_.producer(theirs);
  if (!left.valid() || !right.valid()) {
    return !left.valid() && !right.valid() &&
           a_.module().kind(a_[ours].base) == b_.module().kind(b_[theirs].base);
  }
  return a_.module().result_index(a_[ours].base) ==
             b_.module().result_index(b_[theirs].base) &&
         !likeness_.Fits(left, right).empty();
}

// Whether equal results show that the open operands are equal.
bool Prover::FixesOperands(NodeId ours, const Fit& fit) const {
  const dialects::Operator& row = a_.facts().RowOf(ours);
  const auto is_scaled = [](const Expressions& side, ValueId value) {
    if (side.Untransposed(value).valid()) value = side.Untransposed(value);
    return side.facts().RowOf(side.producer(value)).Has(dialects::kMultiplies);
  };
  // An optimiser drops a broadcast or a padding that the node does by itself.
  const auto may_vanish = [&](const Expressions& side, ValueId value) {
    const Role role = side.facts().RowOf(side.producer(value)).role;
    return (role == Role::kPad || role == Role::kMayVanish) &&
           row.role != Role::kInjective &&
           !side.facts().CountOf(value).has_value();
  };
  const bool has_weights = a_.module().operands(ours).size() > 1;
  const bool is_invertible =
      row.role == Role::kAffine || row.role == Role::kInjective ||
      row.role == Role::kMatrix || (row.role == Role::kLayer && has_weights);
  return absl::c_all_of(
      fit.open, [&](const std::pair<ValueId, ValueId>& operands) {
        const auto& [x, y] = operands;
        if (HaveAlikeProducers(x, y)) return true;
        // Equal products have equal factors, but for a scale.
        const bool is_alone =
            fit.open.size() == 1 || row.Has(dialects::kJoins) ||
            (row.role == Role::kMatrix &&
             absl::c_none_of(fit.open, [&](const auto& each) {
               return is_scaled(a_, each.first) || is_scaled(b_, each.second);
             }));
        return is_invertible && is_alone && !fit.is_unsure &&
               !may_vanish(a_, x) && !may_vanish(b_, y);
      });
}

void Prover::StepBack(NodeId ours) {
  if (is_done_[ours]) return;
  NodeId theirs = pairs_.nodes.second(ours);
  for (const ValueId result : a_.module().results(ours)) {
    const ValueId partner = pairs_.values.second(result);
    if (!theirs.valid() && b_.producer(partner).valid() &&
        a_.module().result_index(result) == b_.module().result_index(partner) &&
        pairs_.nodes.AreFree(ours, b_.producer(partner))) {
      theirs = b_.producer(partner);
    }
  }
  for (const Fit& fit : likeness_.Fits(ours, theirs)) {
    PairNodes(ours, theirs, fit, Evidence::kReaders);
    if (!FixesOperands(ours, fit)) continue;
    for (const auto& [x, y] : fit.open) Pair(x, y, Evidence::kReaders);
    is_done_[ours] = true;
    return;
  }
}

// A residual stream has no weights of its own. But if a paired branch is only
// added to something in each model, the sums are the same.
void Prover::JoinSums(NodeId ours) {
  if (pairs_.nodes.second(ours).valid() ||
      !a_.facts().RowOf(ours).Has(dialects::kAdds)) {
    return;
  }
  for (const ValueId branch : a_.module().operands(ours)) {
    const ValueId base = a_[branch].base;
    const NodeId theirs = OnlyLiveReader(b_, pairs_.values.second(base));
    if (a_[branch].nature != Nature::kVarying ||
        OnlyLiveReader(a_, base) != ours ||
        !pairs_.nodes.AreFree(ours, theirs)) {
      continue;
    }
    for (const Fit& fit : likeness_.Fits(ours, theirs)) {
      if (fit.open.size() == 1) {
        return PairNodes(ours, theirs, fit, Evidence::kOperands);
      }
    }
  }
}

}  // namespace namekeep::matching
