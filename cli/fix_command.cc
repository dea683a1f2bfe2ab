#include "namekeep/cli/fix_command.h"

#include <cstdint>
#include <string>

#include "namekeep/cli/console.h"
#include "namekeep/cli/model_arguments.h"
#include "namekeep/cli/rename_report.h"
#include "namekeep/ir/status_macros.h"
#include "namekeep/passes/name_fix.h"

namespace namekeep::cli {
namespace {

class FixCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {"fix", "Repair duplicate, shadowing and missing names",
            "A name with no conflict never changes, and the model's inputs and "
            "outputs win\n"
            "every conflict with another value. What no renaming can repair is "
            "a warning.\n\n"
            "Example:\n  namekeep fix model.onnx -o fixed.onnx"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Path("MODEL", path_, "The model to repair");
    output_.Declare(arguments);
    arguments.Flag("--keep-unnamed", options_.keep_unnamed,
                   "Name only what the format requires to have a name");
    arguments.Choice("--unique", unique_, {"scope", "model"},
                     "Make names unique in each scope (the default), or across "
                     "the whole model");
    arguments.Flag("--last-constant-wins", options_.last_constant_wins,
                   "Where constants of one name differ, make every read use "
                   "the last, as onnxruntime does");
    arguments.Flag("--all", all_,
                   "List every rename and warning, not just the first few");
    arguments.Flag("--json", json_, "Print the renames and warnings as JSON");
    input_.Declare(arguments);
  }

  absl::StatusOr<ExitStatus> Run() override {
    NK_RETURN_IF_ERROR(output_.Prepare(path_));
    NK_ASSIGN_OR_RETURN(Module module, input_.Read(path_));

    ShowProgress(path_, "repairing");
    if (unique_ == "model") options_.unique = Uniqueness::kModel;
    if (all_) options_.max_diagnostics_per_code = SIZE_MAX;
    NK_ASSIGN_OR_RETURN(const PassResult result,
                        NameFixPass(options_).Run(module));

    ShowProgress(path_, "writing");
    NK_ASSIGN_OR_RETURN(const ModelOutput::Outcome outcome,
                        output_.Write(module, result.changed));
    const RenameReport report = {path_, module, result, outcome,
                                 output_.dry_run()};
    json_ ? PrintJsonReport(report) : PrintReport(report, all_);
    return kDone;
  }

 private:
  std::string path_;
  ModelInput input_;
  ModelOutput output_;
  NameFixOptions options_;
  std::string unique_;
  bool all_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeFixCommand() {
  return std::make_unique<FixCommand>();
}

}  // namespace namekeep::cli
