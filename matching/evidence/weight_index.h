#ifndef NAMEKEEP_MATCHING_EVIDENCE_WEIGHT_INDEX_H_
#define NAMEKEEP_MATCHING_EVIDENCE_WEIGHT_INDEX_H_

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "namekeep/dialects/quantization.h"
#include "namekeep/ir/ids.h"
#include "namekeep/matching/matcher/contents.h"

namespace namekeep::matching {

// Absent unless the value is stored reals, or integers with known scales.
std::optional<RealValues> WeightsOf(Contents& contents, ValueId value);

// Weights that hardly differ, such as a normalisation's gains, fit too much.
bool IsTelling(const RealValues& weights);

// Finds the weights that equal some others, but for rounding.
class WeightIndex {
 public:
  explicit WeightIndex(std::vector<std::pair<ValueId, RealValues>> all);

  // Invalid unless one fits clearly best.
  ValueId Find(const RealValues& weights, bool needs_same_shape) const;

 private:
  struct Candidate {
    RealValues::Real first;
    RealValues::Real last;
    size_t place;
  };
  struct OfOneSize {
    std::vector<Candidate> candidates;  // By their first elements.
    double widest_step = 0;             // Of those.
  };

  std::vector<std::pair<ValueId, RealValues>> all_;
  absl::flat_hash_map<size_t, OfOneSize> by_size_;
};

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_EVIDENCE_WEIGHT_INDEX_H_
