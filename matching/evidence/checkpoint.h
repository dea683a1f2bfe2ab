#ifndef NAMEKEEP_MATCHING_EVIDENCE_CHECKPOINT_H_
#define NAMEKEEP_MATCHING_EVIDENCE_CHECKPOINT_H_

#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/match.h"

namespace namekeep::matching {

// Pairs each constant of `model` with the one tensor of `checkpoint` that has
// its data, as it is, transposed, or rounded.
Match MatchCheckpoint(Contents& model, Contents& checkpoint);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_CHECKPOINT_H_
