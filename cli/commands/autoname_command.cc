#include "absl/status/statusor.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/commands/pass_command.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/autoname.h"
#include "namekeep/passes/pass.h"

namespace namekeep::cli {
namespace {

class AutonameCommand : public PassCommand {
 public:
  CommandHelp Help() const override {
    return {"autoname",
            "Replace serial numbers with names derived from the neighbours",
            "Names such as 17, val_12 and onnx::MatMul_636 change. All others "
            "stay, and so\n"
            "do the model's inputs and outputs.\n\n"
            "Example:\n  namekeep autoname model.onnx -o readable.onnx"};
  }

 private:
  void DeclareOptions(Arguments& /*arguments*/) override {}

  absl::StatusOr<PassResult> RunPass(Module& module) override {
    AutonameOptions options;
    options.max_diagnostics_per_code = max_diagnostics_per_code();
    return AutonamePass(options).Run(module);
  }
};

}  // namespace

std::unique_ptr<Command> MakeAutonameCommand() {
  return std::make_unique<AutonameCommand>();
}

}  // namespace namekeep::cli
