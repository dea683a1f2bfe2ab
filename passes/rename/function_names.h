#ifndef NAMEKEEP_PASSES_RENAME_FUNCTION_NAMES_H_
#define NAMEKEEP_PASSES_RENAME_FUNCTION_NAMES_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep::internal {

// New names for a module's functions. The overloads of one share its name.
struct FunctionNames {
  // `new_name_of` gives a function's new name, which may have its domain before
  // it. Fails where a call would then find another function or operator.
  static absl::StatusOr<FunctionNames> Plan(
      Module& module,
      absl::FunctionRef<absl::StatusOr<std::string>(GraphId)> new_name_of);

  Respelling respelling;
  NameMap renames;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_FUNCTION_NAMES_H_
