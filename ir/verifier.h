#ifndef NAMEKEEP_IR_VERIFIER_H_
#define NAMEKEEP_IR_VERIFIER_H_

#include "absl/status/status.h"
#include "namekeep/ir/module.h"

namespace namekeep {

// Checks the structure of a module, and names the place of the first flaw:
// every use is of a live value that its graph can see, use lists agree with
// the uses, tied values share a name, and the limits on nesting and on the
// length of names hold.
//
// What a real file can hold passes: duplicate and missing names, undefined
// values, nodes out of order or in a cycle. NameCheck reports those.
absl::Status Verify(const Module& module);

}  // namespace namekeep

#endif  // NAMEKEEP_IR_VERIFIER_H_
