#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/cli/arguments/model_input.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/commands/pass_command.h"
#include "namekeep/ir/module.h"
#include "namekeep/matching/restore.h"
#include "namekeep/passes/pass.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

class RestoreCommand : public PassCommand {
 public:
  CommandHelp Help() const override {
    return {"restore",
            "Copy names back from the model that this one was made from",
            "A name comes back only on evidence; what is ambiguous or "
            "unmatched is listed.\n\n"
            "Example:\n  namekeep restore optimised.onnx --from model.onnx -o "
            "named.onnx"};
  }

 private:
  void DeclareOptions(Arguments& arguments) override {
    arguments.Path("--from", reference_path_,
                   "The model that has the names, in any format");
  }

  absl::Status CheckOptions() override {
    if (reference_path_.empty()) {
      return absl::InvalidArgumentError(
          "say which model has the names, with --from FILE");
    }
    return absl::OkStatus();
  }

  absl::StatusOr<PassResult> RunPass(Module& module) override {
    NK_ASSIGN_OR_RETURN(const Module reference,
                        ModelInput().Read(reference_path_, "the reference"));
    return RestorePass(reference, {max_diagnostics_per_code()}).Run(module);
  }

  std::string reference_path_;
};

}  // namespace

std::unique_ptr<Command> MakeRestoreCommand() {
  return std::make_unique<RestoreCommand>();
}

}  // namespace namekeep::cli
