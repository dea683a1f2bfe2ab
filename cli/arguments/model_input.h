#ifndef NAMEKEEP_CLI_ARGUMENTS_MODEL_INPUT_H_
#define NAMEKEEP_CLI_ARGUMENTS_MODEL_INPUT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/cli/command.h"
#include "namekeep/converters/read_model.h"
#include "namekeep/ir/module.h"

namespace namekeep::cli {

inline constexpr std::string_view kTheModel = "the model";
inline constexpr std::string_view kTheInitNet = "the init net";

// --format. The path "-" is standard input.
class ModelInput {
 public:
  void Declare(Arguments& arguments);
  // Tells the FileGuard of the model's files, and `what` it is.
  absl::StatusOr<Module> Read(const std::string& path,
                              std::string_view what = kTheModel,
                              internal::ReadRequest request = {}) const;
  // Shows no progress, so any thread may call it.
  absl::StatusOr<Module> ReadSilently(const std::string& path,
                                      internal::ReadRequest request = {}) const;

 private:
  std::string format_;
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_ARGUMENTS_MODEL_INPUT_H_
