#include "namekeep/matching/value_pairs.h"

#include <cmath>
#include <optional>
#include <utility>

#include "namekeep/dialects/core/numbers.h"
#include "namekeep/ir/walk.h"
#include "namekeep/matching/matcher/dependents.h"
#include "namekeep/matching/matcher/interface_pairs.h"
#include "namekeep/matching/matcher/match.h"
#include "namekeep/passes/text/symbols.h"

namespace namekeep {
namespace {

using matching::End;

// The scale and the zero point by which the value stands for reals.
std::pair<double, double> GridOf(matching::Contents& contents, ValueId value) {
  const Module& module = contents.module();
  const std::optional<TensorScales> found =
      contents.quantization().ScalesOf(value);
  if (!found.has_value() ||
      dialects::IsFloat(matching::ElementOf(module, module.type(value)))) {
    return {1, 0};
  }
  if (found->scales.size() != 1) return {NAN, NAN};
  return {found->scales[0], found->zero_points[0]};
}

}  // namespace

std::string_view EvidenceName(Evidence evidence) {
  constexpr std::string_view kNames[] = {"structure", "data",    "operands",
                                         "weights",   "readers", "interface",
                                         "guess"};
  return kNames[static_cast<size_t>(evidence)];
}

std::vector<ValuePair> PairValues(const Module& first, const Module& second) {
  matching::Contents made(second, internal::CounterpartSymbols(second, first));
  matching::Contents origin(first);
  const matching::Match match = matching::MatchModules(made, origin);
  std::vector<ValuePair> pairs;
  matching::Pairs<ValueId> taken;
  const auto add = [&](ValueId ours, ValueId theirs, Evidence evidence) {
    if (!theirs.valid() || second.graph(theirs) != second.main_graph() ||
        !taken.Add(ours, theirs)) {
      return;
    }
    TensorRelation relation = {{}, 1, 0, evidence};
    if (match.proved.has_value() &&
        (match.proved->values.ArePartners(theirs, ours) ||
         match.laid_out.ArePartners(theirs, ours))) {
      relation.evidence = match.evidence[theirs];
      const auto layout = match.layouts.find(theirs);
      if (layout != match.layouts.end()) relation.layout = layout->second;
    }
    const auto [our_scale, our_zero] = GridOf(origin, ours);
    const auto [their_scale, their_zero] = GridOf(made, theirs);
    relation.scale = their_scale / our_scale;
    relation.offset = our_zero - their_zero * relation.scale;
    pairs.push_back({relation, ours, theirs});
  };
  const auto add_all = [&](const matching::Pairs<ValueId>& values,
                           Evidence evidence) {
    ForEachDefinition(first, first.main_graph(), [&](ValueId value) {
      add(value, values.first(value), evidence);
    });
  };
  const auto add_ends = [&](matching::Certainty certainty, Evidence evidence) {
    for (const End end : {End::kInput, End::kOutput}) {
      const auto standing = [&](ValueId ours, ValueId theirs) {
        return taken.AreFree(ours, theirs) ? matching::Standing::kFree
                                           : matching::Standing::kTaken;
      };
      for (const auto& [ours, theirs] :
           PairEnds(first, second, end, certainty, standing)) {
        add(ours, theirs, evidence);
      }
    }
  };
  add_ends(matching::Certainty::kByName, Evidence::kInterface);
  add_all((match.proved.has_value() ? *match.proved : match.all).values,
          Evidence::kStructure);
  add_all(match.laid_out, Evidence::kGuess);
  add_all(match.all.values, Evidence::kGuess);
  add_ends(matching::Certainty::kByPlaceAlone, Evidence::kGuess);
  return pairs;
}

}  // namespace namekeep
