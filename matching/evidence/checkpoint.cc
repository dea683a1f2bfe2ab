#include "namekeep/matching/evidence/checkpoint.h"

#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "namekeep/dialects/compounds.h"
#include "namekeep/ir/names/stems.h"
#include "namekeep/matching/evidence/weight_index.h"
#include "namekeep/matching/matcher/dependents.h"
#include "namekeep/passes/analysis/constants.h"
#include "namekeep/passes/normal/facts.h"

namespace namekeep::matching {
namespace {

struct Claim {
  enum Strength : uint8_t { kExact, kRounded, kTransposed };

  ValueId ours;
  ValueId theirs;  // Invalid if several fit.
  Strength strength = kExact;
  TensorLayout layout;
  bool is_namesake = false;
};

// A checkpoint's tensors, by their data.
class Tensors {
 public:
  explicit Tensors(Contents& contents)
      : contents_(contents), index_(Distinct()) {}

  std::optional<Claim> ClaimOf(Contents& model, ValueId value) {
    Claim claim;
    auto equals = by_data_.find(model.DataOf(value));
    const std::optional<RealValues> weights =
        equals == by_data_.end() ? WeightsOf(model, value) : std::nullopt;
    // As they are, as a matrix, and as TFLite stores filters.
    for (const normal::Ints& order :
         {normal::Ints(), {1, 0}, {0, 3, 1, 2}, {3, 0, 1, 2}}) {
      if (equals != by_data_.end() || !weights.has_value() ||
          (!order.empty() && order.size() != weights->shape.size()) ||
          !IsTelling(*weights)) {
        continue;
      }
      const ValueId found = index_.Find(
          order.empty() ? *weights : normal::Transposed(*weights, order),
          /*needs_same_shape=*/true);
      if (found.valid()) equals = by_data_.find(contents_.DataOf(found));
      claim.strength = order.empty() ? Claim::kRounded : Claim::kTransposed;
      claim.layout.order = normal::Inverse(order);
    }
    if (equals == by_data_.end()) return std::nullopt;
    const ValueId namesake = by_name_.GetOrDefault(
        contents_.module().names().Find(model.module().name(value)));
    claim.ours = value;
    claim.is_namesake =
        namesake.valid() && contents_.DataOf(namesake) == equals->first;
    claim.theirs = claim.is_namesake ? namesake : equals->second;
    return claim;
  }

 private:
  std::vector<std::pair<ValueId, RealValues>> Distinct() {
    std::vector<std::pair<ValueId, RealValues>> all;
    const Module& module = contents_.module();
    for (const ValueId value : module.initializers(module.main_graph())) {
      const auto [entry, is_new] =
          by_data_.try_emplace(contents_.DataOf(value), value);
      if (!is_new) {
        entry->second = ValueId();
      } else if (std::optional<RealValues> weights =
                     WeightsOf(contents_, value)) {
        all.emplace_back(value, *std::move(weights));
      }
    }
    return all;
  }

  Contents& contents_;
  const IdVector<NameId, ValueId> by_name_ = ValuesByName(contents_.module());
  absl::flat_hash_map<uint64_t, ValueId> by_data_;  // Invalid for several.
  const WeightIndex index_;
};

}  // namespace

Match MatchCheckpoint(Contents& model, Contents& checkpoint) {
  const Module& module = model.module();
  Tensors tensors(checkpoint);
  std::vector<Claim> claims;
  // Each signature of a TFLite model has a graph, with its own weights.
  const auto place_of = [&](const Claim& claim) {
    return std::pair(
        module.rules().links_by_name ? GraphId() : module.graph(claim.ours),
        claim.theirs);
  };
  // The different data that claims a tensor with one strength.
  absl::flat_hash_map<std::pair<std::pair<GraphId, ValueId>, int>,
                      absl::flat_hash_set<uint64_t>>
      rivals;
  for (const ValueId value : module.value_ids()) {
    if (module.is_erased(value) || !internal::IsConstant(module, value)) {
      continue;
    }
    if (const std::optional<Claim> claim = tensors.ClaimOf(model, value)) {
      claims.push_back(*claim);
      rivals[{place_of(*claim), claim->strength}].insert(model.DataOf(value));
    }
  }
  absl::c_stable_sort(claims, [](const Claim& a, const Claim& b) {
    return std::pair(!a.is_namesake, a.strength) <
           std::pair(!b.is_namesake, b.strength);
  });

  Match match = Match::Whole(Likelihood::kCheckpoint,
                             Pairing(module, checkpoint.module()));
  absl::flat_hash_set<std::pair<GraphId, ValueId>> given;
  IdVector<ValueId, ValueId> bases;  // Of integers.
  for (const Claim& claim : claims) {
    if (!claim.theirs.valid() ||
        (!claim.is_namesake &&
         rivals[{place_of(claim), claim.strength}].size() > 1)) {
      match.ambiguous.push_back(claim.ours);
      continue;
    }
    match.layouts[claim.ours] = claim.layout;
    if (!claim.is_namesake && claim.strength != Claim::kExact &&
        module.rules().links_by_name &&
        model.quantization().ScalesOf(claim.ours).has_value()) {
      match.derived.push_back({Holder(claim.ours), Holder(claim.theirs),
                               std::string(internal::suffixes::kIntegers)});
      bases.Grow(claim.ours) = claim.theirs;
    } else if (given.insert(place_of(claim)).second &&
               !match.all.values.Add(claim.ours, claim.theirs)) {
      match.derived.push_back({Holder(claim.ours), Holder(claim.theirs), ""});
    }
  }
  for (const dialects::Scaling& each : dialects::ScalingsByValues(module)) {
    const ValueId base = bases.GetOrDefault(each.integers);
    for (const auto& [value, suffix] :
         {std::pair(each.scale, internal::suffixes::kScale),
          std::pair(each.zero_point, internal::suffixes::kZeroPoint)}) {
      if (base.valid() && value.valid()) {
        match.derived.push_back(
            {Holder(value), Holder(base), std::string(suffix)});
      }
    }
  }
  return match;
}

}  // namespace namekeep::matching
