#ifndef NAMEKEEP_PASSES_CHECK_ADDED_ERRORS_H_
#define NAMEKEEP_PASSES_CHECK_ADDED_ERRORS_H_

// The rule that an edit leaves no error for `check` that the source did not
// have, and puts no nodes out of order.

#include <functional>
#include <set>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep::internal {

// A module's errors, in terms that outlast its edits.
struct KnownErrors {
  static KnownErrors Of(const Module& module);

  std::set<std::string, std::less<>> codes;
  absl::flat_hash_set<Holder> holders;
  // Of a model with errors, the right reading may be the unsorted one.
  bool is_sound_and_in_order = false;
};

// False as a rule, and then CheckNoErrorIsAdded is not to be called.
bool MayHaveAddedErrors(const Module& edited, bool only_names_changed);

// Describes the first error of `edited` that its source lacks. `source` is only
// called if there is any error or disorder. A reversed map may bring back what
// was repaired.
absl::Status CheckNoErrorIsAdded(
    const Module& edited,
    absl::FunctionRef<absl::StatusOr<KnownErrors>()> source);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_CHECK_ADDED_ERRORS_H_
