// The one matcher behind Diff and RestorePass.

#ifndef NAMEKEEP_MATCHING_MATCHER_MATCH_H_
#define NAMEKEEP_MATCHING_MATCHER_MATCH_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "namekeep/ir/ids.h"
#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/pairing.h"
#include "namekeep/matching/value_pairs.h"

namespace namekeep::matching {

enum class Likelihood : uint8_t {
  kSame,         // But for names.
  kSameButData,  // And for the elements of constants, as after more training.
  kRelated,      // Or unrelated.
  kCheckpoint,   // The second is only weights.
};

// A holder of the first module that is to be named after one of the second.
struct DerivedName {
  Holder first;
  Holder second;
  std::string suffix;  // Empty for a further copy of the same weights.
};

struct Match {
  static Match Unpaired(Likelihood likelihood, const Module& a,
                        const Module& b);
  static Match Whole(Likelihood likelihood, Pairing pairing);

  Likelihood likelihood = Likelihood::kRelated;
  // With guesses, for a report.
  Pairing all;
  // Without. Absent where `all` needs none.
  std::optional<Pairing> proved;
  // Further pairs, whose layouts differ so that they should share no name.
  Pairs<ValueId> laid_out;
  std::vector<DerivedName> derived;

  // The rest is of the first module's values.
  std::vector<ValueId> ambiguous;  // One of several would fit.
  IdVector<ValueId, Evidence> evidence;
  // How each follows from its partner, unless the two are laid out alike.
  absl::flat_hash_map<ValueId, TensorLayout> layouts;
  // For both modules. Results that are proved to be the same have one id here.
  std::array<IdVector<ValueId, ValueId>, 2> bases;
};

Match MatchModules(Contents& a, Contents& b);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_MATCH_H_
