#ifndef NAMEKEEP_TESTS_SUPPORT_FIX_PROMISES_H_
#define NAMEKEEP_TESTS_SUPPORT_FIX_PROMISES_H_

#include "namekeep/passes/name_fix.h"
#include "namekeep/tests/support/plain_model.h"

namespace namekeep {

// Fixes the graph from bytes to bytes, and judges all six promises by the plain
// model of binding. Returns how many Identity nodes were inserted.
int ExpectFixToKeepItsPromises(const PlainGraph& graph,
                               const NameFixOptions& options);

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_FIX_PROMISES_H_
