#include "namekeep/matching/plain/checkpoint.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "namekeep/dialects/compounds.h"
#include "namekeep/ir/names/stems.h"
#include "namekeep/matching/plain/weight_index.h"
#include "namekeep/matching/plain/weights.h"
#include "namekeep/passes/analysis/constants.h"

namespace namekeep::matching {
namespace {

namespace suffixes = internal::suffixes;

struct Claim {
  enum Strength : uint8_t { kExact, kRounded, kTransposed };

  ValueId ours;
  ValueId theirs;  // Invalid if several fit.
  Strength strength = kExact;
  bool is_integer = false;
  bool is_namesake = false;
};

// Integers that hardly differ, such as a normalisation's gains, fit too much.
bool IsTelling(const Weights& weights) {
  constexpr double kLeastSteps = 4;
  const double first = weights.at(0).value;
  for (size_t i = 0; i < weights.size; ++i) {
    const Weights::Real real = weights.at(i);
    if (std::abs(real.value - first) >= kLeastSteps * real.step) return true;
  }
  return false;
}

std::optional<Claim> ClaimOf(Contents& model, ValueId value,
                             Contents& checkpoint, const WeightIndex& index,
                             ValueId namesake) {
  Claim claim = {value, ValueId()};
  absl::Span<const ValueId> equals = index.WithData(model.DataOf(value));
  if (equals.empty()) {
    const std::optional<Weights> weights = WeightsOf(model, value);
    if (!weights.has_value() || !IsTelling(*weights)) return std::nullopt;
    const std::optional<WeightIndex::Found> found = index.Find(*weights);
    if (!found.has_value()) return std::nullopt;
    equals = index.WithData(checkpoint.DataOf(found->constant));
    claim.strength =
        found->is_transposed ? Claim::kTransposed : Claim::kRounded;
    claim.is_integer =
        weights->is_integer() && model.module().rules().links_by_name;
  }
  claim.is_namesake = namesake.valid() && checkpoint.DataOf(namesake) ==
                                              checkpoint.DataOf(equals[0]);
  if (equals.size() == 1) claim.theirs = equals[0];
  if (claim.is_namesake) claim.theirs = namesake;
  return claim;
}

}  // namespace

Match MatchCheckpoint(Contents& model, Contents& checkpoint) {
  const Module& module = model.module();
  const Module& source = checkpoint.module();
  const WeightIndex index(checkpoint);
  IdVector<NameId, ValueId> by_name(source.names().size());
  for (const ValueId tensor : source.initializers(source.main_graph())) {
    if (source.name_id(tensor).valid()) {
      by_name[source.name_id(tensor)] = tensor;
    }
  }
  std::vector<Claim> claims;
  // The different data that claims a tensor with one strength.
  absl::flat_hash_map<std::pair<ValueId, int>, absl::flat_hash_set<uint64_t>>
      rivals;
  for (const ValueId value : module.value_ids()) {
    if (module.is_erased(value) || !internal::IsConstant(module, value)) {
      continue;
    }
    const ValueId namesake =
        by_name.GetOrDefault(source.names().Find(module.name(value)));
    if (const auto claim = ClaimOf(model, value, checkpoint, index, namesake)) {
      claims.push_back(*claim);
      rivals[{claim->theirs, claim->strength}].insert(model.DataOf(value));
    }
  }
  std::stable_sort(claims.begin(), claims.end(),
                   [](const Claim& a, const Claim& b) {
                     return std::pair(!a.is_namesake, a.strength) <
                            std::pair(!b.is_namesake, b.strength);
                   });

  Match match = {
      Likelihood::kCheckpoint, Pairing(module, source), std::nullopt, {}};
  IdVector<ValueId, ValueId> bases;  // Of integers.
  for (const Claim& claim : claims) {
    if (!claim.theirs.valid() ||
        (!claim.is_namesake &&
         rivals[{claim.theirs, claim.strength}].size() > 1)) {
      match.ambiguous.push_back(claim.ours);
      continue;
    }
    if (claim.strength == Claim::kTransposed) {
      match.transposed.push_back(claim.ours);
    }
    if (claim.is_integer && !claim.is_namesake) {
      match.derived.push_back(
          {Holder(claim.ours), Holder(claim.theirs), suffixes::kIntegers});
      bases.Grow(claim.ours) = claim.theirs;
    } else {
      match.all.values.Add(claim.ours, claim.theirs);
    }
  }
  if (match.derived.empty()) return match;
  for (const dialects::Scaling& each : dialects::ScalingsByValues(module)) {
    const ValueId base = bases.GetOrDefault(each.integers);
    for (const auto& [value, suffix] :
         {std::pair(each.scale, suffixes::kScale),
          std::pair(each.zero_point, suffixes::kZeroPoint)}) {
      if (base.valid() && value.valid()) {
        match.derived.push_back({Holder(value), Holder(base), suffix});
      }
    }
  }
  return match;
}

}  // namespace namekeep::matching
