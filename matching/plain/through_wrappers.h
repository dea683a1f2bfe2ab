#ifndef NAMEKEEP_MATCHING_PLAIN_THROUGH_WRAPPERS_H_
#define NAMEKEEP_MATCHING_PLAIN_THROUGH_WRAPPERS_H_

#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/match.h"

namespace namekeep::matching {

// Matches the main graphs by their plain forms, and adds to `match` what is
// still free: to `proved` the values that hold the names, to `all` those that
// best show what changed, and the first model's derived names.
void MatchThroughWrappers(Contents& a, Contents& b, Match& match);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_PLAIN_THROUGH_WRAPPERS_H_
