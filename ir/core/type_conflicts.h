#ifndef NAMEKEEP_IR_CORE_TYPE_CONFLICTS_H_
#define NAMEKEEP_IR_CORE_TYPE_CONFLICTS_H_

#include "namekeep/ir/module.h"

namespace namekeep::internal {

// Whether no value can have both types.
bool Contradict(const Module& module, TypeId first, TypeId second);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_CORE_TYPE_CONFLICTS_H_
