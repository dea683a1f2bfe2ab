// The one matcher behind Diff and RestorePass.

#ifndef NAMEKEEP_MATCHING_MATCHER_MATCH_H_
#define NAMEKEEP_MATCHING_MATCHER_MATCH_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/matcher/pairing.h"

namespace namekeep::matching {

enum class Likelihood : uint8_t {
  kSame,         // But for names.
  kSameButData,  // And for the elements of constants, as after more training.
  kRelated,      // Or unrelated.
  kOtherFormat,  // They have no dialect in common.
};

struct Match {
  Likelihood likelihood;
  // With guesses, for a report.
  Pairing all;
  // Without. Absent where `all` needs none.
  std::optional<Pairing> proved;
  // Values of the first module that one of several would fit.
  std::vector<ValueId> ambiguous;
};

Match MatchModules(Contents& a, Contents& b);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_MATCH_H_
