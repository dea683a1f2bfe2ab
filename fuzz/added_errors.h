#ifndef NAMEKEEP_FUZZ_ADDED_ERRORS_H_
#define NAMEKEEP_FUZZ_ADDED_ERRORS_H_

#include <cstdint>

#include "namekeep/ir/module.h"
#include "namekeep/passes/check/added_errors.h"

namespace namekeep::fuzz {

// Requires that an edit adds no error to a sound model. In a faulty one, an
// error may turn into another, and then the rule of saving must see that.
class ErrorWatch {
 public:
  // Before the edit.
  explicit ErrorWatch(const Module& module)
      : module_(module),
        before_(internal::KnownErrors::Of(module)),
        structure_(module.structure_revision()) {}

  void RequireNoneAddedIn(const Module& read_back) const;

 private:
  const Module& module_;
  internal::KnownErrors before_;
  uint64_t structure_;
};

}  // namespace namekeep::fuzz

#endif  // NAMEKEEP_FUZZ_ADDED_ERRORS_H_
