#include "namekeep/cli/arguments/name_arguments.h"

#include <algorithm>
#include <cstddef>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {

void KindArgument::Declare(Arguments& arguments, const std::string& help) {
  std::vector<std::string> choices;
  choices.reserve(internal::kHolderKinds.size());
  for (const HolderKind kind : internal::kHolderKinds) {
    choices.emplace_back(HolderKindName(kind));
  }
  arguments.Choices("--kind", names_, choices, help);
}

std::vector<HolderKind> KindArgument::Get() const {
  std::vector<HolderKind> kinds;
  kinds.reserve(names_.size());
  for (const std::string& name : names_) {
    kinds.push_back(*internal::HolderKindNamed(name));
  }
  return kinds;
}

void ProfileArguments::Declare(Arguments& arguments) {
  arguments.Choice("--profile", profile_, BuiltinProfileNames(),
                   "The target that is to accept the names");
  arguments.Text("--max-length", max_length_, "N",
                 "The most bytes that a name may take");
}

absl::StatusOr<std::optional<NameProfile>> ProfileArguments::Get() const {
  if (profile_.empty() && !max_length_.has_value()) return std::nullopt;
  NameProfile profile;
  if (!profile_.empty()) {
    NK_ASSIGN_OR_RETURN(profile, BuiltinProfile(profile_));
  }
  if (max_length_.has_value()) {
    size_t bytes = 0;
    if (!absl::SimpleAtoi(*max_length_, &bytes) || bytes == 0) {
      return absl::InvalidArgumentError(
          "--max-length takes a number of bytes from 1, not " +
          Quote(*max_length_));
    }
    profile.max_bytes = std::min(profile.max_bytes, bytes);
  }
  return profile;
}

void DeclareKeepInterface(Arguments& arguments, bool& target) {
  arguments.Flag("--keep-interface", target,
                 "Leave the model's inputs and outputs, and their dimensions, "
                 "as they are");
}

}  // namespace namekeep::cli
