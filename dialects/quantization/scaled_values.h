#ifndef NAMEKEEP_DIALECTS_QUANTIZATION_SCALED_VALUES_H_
#define NAMEKEEP_DIALECTS_QUANTIZATION_SCALED_VALUES_H_

#include "absl/container/flat_hash_map.h"
#include "namekeep/dialects/core/scaling.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::dialects {

struct ScaledValue {
  Scaling scaling;
  NodeId node;  // Whose row says so.
};

// The values whose scales nodes give. What a value's producer says goes before
// its readers, and the first of those before the others.
absl::flat_hash_map<ValueId, ScaledValue> FindScaledValues(
    const Module& module);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_QUANTIZATION_SCALED_VALUES_H_
