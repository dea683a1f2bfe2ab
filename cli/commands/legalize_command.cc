#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/cli/arguments/name_arguments.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/commands/pass_command.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/legalize.h"
#include "namekeep/passes/name_profile.h"
#include "namekeep/passes/pass.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

class LegalizeCommand : public PassCommand {
 public:
  CommandHelp Help() const override {
    return {
        "legalize", "Make names acceptable to a target",
        "Legal names keep their spelling, and different names stay different.\n"
        "`namekeep check --profile P` lists the illegal ones, and changes "
        "nothing.\n\n"
        "Example:\n  namekeep legalize model.onnx --profile c -o out.onnx "
        "--map-out names.json"};
  }

 private:
  void DeclareOptions(Arguments& arguments) override {
    profile_.Declare(arguments);
    kinds_.Declare(
        arguments,
        "What to legalize; repeatable. The default is all but signatures");
    DeclareKeepInterface(arguments, options_.keep_interface);
  }

  absl::Status CheckOptions() override {
    NK_ASSIGN_OR_RETURN(std::optional<NameProfile> profile, profile_.Get());
    if (!profile.has_value()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "say what is legal, with --profile ",
          absl::StrJoin(BuiltinProfileNames(), "|"), " or --max-length N"));
    }
    options_.profile = *std::move(profile);
    return absl::OkStatus();
  }

  absl::StatusOr<PassResult> RunPass(Module& module) override {
    options_.kinds = kinds_.Get();
    options_.max_diagnostics_per_code = max_diagnostics_per_code();
    return LegalizePass(options_).Run(module);
  }

  ProfileArguments profile_;
  KindArgument kinds_;
  LegalizeOptions options_;
};

}  // namespace

std::unique_ptr<Command> MakeLegalizeCommand() {
  return std::make_unique<LegalizeCommand>();
}

}  // namespace namekeep::cli
