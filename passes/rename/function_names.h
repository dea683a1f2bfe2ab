#ifndef NAMEKEEP_PASSES_RENAME_FUNCTION_NAMES_H_
#define NAMEKEEP_PASSES_RENAME_FUNCTION_NAMES_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep::internal {

// Without its domain.
std::string_view FunctionName(const Module& module, GraphId function);

// New names for a module's functions. The overloads of one share its name.
struct FunctionNames {
  // `new_name_of` gives a function's new name, which may have its domain before
  // it. Fails where a call would then find another function or operator.
  static absl::StatusOr<FunctionNames> Plan(
      const Module& module,
      absl::FunctionRef<absl::StatusOr<std::string>(GraphId)> new_name_of);

  Respelling respelling;
  std::vector<FunctionRename> renames;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_FUNCTION_NAMES_H_
