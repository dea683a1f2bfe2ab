#ifndef NAMEKEEP_MATCHING_EVIDENCE_EVIDENCE_H_
#define NAMEKEEP_MATCHING_EVIDENCE_EVIDENCE_H_

#include "namekeep/matching/evidence/expressions.h"
#include "namekeep/matching/matcher/pairing.h"

namespace namekeep::matching {

// Pairs the classes of two modules, of which one may be an optimised copy of
// the other, where they must hold the same data. docs/comparing.md gives the
// rules.
Pairing PairClasses(const Expressions& a, const Expressions& b);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_EVIDENCE_H_
