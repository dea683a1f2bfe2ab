#include "namekeep/matching/evidence/evidence.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <set>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/types/span.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/types.h"
#include "namekeep/matching/evidence/layers.h"
#include "namekeep/matching/evidence/likeness.h"
#include "namekeep/matching/matcher/by_position.h"
#include "namekeep/matching/matcher/interface_pairs.h"
#include "namekeep/matching/matcher/node_order.h"

namespace namekeep::matching {
namespace {

constexpr int kMaxRounds = 4;
constexpr int kMaxReshapes = 4;

// The rules run from the surest down, and each new pair starts again at the
// top.
class Prover {
 public:
  Prover(const Expressions& a, const Expressions& b)
      : a_(a),
        b_(b),
        pairs_(a.module(), b.module()),
        likeness_(a, b, pairs_.values),
        unpaired_reads_(a.module().node_ids().size()) {}

  Pairing Run() && {
    for (const NodeId node : a_.order()) {
      if (a_.Class(node) != node) continue;
      for (const ValueId value : a_.Reads(node)) {
        unpaired_reads_[node] += value.valid() ? 1 : 0;
      }
      if (unpaired_reads_[node] == 0) ready_.push_back(node);
    }
    PairConstants();
    for (const auto& [ours, theirs] : RootPairs(a_.module(), b_.module())) {
      PairGraphs(ours, theirs);
    }
    // Look-alikes at the interface wait for the structure to tell them apart.
    for (const Certainty certainty :
         {Certainty::kByType, Certainty::kByPosition}) {
      for (const End end : {End::kInput, End::kOutput}) {
        PairInterface(end, certainty);
        Spread();
      }
      PairByWeights();
      for (int round = 0; round < kMaxRounds && PairSiblings(); ++round) {
      }
    }
    return std::move(pairs_);
  }

 private:
  bool Pair(ValueId ours, ValueId theirs) {
    if (!likeness_.MayPair(ours, theirs)) return false;
    pairs_.values.Add(ours, theirs);
    for (const NodeId reader : a_.readers(ours)) {
      if (--unpaired_reads_[reader] == 0) ready_.push_back(reader);
    }
    if (a_.IsVarying(ours) && b_.IsVarying(theirs)) {
      behind_.push_back(ours);
      frontier_.push_back(ours);
    }
    return true;
  }

  void PairConstants() {
    for (const ValueId value : a_.module().value_ids()) {
      if (a_.Class(value) == value && a_.nature(value) == Nature::kConstant) {
        Pair(value, b_.FindConstant(a_.contents().DataOf(value)));
      }
    }
  }

  void PairGraphs(GraphId ours, GraphId theirs) {
    if (!pairs_.graphs.Add(ours, theirs) || ours == a_.module().main_graph()) {
      return;
    }
    const auto pair_all = [&](absl::Span<const ValueId> left,
                              absl::Span<const ValueId> right,
                              bool are_outputs) {
      for (size_t i = 0; i < left.size() && left.size() == right.size(); ++i) {
        if (are_outputs) {
          returned_.emplace_back(a_.Class(left[i]), b_.Class(right[i]));
        } else {
          Pair(a_.Class(left[i]), b_.Class(right[i]));
        }
      }
    };
    pair_all(a_.module().inputs(ours), b_.module().inputs(theirs), false);
    pair_all(a_.module().outputs(ours), b_.module().outputs(theirs), true);
  }

  void PairInterface(End end, Certainty certainty) {
    const auto partner = [&](ValueId ours, ValueId theirs) {
      return pairs_.values.ArePartners(a_.Class(ours), b_.Class(theirs))
                 ? Standing::kPartners
             : pairs_.values.AreFree(a_.Class(ours), b_.Class(theirs))
                 ? Standing::kFree
                 : Standing::kTaken;
    };
    for (const auto& [ours, theirs] :
         PairEnds(a_.module(), b_.module(), end, certainty, partner)) {
      Pair(a_.Class(ours), b_.Class(theirs));
    }
  }

  // The two compute the same. Their results are paired, and then their operands
  // as far as those must be the same too.
  void PairNodes(NodeId ours, NodeId theirs) {
    if (!pairs_.nodes.Add(ours, theirs)) return;
    const absl::Span<const ValueId> left = a_.module().results(ours);
    const absl::Span<const ValueId> right = b_.module().results(theirs);
    for (size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
      Pair(left[i], right[i]);
    }
    for (const auto& [x, y] :
         RegionPairs(a_.module(), ours, b_.module(), theirs)) {
      PairGraphs(x, y);
    }
    if (unpaired_reads_[ours] > 0) PairOperands(ours, theirs);
  }

  void PairOperands(NodeId ours, NodeId theirs) {
    const Values left = a_.Reads(ours);
    const Values right = b_.Reads(theirs);
    size_t open = 0;
    for (size_t i = 0; i < left.size(); ++i) {
      if (!a_.IsVarying(left[i])) {
        PairFolded(left[i], right[i]);
      } else if (a_.role(ours) == Role::kReshape) {
        PairReshaped(left[i], right[i]);
      } else if (!pairs_.values.ArePartners(left[i], right[i]) &&
                 !PairSources(left[i], right[i])) {
        ++open;
      }
    }
    const Role role = a_.role(ours);
    const bool has_same_weights =
        (role == Role::kLayer || role == Role::kMatrix) && left.size() > 1 &&
        !a_.IsVarying(left[1]) && pairs_.values.ArePartners(left[1], right[1]);
    // Equal products of two activations have equal factors, but for a scale.
    const bool has_same_factors = role == Role::kMatrix && left.size() == 2 &&
                                  AreUnscaled(a_, left) &&
                                  AreUnscaled(b_, right);
    if (!has_same_factors &&
        (open != 1 || (role != Role::kAffine && role != Role::kInjective &&
                       !has_same_weights))) {
      return;
    }
    // All else is equal, so the last must be too, but for a shape that
    // broadcasts.
    for (size_t i = 0; i < left.size(); ++i) {
      if (a_.IsVarying(left[i]) && !MayHaveVanished(a_, left[i], role) &&
          !MayHaveVanished(b_, right[i], role)) {
        Pair(left[i], right[i]);
      }
    }
  }

  // A shape has many spellings, and an optimiser may choose another.
  void PairFolded(ValueId ours, ValueId theirs) {
    if (!ours.valid() || !theirs.valid()) return;
    const auto [low, high] = std::minmax({a_.nature(ours), b_.nature(theirs)});
    if (low == Nature::kConstant && high == Nature::kFoldable) {
      Pair(ours, theirs);
    }
  }

  static bool AreUnscaled(const Expressions& side, const Values& activations) {
    return std::all_of(
        activations.begin(), activations.end(), [&](ValueId value) {
          if (!side.IsVarying(value)) return false;
          if (side.role(side.producer(value)) == Role::kInjective) {
            value = SourceOf(side, value);  // Such as a transposition.
          }
          if (side.role(side.producer(value)) != Role::kAffine) return true;
          const dialects::Operator& facts =
              dialects::OperatorOf(side.module(), side.producer(value));
          return !facts.Has(dialects::kMultiplies) &&
                 !facts.Has(dialects::kDivides);
        });
  }

  static bool MayHaveVanished(const Expressions& side, ValueId value,
                              Role reader) {
    const Role role = side.role(side.producer(value));
    return role == Role::kReshape || role == Role::kPad ||
           (role == Role::kMayVanish && reader != Role::kInjective);
  }

  // Two values that alike nodes read are the same if alike nodes produce them.
  bool PairSources(ValueId ours, ValueId theirs) {
    const auto past_dropout = [](const Expressions& side, ValueId value) {
      const NodeId node = side.producer(value);
      const bool is_dropout =
          node.valid() &&
          absl::EqualsIgnoreCase(side.module().op(node), "dropout") &&
          side.module().result_index(value) == 0;
      return is_dropout ? SourceOf(side, value) : ValueId();
    };
    const auto attempt = [&](ValueId x, ValueId y) {
      return likeness_.MayPair(x, y) && likeness_.HaveAlikeProducers(x, y) &&
             Pair(x, y);
    };
    return attempt(ours, theirs) || attempt(past_dropout(a_, ours), theirs) ||
           attempt(ours, past_dropout(b_, theirs));
  }

  static ValueId SourceOf(const Expressions& side, ValueId value) {
    const Values reads = side.Reads(side.producer(value));
    return !reads.empty() && side.IsVarying(reads.front()) ? reads.front()
                                                           : ValueId();
  }

  // Two values that were reshaped alike have the same elements. Reshapes in a
  // row may have become one, so only where each row starts can the shapes be
  // the same, and only after the same kind of node.
  bool PairReshaped(ValueId ours, ValueId theirs) {
    const auto start_of_row = [](const Expressions& side, ValueId value) {
      for (int i = 0; i < kMaxReshapes &&
                      side.role(side.producer(value)) == Role::kReshape;
           ++i) {
        value = SourceOf(side, value);
      }
      return value;
    };
    ours = start_of_row(a_, ours);
    theirs = start_of_row(b_, theirs);
    const NodeId left = a_.producer(ours);
    const NodeId right = b_.producer(theirs);
    if (left.valid() && right.valid() &&
        (a_.module().kind(left) != b_.module().kind(right) ||
         a_.role(left) == Role::kReshape)) {
      return false;
    }
    return PairSources(ours, theirs);
  }

  void PairLayers(const Layer& ours, const Layer& theirs) {
    Pair(ours.result, theirs.result);
    if (a_.module().kind(ours.head) == b_.module().kind(theirs.head) &&
        a_.role(ours.head) != Role::kAffine) {
      pairs_.nodes.Add(ours.head, theirs.head);
    }
    ours.is_flattened || theirs.is_flattened
        ? PairReshaped(ours.input, theirs.input)
        : PairSources(ours.input, theirs.input);
  }

  void StepForward(NodeId ours) {
    Values reads = a_.Reads(ours);
    for (ValueId& value : reads) value = pairs_.values.second(value);
    NodeId twin = b_.FindNode(a_.signature(ours), reads);
    if (!twin.valid() && a_.role(ours) == Role::kAffine && reads.size() == 2 &&
        dialects::OperatorOf(a_.module(), ours).NeutralOperand(0).has_value()) {
      // The order is free.
      twin = b_.FindNode(a_.signature(ours), {reads[1], reads[0]});
    }
    PairNodes(ours, twin);
  }

  void StepBack(ValueId ours) {
    const ValueId theirs = pairs_.values.second(ours);
    const NodeId left = a_.producer(ours);
    const NodeId right = b_.producer(theirs);
    if (!pairs_.nodes.AreFree(left, right)) return;
    const Layer* our_layer = likeness_.first_layers().EndingIn(ours);
    const Layer* their_layer = likeness_.second_layers().EndingIn(theirs);
    if (likeness_.AreFusedAlike(our_layer, their_layer)) {
      PairLayers(*our_layer, *their_layer);
    }
    if (!pairs_.nodes.AreFree(left, right)) return;
    if (a_.module().result_index(ours) == b_.module().result_index(theirs) &&
        likeness_.AreAlike(left, right)) {
      PairNodes(left, right);
    }
  }

  void Spread() {
    while (!ready_.empty() || !behind_.empty() || !returned_.empty()) {
      if (!ready_.empty()) {
        StepForward(Take(ready_));
      } else if (!behind_.empty()) {
        StepBack(Take(behind_));
      } else {
        const auto [ours, theirs] = Take(returned_);
        Pair(ours, theirs);
      }
    }
  }

  template <typename T>
  static T Take(std::deque<T>& queue) {
    T item = queue.front();
    queue.pop_front();
    return item;
  }

  // Weights that only one node reads on each side, and that are no mere
  // setting.
  void PairByWeights() {
    absl::flat_hash_set<NodeId> tried;
    for (const ValueId ours : a_.module().value_ids()) {
      const ValueId theirs = pairs_.values.second(ours);
      if (!theirs.valid() || a_.nature(ours) != Nature::kConstant ||
          a_.readers(ours).size() != 1 || b_.readers(theirs).size() != 1 ||
          !IsWeight(ours)) {
        continue;
      }
      const NodeId left = a_.readers(ours).front();
      const NodeId right = b_.readers(theirs).front();
      if (!tried.insert(left).second || !pairs_.nodes.AreFree(left, right)) {
        continue;
      }
      if (likeness_.AreAlike(left, right) && HaveAgreeingResults(left, right) &&
          !likeness_.ReadOtherData(left, right)) {
        PairNodes(left, right);
      }
      Spread();
    }
  }

  bool IsWeight(ValueId constant) const {
    static constexpr int64_t kLeastElements = 4;
    const TypeId id = a_.contents().TypeOf(constant);
    if (!id.valid() || !a_.module().type_info(id).shape.has_value()) {
      return false;
    }
    const Type& type = a_.module().type_info(id);
    return type.element != ElementType::kInt64 &&
           type.element != ElementType::kInt32 &&
           std::any_of(
               type.shape->begin(), type.shape->end(),
               [](const Dim& dim) { return dim.size >= kLeastElements; });
  }

  bool HaveAgreeingResults(NodeId ours, NodeId theirs) const {
    const absl::Span<const ValueId> left = a_.module().results(ours);
    const absl::Span<const ValueId> right = b_.module().results(theirs);
    for (size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
      if (left[i].valid() && !likeness_.MayPair(left[i], right[i])) {
        return false;
      }
    }
    return true;
  }

  // Whether two readers of paired values could be each other, by all that is
  // near.
  bool Fit(NodeId ours, NodeId theirs) const {
    if (!pairs_.nodes.AreFree(ours, theirs)) return false;
    const Layer* our_layer = likeness_.first_layers().StartingAt(ours);
    const Layer* their_layer = likeness_.second_layers().StartingAt(theirs);
    if (likeness_.AreFusedAlike(our_layer, their_layer)) {
      return pairs_.values.ArePartners(our_layer->input, their_layer->input) &&
             likeness_.MayPair(our_layer->result, their_layer->result);
    }
    if (!likeness_.AreAlike(ours, theirs) ||
        !HaveAgreeingResults(ours, theirs)) {
      return false;
    }
    const Values left = a_.Reads(ours);
    const Values right = b_.Reads(theirs);
    return a_.role(ours) != Role::kShapeQuery &&
           std::equal(left.begin(), left.end(), right.begin(),
                      [&](ValueId x, ValueId y) {
                        return !a_.IsVarying(x) ||
                               pairs_.values.ArePartners(x, y);
                      });
  }

  void PairIfReadAlike(NodeId ours, NodeId theirs) {
    const Layer* our_layer = likeness_.first_layers().StartingAt(ours);
    const Layer* their_layer = likeness_.second_layers().StartingAt(theirs);
    if (likeness_.AreFusedAlike(our_layer, their_layer)) {
      if (likeness_.HaveAlikeReaders(our_layer->result, their_layer->result) &&
          likeness_.HaveAlikeFarReaders(our_layer->result,
                                        their_layer->result)) {
        PairLayers(*our_layer, *their_layer);
      }
      return;
    }
    const absl::Span<const ValueId> left = a_.module().results(ours);
    for (size_t i = 0; i < left.size() && a_.module().regions(ours).empty();
         ++i) {
      if (left[i].valid() && !likeness_.HaveAlikeReaders(
                                 left[i], b_.module().results(theirs)[i])) {
        return;
      }
    }
    PairNodes(ours, theirs);
  }

  // Pairs the readers of a value that fit only each other. Returns whether some
  // fit more.
  bool PairReadersOf(ValueId ours) {
    const absl::Span<const NodeId> left = a_.readers(ours);
    const absl::Span<const NodeId> right =
        b_.readers(pairs_.values.second(ours));
    if (left.size() > kMaxSiblings || right.size() > kMaxSiblings) return false;
    std::set<std::pair<NodeId, NodeId>> fits;
    for (const NodeId x : left) {
      // Or a wide node would be looked at once for each of its operands.
      const absl::Span<const ValueId> operands = a_.module().operands(x);
      if (operands.size() > kMaxSiblings &&
          a_.Class(operands.front()) != ours) {
        continue;
      }
      for (const NodeId y : right) {
        if (Fit(x, y)) fits.emplace(x, y);
      }
    }
    bool has_rivals = false;
    for (const std::pair<NodeId, NodeId>& fit : fits) {
      const auto is_rival = [&](const auto& other) {
        return other != fit &&
               (other.first == fit.first || other.second == fit.second);
      };
      if (std::any_of(fits.begin(), fits.end(), is_rival)) {
        has_rivals = true;
      } else {
        PairIfReadAlike(fit.first, fit.second);
      }
    }
    return has_rivals;
  }

  // Returns whether another round may settle more.
  bool PairSiblings() {
    std::deque<ValueId> contested;
    while (!frontier_.empty()) {
      const ValueId value = Take(frontier_);
      if (PairReadersOf(value)) contested.push_back(value);
      Spread();
    }
    frontier_ = std::move(contested);
    return !frontier_.empty();
  }

  const Expressions& a_;
  const Expressions& b_;
  Pairing pairs_;
  Likeness likeness_;
  IdVector<NodeId, uint32_t> unpaired_reads_;
  std::deque<NodeId> ready_;      // All that they read is paired.
  std::deque<ValueId> behind_;    // Paired, with producers not yet compared.
  std::deque<ValueId> frontier_;  // Paired, with readers not yet compared.
  std::deque<std::pair<ValueId, ValueId>> returned_;  // In one slot of a pair.
};

}  // namespace

Pairing PairClasses(const Expressions& a, const Expressions& b) {
  return Prover(a, b).Run();
}

}  // namespace namekeep::matching
