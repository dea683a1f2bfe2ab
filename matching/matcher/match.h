// The one matcher behind Diff and RestorePass.

#ifndef NAMEKEEP_MATCHING_MATCHER_MATCH_H_
#define NAMEKEEP_MATCHING_MATCHER_MATCH_H_

#include <cstdint>
#include <optional>
#include <string_view>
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
  kCheckpoint,   // The second is only weights.
};

// A holder of the first module that is to be named after one of the second.
struct DerivedName {
  Holder first;
  Holder second;
  std::string_view suffix;
};

struct Match {
  Likelihood likelihood;
  // With guesses, for a report.
  Pairing all;
  // Without. Absent where `all` needs none.
  std::optional<Pairing> proved;
  // Values of the first module that one of several would fit.
  std::vector<ValueId> ambiguous;
  std::vector<DerivedName> derived = {};  // NOLINT(*-redundant-member-init)
  // Weights that the checkpoint has the other way round.
  std::vector<ValueId> transposed = {};  // NOLINT(*-redundant-member-init)
};

Match MatchModules(Contents& a, Contents& b);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_MATCH_H_
