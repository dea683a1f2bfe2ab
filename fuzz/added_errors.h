#ifndef NAMEKEEP_FUZZ_ADDED_ERRORS_H_
#define NAMEKEEP_FUZZ_ADDED_ERRORS_H_

#include <set>
#include <string>

#include "namekeep/ir/module.h"

namespace namekeep::fuzz {

using ErrorCodes = std::set<std::string>;

// Of the errors that `check` finds.
ErrorCodes ErrorCodesOf(const Module& module);

void RequireNoAddedError(const ErrorCodes& before, const Module& after);

}  // namespace namekeep::fuzz

#endif  // NAMEKEEP_FUZZ_ADDED_ERRORS_H_
