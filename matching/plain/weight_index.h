#ifndef NAMEKEEP_MATCHING_PLAIN_WEIGHT_INDEX_H_
#define NAMEKEEP_MATCHING_PLAIN_WEIGHT_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/matching/matcher/contents.h"
#include "namekeep/matching/plain/weights.h"

namespace namekeep::matching {

// Finds the constant of reals from which some weights were rounded, or which
// was rounded from them.
class WeightIndex {
 public:
  struct Found {
    ValueId constant;  // The first, of several with the same data.
    bool is_transposed = false;
  };

  explicit WeightIndex(Contents& contents);

  // All constants with just that data, as Contents::DataOf gives it.
  absl::Span<const ValueId> WithData(uint64_t data) const;
  // Absent unless one fits clearly best.
  std::optional<Found> Find(const Weights& weights) const;

 private:
  struct Candidate {
    // The two elements that a transposition leaves in their places.
    double first;
    double last;
    ValueId constant;
    std::unique_ptr<Numbers> numbers;
  };

  absl::flat_hash_map<uint64_t, std::vector<ValueId>> by_data_;
  absl::flat_hash_map<size_t, std::vector<Candidate>> by_size_;
};

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_PLAIN_WEIGHT_INDEX_H_
