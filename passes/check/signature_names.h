// How the names of signatures relate to each other and to values.

#ifndef NAMEKEEP_PASSES_CHECK_SIGNATURE_NAMES_H_
#define NAMEKEEP_PASSES_CHECK_SIGNATURE_NAMES_H_

#include <utility>
#include <vector>

#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/passes/check/fault.h"

namespace namekeep::internal {

// Two names of signatures must differ if this is equal.
using SignatureScope = std::pair<SignatureId, SignatureRole>;
SignatureScope ScopeOf(const Module& module, SignatureId id);

// Finds the keys and names that are missing or repeated.
void FindSignatureFaults(const Module& module, Findings& findings);

// The inputs, or the outputs, of any signature that stand for `value`.
std::vector<Holder> SignatureEndsOf(const Module& module, ValueId value,
                                    SignatureRole role);

// What the signatures call a value.
struct Exposure {
  SignatureId first;  // Invalid if none has a name for it.
  SignatureId rival;  // A later one with another name, if any.
};

// Tied values have the same.
IdVector<ValueId, Exposure> FindExposures(const Module& module);

Diagnostic DescribeRivalry(const Module& module, Exposure exposure,
                           Locator& locator);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_CHECK_SIGNATURE_NAMES_H_
