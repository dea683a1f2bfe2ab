#ifndef NAMEKEEP_CLI_ARGUMENTS_MODEL_INPUT_H_
#define NAMEKEEP_CLI_ARGUMENTS_MODEL_INPUT_H_

#include <string>

#include "absl/status/statusor.h"
#include "namekeep/cli/command.h"
#include "namekeep/converters/read_model.h"
#include "namekeep/ir/module.h"

namespace namekeep::cli {

// --format. The path "-" is standard input.
class ModelInput {
 public:
  void Declare(Arguments& arguments);
  absl::StatusOr<Module> Read(const std::string& path,
                              internal::ReadRequest request = {}) const;
  // Shows no progress, so any thread may call it.
  absl::StatusOr<Module> ReadSilently(const std::string& path,
                                      internal::ReadRequest request = {}) const;

 private:
  std::string format_;
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_ARGUMENTS_MODEL_INPUT_H_
