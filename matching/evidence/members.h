#ifndef NAMEKEEP_MATCHING_EVIDENCE_MEMBERS_H_
#define NAMEKEEP_MATCHING_EVIDENCE_MEMBERS_H_

#include "namekeep/matching/evidence/expressions.h"
#include "namekeep/matching/matcher/pairing.h"

namespace namekeep::matching {

// From pairs of classes to pairs of their members: outputs by their slots, and
// others by the paired nodes that read them. Members that nothing tells apart
// stay free.
Pairing PairMembers(const Expressions& a, const Expressions& b,
                    const Pairing& classes);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_MEMBERS_H_
