#ifndef NAMEKEEP_MATCHING_MATCHER_GUESSES_H_
#define NAMEKEEP_MATCHING_MATCHER_GUESSES_H_

#include "namekeep/ir/module.h"
#include "namekeep/matching/matcher/pairing.h"

namespace namekeep::matching {

// Adds pairs that are not proved to hold the same: things of one kind in one
// place, and of one name. A report can then say "changed" where it would say
// "removed" and "added".
void AddGuesses(const Module& a, const Module& b, Pairing& pairing);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_GUESSES_H_
