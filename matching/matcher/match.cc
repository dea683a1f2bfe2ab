#include "namekeep/matching/matcher/match.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "namekeep/ir/module.h"
#include "namekeep/matching/evidence/by_evidence.h"
#include "namekeep/matching/matcher/by_position.h"
#include "namekeep/matching/matcher/by_wiring.h"
#include "namekeep/matching/matcher/changes.h"
#include "namekeep/matching/matcher/dependents.h"
#include "namekeep/matching/matcher/guesses.h"
#include "namekeep/matching/matcher/interface_pairs.h"

namespace namekeep::matching {
namespace {

Likelihood CompleteAndJudge(Contents& a, Contents& b, Pairing& pairing) {
  PairLeftovers(a, b, pairing);
  PairDependents(a.module(), b.module(), /*is_whole=*/true, pairing);
  Likelihood likelihood = Likelihood::kSame;
  ForEachChange(a, b, pairing, [&](const Change& change) {
    likelihood =
        change.is_of_data ? Likelihood::kSameButData : Likelihood::kRelated;
    return change.is_of_data;
  });
  return likelihood;
}

bool OnlyPermutesNames(const Module& a, const Module& b,
                       const Pairing& pairing) {
  bool differs = false;
  for (const ValueId value : a.value_ids()) {
    const ValueId other = pairing.values.second(value);
    if (!other.valid() || a.name(value) == b.name(other)) continue;
    if (!a.names().Find(b.name(other)).valid()) return false;
    differs = true;
  }
  return differs;
}

// An input or output that is still free, though one of the other's would fit.
void FindAmbiguousEnds(const Module& a, const Module& b, const Pairing& pairing,
                       std::vector<ValueId>& ambiguous) {
  constexpr size_t kMaxCandidates = 64;
  for (const End end : {End::kInput, End::kOutput}) {
    std::vector<ValueId> free;
    for (const ValueId theirs : EndsOf(b, end)) {
      if (!pairing.values.first(theirs).valid() &&
          free.size() < kMaxCandidates) {
        free.push_back(theirs);
      }
    }
    for (const ValueId ours : EndsOf(a, end)) {
      if (!pairing.values.second(ours).valid() &&
          std::any_of(free.begin(), free.end(), [&](ValueId theirs) {
            return OrderOfAxes(a, ours, b, theirs).has_value();
          })) {
        ambiguous.push_back(ours);
      }
    }
  }
}

// Two branches that have changed places can look like new weights in both.
bool Contradicts(const Module& a, const Match& match, const Pairing& whole) {
  for (const ValueId value : a.value_ids()) {
    const ValueId proved = match.bases[0][value];
    if (proved.valid() &&
        proved != match.bases[1].GetOrDefault(whole.values.second(value))) {
      return true;
    }
  }
  return false;
}

}  // namespace

Match Match::Unpaired(Likelihood likelihood, const Module& a, const Module& b) {
  Match match = Whole(likelihood, Pairing(a, b));
  match.proved = match.all;
  return match;
}

Match Match::Whole(Likelihood likelihood, Pairing pairing) {
  Match match;
  match.likelihood = likelihood;
  match.all = std::move(pairing);
  return match;
}

Match MatchModules(Contents& a, Contents& b) {
  std::optional<Pairing> whole;
  Likelihood likelihood = Likelihood::kRelated;
  for (const bool by_position : {true, false}) {
    std::optional<Pairing> pairing =
        by_position ? PairByPosition(a.module(), b.module())
                    : PairByWiring(a, b, /*by_name=*/false);
    const Likelihood found = pairing.has_value()
                                 ? CompleteAndJudge(a, b, *pairing)
                                 : Likelihood::kRelated;
    if (found == Likelihood::kSame) {
      // Equal dead nodes can stand in for each other, and may only have changed
      // places.
      std::optional<Pairing> named =
          OnlyPermutesNames(a.module(), b.module(), *pairing)
              ? PairByWiring(a, b, /*by_name=*/true)
              : std::nullopt;
      if (named.has_value() && CompleteAndJudge(a, b, *named) == found) {
        pairing = std::move(named);
      }
      return Match::Whole(found, *std::move(pairing));
    }
    if (found >= likelihood) continue;
    likelihood = found;
    whole = std::move(pairing);
  }
  Match match = MatchByEvidence(a, b);
  if (whole.has_value() && !Contradicts(a.module(), match, *whole)) {
    return Match::Whole(likelihood, *std::move(whole));
  }
  AddGuesses(a.module(), b.module(), match.all);
  if (CompleteAndJudge(a, b, match.all) == Likelihood::kSame) {
    return Match::Whole(Likelihood::kSame, std::move(match.all));
  }
  FindAmbiguousEnds(a.module(), b.module(), *match.proved, match.ambiguous);
  PairDependents(a.module(), b.module(), /*is_whole=*/false, *match.proved);
  return match;
}

}  // namespace namekeep::matching
