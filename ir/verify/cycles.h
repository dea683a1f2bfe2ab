#ifndef NAMEKEEP_IR_VERIFY_CYCLES_H_
#define NAMEKEEP_IR_VERIFY_CYCLES_H_

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// A read that closes a cycle, or the invalid id if there is none. A node
// depends on all that its regions read. Linear in the size of the module.
UseId FindCycle(const Module& module);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_VERIFY_CYCLES_H_
