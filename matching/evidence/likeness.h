#ifndef NAMEKEEP_MATCHING_EVIDENCE_LIKENESS_H_
#define NAMEKEEP_MATCHING_EVIDENCE_LIKENESS_H_

#include <cstddef>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "namekeep/matching/evidence/expressions.h"
#include "namekeep/matching/matcher/pairing.h"

namespace namekeep::matching {

// A way in which two nodes could compute the same.
struct Fit {
  // The attributes and shapes are the same. Else only the geometry is.
  bool is_literal = true;
  // Some operand follows from shapes or constants, in a way that is not known.
  bool is_unsure = false;
  double distance = 0;  // Between their constants.
  // The operands that would have to be the same: those that vary and are not
  // paired yet, and constants of one size.
  absl::InlinedVector<std::pair<ValueId, ValueId>, 2> open, constants;
};

// Judges parts of two normal forms, given the bases that are paired so far.
class Likeness {
 public:
  Likeness(const Expressions& a, const Expressions& b,
           const Pairs<ValueId>& bases)
      : a_(a), b_(b), bases_(bases) {}

  bool ArePartners(ValueId ours, ValueId theirs) const {
    return bases_.ArePartners(a_[ours].base, b_[theirs].base);
  }
  // Each holds unless what is known speaks against it.
  bool ShapesAgree(ValueId ours, ValueId theirs) const;
  bool CountsAgree(ValueId ours, ValueId theirs) const;
  // For two that have as many elements: whether they came by their shapes in
  // the same way, or all sizes but one are known to be equal.
  bool ShapesAreEqual(ValueId ours, ValueId theirs) const;
  // Takes the two for equal in shape, where a size is met for the first time.
  void LearnSizes(ValueId ours, ValueId theirs);

  // Absent unless both are constants that are equal, but for rounding.
  std::optional<double> Distance(ValueId ours, ValueId theirs) const;

  // One for each order of the operands that fits. Either node may be invalid.
  absl::InlinedVector<Fit, 2> Fits(NodeId ours, NodeId theirs) const;

 private:
  bool AddOperands(ValueId ours, ValueId theirs, Fit& fit) const;
  std::optional<Fit> FitOf(Fit fit, const Values& ours,
                           const Values& theirs) const;

  const Expressions& a_;
  const Expressions& b_;
  const Pairs<ValueId>& bases_;
  // For each size of either model that is no number, the other's.
  absl::flat_hash_map<const dialects::Polynomial*, SymbolicSize> sizes_;
  mutable absl::flat_hash_map<std::pair<ValueId, ValueId>,
                              std::optional<double>>
      distances_;
};

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_LIKENESS_H_
