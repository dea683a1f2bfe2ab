#ifndef NAMEKEEP_MATCHING_MATCHER_CHANGES_H_
#define NAMEKEEP_MATCHING_MATCHER_CHANGES_H_

#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/pairing.h"

namespace namekeep::matching {

// A way in which two modules differ, other than in names.
struct Change {
  std::optional<Holder> first;   // Absent for what only the second module has.
  std::optional<Holder> second;  // And the other way round.
  std::string what;              // For a pair, as in "the attribute \"axis\"".
  bool is_of_data = false;  // Only a constant's elements, or scales, differ.
};

// Visits each change, until `visit` returns false.
void ForEachChange(Contents& a, Contents& b, const Pairing& pairing,
                   absl::FunctionRef<bool(Change)> visit);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_CHANGES_H_
