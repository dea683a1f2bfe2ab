#ifndef NAMEKEEP_PASSES_CHECK_USE_FAULTS_H_
#define NAMEKEEP_PASSES_CHECK_USE_FAULTS_H_

#include "namekeep/ir/module.h"
#include "namekeep/passes/check/fault.h"

namespace namekeep::internal {

// Finds the mentions of names that lead to no value, or to one out of reach.
void FindUseFaults(const Module& module, Findings& findings);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_CHECK_USE_FAULTS_H_
