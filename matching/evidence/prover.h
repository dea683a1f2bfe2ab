#ifndef NAMEKEEP_MATCHING_EVIDENCE_PROVER_H_
#define NAMEKEEP_MATCHING_EVIDENCE_PROVER_H_

#include "absl/types/span.h"
#include "namekeep/matching/evidence/expressions.h"
#include "namekeep/matching/evidence/likeness.h"
#include "namekeep/matching/matcher/interface_pairs.h"
#include "namekeep/matching/matcher/pairing.h"
#include "namekeep/matching/value_pairs.h"

namespace namekeep::matching {

// Pairs the bases of two models that must hold the same elements in the same
// order, given that one was made from the other and computes the same.
class Prover {
 public:
  // `first` and `second` are the models themselves.
  Prover(const Module& first, const Expressions& a, const Module& second,
         const Expressions& b);

  const Pairing& pairs() const { return pairs_; }
  const Likeness& likeness() const { return likeness_; }
  Evidence evidence(ValueId base) const { return evidence_.GetOrDefault(base); }

 private:
  bool Pair(ValueId ours, ValueId theirs, Evidence evidence);
  void PairNodes(NodeId ours, NodeId theirs, const Fit& fit, Evidence evidence);
  void PairInOrder(absl::Span<const ValueId> ours,
                   absl::Span<const ValueId> theirs);
  void PairGraphs(GraphId ours, GraphId theirs);
  void PairInterface(End end, Certainty certainty);
  void PairSoleInputs();
  void PairReturned();
  void PairByWeights();
  void Settle();

  NodeId BestReader(bool for_ours, NodeId node, Fit& best) const;
  void StepForward(NodeId ours);
  bool HaveAlikeProducers(ValueId ours, ValueId theirs) const;
  bool FixesOperands(NodeId ours, const Fit& fit) const;
  void StepBack(NodeId ours);
  void JoinSums(NodeId ours);

  const Module& first_;
  const Module& second_;
  const Expressions& a_;
  const Expressions& b_;
  Pairing pairs_{a_.module(), b_.module()};
  Likeness likeness_{a_, b_, pairs_.values};
  IdVector<ValueId, Evidence> evidence_;
  IdVector<NodeId, bool> is_done_;  // Paired, and so are its operands.
  size_t pair_count_ = 0;
};

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_PROVER_H_
