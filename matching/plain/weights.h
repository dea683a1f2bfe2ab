// Constants as numbers, however they were rounded for storage.

#ifndef NAMEKEEP_MATCHING_PLAIN_WEIGHTS_H_
#define NAMEKEEP_MATCHING_PLAIN_WEIGHTS_H_

#include <optional>

#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/quantization.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/types.h"
#include "namekeep/matching/matcher/contents.h"

namespace namekeep::matching {

using dialects::Numbers;

// How far a real of that type may be from what it stands for, as a share of it.
// 0 for what is no real.
double PrecisionOf(ElementType element);

// The reals that a constant stands for.
struct Weights : RealValues {
  bool is_integer() const { return precision == 0; }

  double precision = 0;
};

// Absent unless the constant is reals, or integers whose scales can be found.
std::optional<Weights> WeightsOf(Contents& contents, ValueId constant);

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_PLAIN_WEIGHTS_H_
