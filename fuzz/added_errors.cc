#include "namekeep/fuzz/added_errors.h"

#include <string>

#include "absl/status/status.h"
#include "namekeep/fuzz/fuzz_target.h"

namespace namekeep::fuzz {

void ErrorWatch::RequireNoneAddedIn(const Module& read_back) const {
  const absl::Status saving =
      internal::MayHaveAddedErrors(module_,
                                   module_.structure_revision() == structure_)
          ? internal::CheckNoErrorIsAdded(module_, [&] { return before_; })
          : absl::OkStatus();
  Require(saving.ok() || !before_.codes.empty(), "a sound model is saved",
          saving.message());
  if (!saving.ok()) return;
  const internal::KnownErrors after = internal::KnownErrors::Of(read_back);
  for (const std::string& code : after.codes) {
    Require(before_.codes.count(code) > 0, "no error is added", code);
  }
}

}  // namespace namekeep::fuzz
