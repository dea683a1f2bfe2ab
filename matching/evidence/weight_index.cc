#include "namekeep/matching/evidence/weight_index.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/algorithm/container.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/passes/normal/facts.h"

namespace namekeep::matching {

std::optional<RealValues> WeightsOf(Contents& contents, ValueId value) {
  std::optional<RealValues> reals = contents.quantization().RealsOf(value);
  if (!reals.has_value()) return std::nullopt;
  const ElementType element =
      contents.module().type_info(contents.TypeOf(value)).element;
  // Scales have been rounded too.
  return normal::Rounded(*std::move(reals), normal::PrecisionOf(element) > 0
                                                ? element
                                                : ElementType::kFloat32);
}

bool IsTelling(const RealValues& weights) {
  constexpr double kLeastSteps = 4;
  constexpr size_t kMaxSamples = 4096;
  const double first = weights.at(0).value;
  for (size_t i = 0; i < weights.size; i += weights.size / kMaxSamples + 1) {
    const RealValues::Real real = weights.at(i);
    if (std::abs(real.value - first) > kLeastSteps * real.step) return true;
  }
  return false;
}

WeightIndex::WeightIndex(std::vector<std::pair<ValueId, RealValues>> all)
    : all_(std::move(all)) {
  for (size_t place = 0; place < all_.size(); ++place) {
    const RealValues& weights = all_[place].second;
    const RealValues::Real first = weights.at(0);
    if (!std::isfinite(first.value + first.step)) continue;
    OfOneSize& alike = by_size_[weights.size];
    alike.candidates.push_back({first, weights.at(weights.size - 1), place});
    alike.widest_step = std::max(alike.widest_step, first.step);
  }
  for (auto& [size, alike] : by_size_) {
    absl::c_stable_sort(alike.candidates,
                        [](const Candidate& a, const Candidate& b) {
                          return a.first.value < b.first.value;
                        });
  }
}

ValueId WeightIndex::Find(const RealValues& weights,
                          bool needs_same_shape) const {
  // Of those whose first element fits, and of those whose last does too.
  constexpr size_t kMaxCandidates = size_t{1} << 14;
  constexpr size_t kMaxLookAlikes = 256;
  const auto alike = by_size_.find(weights.size);
  if (alike == by_size_.end()) return {};
  const std::vector<Candidate>& candidates = alike->second.candidates;
  const RealValues::Real first = weights.at(0);
  const RealValues::Real last = weights.at(weights.size - 1);
  const double reach = first.step + alike->second.widest_step;
  auto each =
      absl::c_partition_point(candidates, [&](const Candidate& candidate) {
        return candidate.first.value < first.value - reach;
      });
  ValueId best;
  std::array<double, 2> least = {HUGE_VAL, HUGE_VAL};
  for (size_t tried = 0, compared = 0;
       each != candidates.end() && each->first.value <= first.value + reach;
       ++each) {
    if (++tried > kMaxCandidates) return {};
    const auto& [value, other] = all_[each->place];
    if (std::abs(each->last.value - last.value) > each->last.step + last.step ||
        (needs_same_shape && other.shape != weights.shape)) {
      continue;
    }
    if (++compared > kMaxLookAlikes) return {};
    const double distance = normal::Distance(weights, other).value_or(HUGE_VAL);
    if (distance < least[0]) best = value;
    least = {std::min(least[0], distance),
             std::min(least[1], std::max(least[0], distance))};
  }
  return 2 * least[0] < least[1] ? best : ValueId();
}

}  // namespace namekeep::matching
