#include "namekeep/matching/plain/weight_index.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/passes/analysis/constants.h"

namespace namekeep::matching {
namespace {

// Of those whose first element fits, and of those whose last does too.
constexpr size_t kMaxCandidates = size_t{1} << 14;
constexpr size_t kMaxLookAlikes = 256;
constexpr size_t kMaxSamples = size_t{1} << 14;
// Converters to float16 keep numbers between these.
constexpr double kLeastHalf = 1e-7;
constexpr double kGreatestHalf = 65504;

double Held(double number) {
  return std::clamp(number, -kGreatestHalf, kGreatestHalf);
}

double ToleranceOf(Weights::Real real, double precision) {
  return real.step + precision * std::abs(real.value) +
         (precision >= PrecisionOf(ElementType::kFloat16) ? kLeastHalf : 0);
}

// The sum of the differences, unless one is more than rounding explains.
std::optional<double> Distance(const Weights& weights, const Numbers& other,
                               bool is_transposed) {
  const std::vector<int64_t>& shape = weights.shape;
  if (is_transposed ? shape.size() != 2 ||
                          other.shape() != std::vector{shape[1], shape[0]}
                    : other.shape() != shape) {
    return std::nullopt;
  }
  const double precision =
      std::max(weights.precision, PrecisionOf(other.element()));
  const bool is_half = precision == PrecisionOf(ElementType::kFloat16);
  const auto held = [&](double number) {
    return is_half ? Held(number) : number;
  };
  const size_t columns = is_transposed ? static_cast<size_t>(shape[1]) : 1;
  // A stride that shared a factor with the size would keep to a few columns.
  size_t stride = other.size() / kMaxSamples + 1;
  while (std::gcd(stride, other.size()) > 1) ++stride;
  double sum = 0;
  for (size_t i = 0; i < other.size(); i += stride) {
    const Weights::Real ours = weights.at(i);
    const double theirs =
        held(other[is_transposed
                       ? i % columns * (other.size() / columns) + i / columns
                       : i]);
    if (theirs == held(ours.value)) continue;
    const double difference = std::abs(theirs - held(ours.value));
    if (!(difference <= ToleranceOf(ours, precision))) return std::nullopt;
    sum += difference;
  }
  return sum;
}

}  // namespace

WeightIndex::WeightIndex(Contents& contents) {
  const Module& module = contents.module();
  for (const ValueId value : module.value_ids()) {
    if (module.is_erased(value) || !internal::IsConstant(module, value)) {
      continue;
    }
    std::vector<ValueId>& equals = by_data_[contents.DataOf(value)];
    equals.push_back(value);
    if (equals.size() > 1 || !contents.TypeOf(value).valid() ||
        PrecisionOf(module.type_info(contents.TypeOf(value)).element) == 0) {
      continue;
    }
    Numbers numbers(module, contents.TensorOf(value));
    if (numbers.size() == 0 || std::isnan(numbers[0])) continue;
    std::vector<Candidate>& alike = by_size_[numbers.size()];
    alike.push_back({Held(numbers[0]), Held(numbers[numbers.size() - 1]), value,
                     std::make_unique<Numbers>(std::move(numbers))});
  }
  for (auto& [size, candidates] : by_size_) {
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const Candidate& a, const Candidate& b) {
                       return a.first < b.first;
                     });
  }
}

absl::Span<const ValueId> WeightIndex::WithData(uint64_t data) const {
  const auto found = by_data_.find(data);
  return found != by_data_.end() ? absl::MakeConstSpan(found->second)
                                 : absl::Span<const ValueId>();
}

std::optional<WeightIndex::Found> WeightIndex::Find(
    const Weights& weights) const {
  const auto alike = by_size_.find(weights.size);
  if (alike == by_size_.end()) return std::nullopt;
  // A number, and how far from it another may lie.
  const auto around = [&](size_t index) {
    const Weights::Real real = weights.at(index);
    return Weights::Real{
        Held(real.value),
        std::min(ToleranceOf(real, PrecisionOf(ElementType::kBfloat16)),
                 kGreatestHalf)};
  };
  const Weights::Real first = around(0);
  const Weights::Real last = around(weights.size - 1);
  auto candidate = std::partition_point(
      alike->second.begin(), alike->second.end(), [&](const Candidate& each) {
        return each.first < first.value - first.step;
      });
  std::optional<Found> best;
  std::array<double, 2> least = {HUGE_VAL, HUGE_VAL};
  for (size_t tried = 0, compared = 0;
       candidate != alike->second.end() &&
       candidate->first <= first.value + first.step;
       ++candidate) {
    if (++tried > kMaxCandidates) return std::nullopt;
    if (std::abs(candidate->last - last.value) > last.step) continue;
    if (++compared > kMaxLookAlikes) return std::nullopt;
    std::optional<double> distance =
        Distance(weights, *candidate->numbers, /*is_transposed=*/false);
    const bool is_transposed = !distance.has_value();
    if (is_transposed) {
      distance = Distance(weights, *candidate->numbers, is_transposed);
    }
    if (!distance.has_value()) continue;
    if (*distance < least[0]) best = {candidate->constant, is_transposed};
    least = {std::min(least[0], *distance),
             std::min(least[1], std::max(least[0], *distance))};
  }
  return 2 * least[0] < least[1] ? best : std::nullopt;
}

}  // namespace namekeep::matching
