#include "namekeep/matching/matcher/match.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "namekeep/ir/module.h"
#include "namekeep/matching/evidence/evidence.h"
#include "namekeep/matching/evidence/expressions.h"
#include "namekeep/matching/evidence/members.h"
#include "namekeep/matching/matcher/by_position.h"
#include "namekeep/matching/matcher/by_wiring.h"
#include "namekeep/matching/matcher/changes.h"
#include "namekeep/matching/matcher/dependents.h"
#include "namekeep/matching/matcher/guesses.h"
#include "namekeep/matching/matcher/interface_pairs.h"
#include "namekeep/matching/plain/plain_model.h"
#include "namekeep/matching/plain/through_wrappers.h"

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

bool HaveNoDialectInCommon(const Module& a, const Module& b) {
  const auto dialects_of = [](const Module& module) {
    absl::flat_hash_set<std::string_view> dialects;
    for (const NodeId node : module.node_ids()) {
      if (!module.is_erased(node)) dialects.insert(module.dialect(node));
    }
    return dialects;
  };
  const absl::flat_hash_set<std::string_view> ours = dialects_of(a);
  const absl::flat_hash_set<std::string_view> theirs = dialects_of(b);
  return !ours.empty() && !theirs.empty() &&
         std::none_of(ours.begin(), ours.end(), [&](std::string_view each) {
           return theirs.contains(each);
         });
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
            return LookAlike(a, ours, b, theirs);
          })) {
        ambiguous.push_back(ours);
      }
    }
  }
}

Match MatchAcrossFormats(const Module& a, const Module& b) {
  Match match = {Likelihood::kOtherFormat, Pairing(a, b), std::nullopt, {}};
  for (const End end : {End::kInput, End::kOutput}) {
    const auto standing = [&](ValueId ours, ValueId theirs) {
      return match.all.values.AreFree(ours, theirs) ? Standing::kFree
                                                    : Standing::kTaken;
    };
    for (const auto& [ours, theirs] :
         PairEnds(a, b, end, Certainty::kAcrossFormats, standing)) {
      match.all.values.Add(ours, theirs);
    }
  }
  FindAmbiguousEnds(a, b, match.all, match.ambiguous);
  return match;
}

// Two branches that have changed places can look like new weights in both.
bool Contradicts(const Expressions& a, const Expressions& b,
                 const Pairing& classes, const Pairing& whole) {
  for (const ValueId value : a.module().value_ids()) {
    const ValueId proved = classes.values.second(a.Class(value));
    if (proved.valid() && a.IsVarying(value) &&
        proved != b.Class(whole.values.second(value))) {
      return true;
    }
  }
  return false;
}

void AddPairs(const Module& module, const Pairing& found, bool of_main_graph,
              Match& match) {
  for (Pairing* pairing : {&match.all, &*match.proved}) {
    for (const GraphId graph : module.graph_ids()) {
      pairing->graphs.Add(graph, found.graphs.second(graph));
    }
    for (const NodeId node : module.node_ids()) {
      if (of_main_graph || module.graph(node) != module.main_graph()) {
        pairing->nodes.Add(node, found.nodes.second(node));
      }
    }
    for (const ValueId value : module.value_ids()) {
      if (of_main_graph || module.graph(value) != module.main_graph()) {
        pairing->values.Add(value, found.values.second(value));
      }
    }
  }
}

// Whether a second attempt is worth its time.
bool LeavesMany(const Module& module, const Pairing& pairing) {
  constexpr size_t kOneIn = 50;
  size_t count = 0;
  size_t left = 0;
  for (const NodeId node : module.nodes(module.main_graph())) {
    ++count;
    left += pairing.nodes.second(node).valid() ? 0 : 1;
  }
  return left * kOneIn > count;
}

}  // namespace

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
      return {found, *std::move(pairing), std::nullopt, {}};
    }
    if (found >= likelihood) continue;
    likelihood = found;
    whole = std::move(pairing);
  }
  if (HaveNoDialectInCommon(a.module(), b.module())) {
    return MatchAcrossFormats(a.module(), b.module());
  }

  Match match = {Likelihood::kRelated,
                 Pairing(a.module(), b.module()),
                 Pairing(a.module(), b.module()),
                 {}};
  // Where only one rounds, a likeness of the nodes as they stand would mislead.
  const bool one_rounds =
      !whole.has_value() && HasRounding(a.module()) != HasRounding(b.module());
  if (one_rounds) MatchThroughWrappers(a, b, match);
  if (!one_rounds || a.module().graph_ids().size() > 1) {
    const Expressions first(a);
    const Expressions second(b);
    const Pairing classes = PairClasses(first, second);
    if (whole.has_value() && !Contradicts(first, second, classes, *whole)) {
      return {likelihood, *std::move(whole), std::nullopt, {}};
    }
    AddPairs(a.module(), PairMembers(first, second, classes),
             /*of_main_graph=*/!one_rounds, match);
    if (!one_rounds && LeavesMany(a.module(), *match.proved) &&
        MayGainFromPlainForms(a, b)) {
      MatchThroughWrappers(a, b, match);
    }
    for (const ValueId value : a.module().value_ids()) {
      if (!one_rounds && !match.proved->values.second(value).valid() &&
          classes.values.second(first.Class(value)).valid()) {
        match.ambiguous.push_back(value);
      }
    }
  }
  if (!one_rounds) {
    // Both are stored alike, so a wrapper is a change, and has no name to
    // derive.
    match.all.plain_firsts = {};
    match.derived.clear();
  }
  AddGuesses(a.module(), b.module(), match.all);
  if (CompleteAndJudge(a, b, match.all) == Likelihood::kSame) {
    return {Likelihood::kSame, std::move(match.all), std::nullopt, {}};
  }
  FindAmbiguousEnds(a.module(), b.module(), *match.proved, match.ambiguous);
  PairDependents(a.module(), b.module(), /*is_whole=*/false, *match.proved);
  return match;
}

}  // namespace namekeep::matching
