// Which tensors of two models stand for each other, how, and on what evidence.

#ifndef NAMEKEEP_MATCHING_VALUE_PAIRS_H_
#define NAMEKEEP_MATCHING_VALUE_PAIRS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep {

enum class Evidence : uint8_t {
  kStructure,  // The models are wired alike throughout.
  kData,       // Constants that are equal, but for rounding.
  kOperands,   // The same operation on paired values.
  kWeights,    // The results of the one layer in each that has those weights.
  kReaders,    // Alike nodes read them, and give paired results.
  kInterface,  // Inputs or outputs, by their types, names or places.
  kGuess,      // Only their neighbours, places or names suggest it.
};

// Such as "weights".
std::string_view EvidenceName(Evidence evidence);

// To get the second tensor, give the first this `shape`, put its axes in this
// `order`, and give it the second's shape. Both are empty where the elements
// are in the same order. A size that is not known is -1.
struct TensorLayout {
  std::vector<int64_t> shape;
  std::vector<int64_t> order;
};

struct TensorRelation {
  TensorLayout layout;
  // The first's numbers are about `scale` times the second's, plus `offset`.
  // Both are NaN where that differs by channel or from run to run.
  double scale = 1;
  double offset = 0;
  Evidence evidence = Evidence::kGuess;
};

struct ValuePair : TensorRelation {
  ValueId first;
  ValueId second;
};

// For the values of the main graphs, where `second` was made from `first`.
// Inputs and outputs that have one name are always a pair, since callers go by
// that. No value is in two pairs.
std::vector<ValuePair> PairValues(const Module& first, const Module& second);

}  // namespace namekeep

#endif  // NAMEKEEP_MATCHING_VALUE_PAIRS_H_
