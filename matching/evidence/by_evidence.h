#ifndef NAMEKEEP_MATCHING_EVIDENCE_BY_EVIDENCE_H_
#define NAMEKEEP_MATCHING_EVIDENCE_BY_EVIDENCE_H_

#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/match.h"

namespace namekeep::matching {

// Normalises both models, pairs their bases, and carries the pairs back to the
// models' own values and nodes. `all` then has no guesses yet.
Match MatchByEvidence(Contents& a, Contents& b);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_BY_EVIDENCE_H_
