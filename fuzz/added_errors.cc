#include "namekeep/fuzz/added_errors.h"

#include <cstddef>

#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/passes/name_check.h"

namespace namekeep::fuzz {

ErrorCodes ErrorCodesOf(const Module& module) {
  const NameCheck check(module);
  ErrorCodes codes;
  for (size_t i = 0; i < check.error_count(); ++i) codes.emplace(check.code(i));
  return codes;
}

void RequireNoAddedError(const ErrorCodes& before, const Module& after) {
  for (const std::string& code : ErrorCodesOf(after)) {
    Require(before.count(code) > 0, "no error is added", code);
  }
}

}  // namespace namekeep::fuzz
