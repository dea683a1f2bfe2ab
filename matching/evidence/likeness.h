#ifndef NAMEKEEP_MATCHING_EVIDENCE_LIKENESS_H_
#define NAMEKEEP_MATCHING_EVIDENCE_LIKENESS_H_

#include <cstddef>

#include "namekeep/ir/ids.h"
#include "namekeep/matching/evidence/expressions.h"
#include "namekeep/matching/evidence/layers.h"
#include "namekeep/matching/matcher/pairing.h"

namespace namekeep::matching {

// Judges whether parts of two modules could be one part before and after an
// optimiser, given the classes of values that are paired so far.
class Likeness {
 public:
  Likeness(const Expressions& a, const Expressions& b,
           const Pairs<ValueId>& values)
      : a_(a), b_(b), layers_a_(a), layers_b_(b), values_(values) {}

  const Layers& first_layers() const { return layers_a_; }
  const Layers& second_layers() const { return layers_b_; }

  // Free, and of types that agree.
  bool MayPair(ValueId ours, ValueId theirs) const;

  // The same operation, with the same constants, or with constants that one has
  // folded. What varies is not looked at.
  bool AreAlike(NodeId ours, NodeId theirs) const;

  // One has folded more than the other, which explains any change of weights.
  bool AreFusedAlike(const Layer* ours, const Layer* theirs) const;

  // Whether what computes the two, and what reads them, is alike.
  bool HaveAlikeProducers(ValueId ours, ValueId theirs) const;
  bool HaveAlikeReaders(ValueId ours, ValueId theirs) const;

  // Whether the way back from two alike nodes soon shows that they read other
  // data: it meets a value that is paired elsewhere, or a transpose or a
  // rounding that only one has.
  bool ReadOtherData(NodeId ours, NodeId theirs) const;

  // Whether what follows the reshapes and transposes that read the two is alike
  // too.
  bool HaveAlikeFarReaders(ValueId ours, ValueId theirs) const;

  // Whether two operands that do not vary may hold the same.
  bool MayBeSameConstant(ValueId ours, ValueId theirs) const;

 private:
  bool HaveAlikeWeights(NodeId ours, NodeId theirs) const;

  const Expressions& a_;
  const Expressions& b_;
  Layers layers_a_;
  Layers layers_b_;
  const Pairs<ValueId>& values_;
};

// No more readers of one value than this are compared each with each.
inline constexpr size_t kMaxSiblings = 32;

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_LIKENESS_H_
