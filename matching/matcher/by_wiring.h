#ifndef NAMEKEEP_MATCHING_MATCHER_BY_WIRING_H_
#define NAMEKEEP_MATCHING_MATCHER_BY_WIRING_H_

#include <optional>

#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/pairing.h"

namespace namekeep::matching {

// Pairs everything by how it is wired, from the outputs back, in whatever order
// the nodes stand. Absent, at the first sign, unless the wiring is the same.
// With `by_name`, dead nodes must have the same names too.
std::optional<Pairing> PairByWiring(Contents& a, Contents& b, bool by_name);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_BY_WIRING_H_
