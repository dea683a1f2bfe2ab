#ifndef NAMEKEEP_PASSES_CHECK_DEFINITION_FAULTS_H_
#define NAMEKEEP_PASSES_CHECK_DEFINITION_FAULTS_H_

#include "namekeep/ir/module.h"
#include "namekeep/passes/check/fault.h"

namespace namekeep::internal {

// Finds the names that are missing, or are given to two things that can meet.
void FindDefinitionFaults(const Module& module, Findings& findings);

// The same, but it passes over the names of nodes.
void FindDefinitionFaultsOfValues(const Module& module, Findings& findings);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_CHECK_DEFINITION_FAULTS_H_
