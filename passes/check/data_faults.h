#ifndef NAMEKEEP_PASSES_CHECK_DATA_FAULTS_H_
#define NAMEKEEP_PASSES_CHECK_DATA_FAULTS_H_

#include <vector>

#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// An error for each external file that cannot be read, and each tensor that its
// file is too short for. None for a model that came from no folder.
std::vector<Diagnostic> FindDataFaults(const Module& module);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_CHECK_DATA_FAULTS_H_
