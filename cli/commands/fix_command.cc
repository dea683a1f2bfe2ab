#include <string>

#include "absl/status/statusor.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/commands/pass_command.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/pass.h"

namespace namekeep::cli {
namespace {

class FixCommand : public PassCommand {
 public:
  CommandHelp Help() const override {
    return {"fix", "Repair duplicate, shadowing and missing names",
            "A name with no conflict never changes, and the model's inputs and "
            "outputs win\n"
            "every conflict with another value. What no renaming can repair is "
            "a warning.\nIt refuses to guess which of two definitions a read "
            "means.\n\n"
            "Example:\n  namekeep fix model.onnx -o fixed.onnx"};
  }

 private:
  void DeclareOptions(Arguments& arguments) override {
    arguments.Flag("--keep-unnamed", options_.keep_unnamed,
                   "Name only what the format requires to have a name");
    arguments.Choice("--unique", unique_, {"scope", "model"},
                     "Make names unique in each scope (the default), or across "
                     "the whole model");
    arguments.Flag("--bind-in-order", options_.bind_in_order,
                   "Where a name is defined twice, make each read use the "
                   "latest definition before it");
    arguments.Flag("--last-constant-wins", options_.last_constant_wins,
                   "Where constants of one name differ, make every read use "
                   "the last, as onnxruntime does");
  }

  absl::StatusOr<PassResult> RunPass(Module& module) override {
    if (unique_ == "model") options_.unique = Uniqueness::kModel;
    options_.max_diagnostics_per_code = max_diagnostics_per_code();
    return NameFixPass(options_).Run(module);
  }

  NameFixOptions options_;
  std::string unique_;
};

}  // namespace

std::unique_ptr<Command> MakeFixCommand() {
  return std::make_unique<FixCommand>();
}

}  // namespace namekeep::cli
