// The arguments that say which names a command is about, and what they may be.

#ifndef NAMEKEEP_CLI_ARGUMENTS_NAME_ARGUMENTS_H_
#define NAMEKEEP_CLI_ARGUMENTS_NAME_ARGUMENTS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/cli/command.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/passes/name_profile.h"

namespace namekeep::cli {

// --kind.
class KindArgument {
 public:
  void Declare(Arguments& arguments, const std::string& help);
  std::vector<HolderKind> Get() const;

 private:
  std::vector<std::string> names_;
};

// --profile and --max-length.
class ProfileArguments {
 public:
  void Declare(Arguments& arguments);

  // Absent if neither was given.
  absl::StatusOr<std::optional<NameProfile>> Get() const;

 private:
  std::string profile_;
  std::optional<std::string> max_length_;
};

void DeclareKeepInterface(Arguments& arguments, bool& target);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_ARGUMENTS_NAME_ARGUMENTS_H_
