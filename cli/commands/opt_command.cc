#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/commands/pass_command.h"
#include "namekeep/cli/pipeline/pass_registry.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/pipeline.h"

namespace namekeep::cli {
namespace {

class OptCommand : public PassCommand {
 public:
  CommandHelp Help() const override {
    return {"opt", "Run a pipeline of passes",
            "Without -o or --in-place it prints the result as IR text.\n\n"
            "Example:\n  namekeep opt model.onnx --passes "
            "'name-fix{keep-unnamed},legalize{profile=c}'"};
  }

 private:
  void DeclareOptions(Arguments& arguments) override {
    arguments.Text("--passes", passes_, "A,B{KEY=VALUE}",
                   "The passes to run, in order, with their options");
    arguments.Answer("--list-passes", DescribePasses(),
                     "List the passes and their options");
    arguments.Flag("--print-after-each", print_after_each_,
                   "Print IR text to standard error after each pass");
    arguments.Flag("--time-passes", time_passes_,
                   "Print how long each pass took");
  }

  bool Converts() const override { return true; }

  absl::Status CheckOptions() override {
    PipelineOptions options;
    options.after_pass = [this](const Pass& pass, const Module& module,
                                double seconds) {
      if (print_after_each_) {
        PrintAside(
            absl::StrCat("# after ", pass.name(), "\n", PrintIr(module)));
      }
      if (time_passes_) {
        PrintAside(
            absl::StrFormat("%10.3f ms  %s\n", seconds * 1000, pass.name()));
      }
    };
    pipeline_ = Pipeline(options);
    return passes_.has_value()
               ? AddPasses(*passes_, max_diagnostics_per_code(), pipeline_)
               : absl::OkStatus();
  }

  absl::StatusOr<PassResult> RunPass(Module& module) override {
    return pipeline_.Run(module);
  }

  std::optional<std::string> passes_;
  bool print_after_each_ = false;
  bool time_passes_ = false;
  Pipeline pipeline_;
};

}  // namespace

std::unique_ptr<Command> MakeOptCommand() {
  return std::make_unique<OptCommand>();
}

}  // namespace namekeep::cli
