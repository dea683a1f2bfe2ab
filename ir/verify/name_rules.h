#ifndef NAMEKEEP_IR_VERIFY_NAME_RULES_H_
#define NAMEKEEP_IR_VERIFY_NAME_RULES_H_

#include "absl/status/status.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

// The part of Verify that a renaming can break: tied values share a name, and
// no name is too long.
absl::Status VerifyNames(const Module& module);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_VERIFY_NAME_RULES_H_
