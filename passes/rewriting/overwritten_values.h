#ifndef NAMEKEEP_PASSES_REWRITING_OVERWRITTEN_VALUES_H_
#define NAMEKEEP_PASSES_REWRITING_OVERWRITTEN_VALUES_H_

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// The values whose data may change after they are computed, so that it matters
// when they are read. They are tied results, what those are tied to, and all
// that may share storage with one through operators such as Caffe2's Alias.
IdVector<ValueId, bool> OverwrittenValues(const Module& module);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_REWRITING_OVERWRITTEN_VALUES_H_
