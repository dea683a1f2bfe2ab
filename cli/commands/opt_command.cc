#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/commands/edit_command.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

void PrintNameCounts(const Pass& pass, const NameTally& names) {
  PrintAside(absl::StrFormat("%s: %d kept, %d renamed, %d merged, %d gone\n",
                             pass.name(), names.kept, names.renamed,
                             names.merged, names.gone));
}

class OptCommand : public EditCommand {
 public:
  CommandHelp Help() const override {
    return {"opt", "Run a pipeline of passes",
            "Without -o or --in-place it prints the result as IR text.\n\n"
            "Example:\n  namekeep opt model.onnx --passes "
            "'name-fix{keep-unnamed},legalize{profile=c}'"};
  }

 private:
  Options OwnOptions() override {
    Options options = {
        TextOption("passes", "A,B{KEY=VALUE}", text_,
                   "The passes to run, in order, with their options"),
        {"list-passes", "List the passes and their options", {}, nullptr},
        FlagOption("print-after-each", print_after_each_,
                   "Print IR text to standard error after each pass"),
        FlagOption("time-passes", time_passes_,
                   "Print how long each pass took"),
        FlagOption(
            "count-names", count_names_,
            "Print how many names each pass kept, renamed, merged and erased")};
    Append(options, OptionsOf(saving_), {"trust-metadata"});
    return options;
  }

  absl::Status Prepare() override {
    std::set<std::string> keys;
    for (const PassRequest& pass : AllPasses()) {
      for (const Option& option : pass.options) keys.insert(option.key);
    }
    SpellAsKeys(std::move(keys));
    saving_.converts = true;
    prints_ir_ = output_.path.empty() && !output_.in_place && !saving_.dry_run;
    if (prints_ir_) output_.path = "-";
    if (text_.has_value()) {
      NK_ASSIGN_OR_RETURN(passes_, ParsePipeline(*text_));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<PassReport> Edit(Model& model,
                                  const ReportOptions& options) override {
    PipelineOptions pipeline;
    pipeline.after_pass = [this](const Pass& pass, const Module& module,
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
    if (count_names_) pipeline.on_names = PrintNameCounts;
    NK_ASSIGN_OR_RETURN(PassReport report,
                        model.RunPipeline(passes_, pipeline, options));
    if (prints_ir_) NK_RETURN_IF_ERROR(model.Convert("ir").status());
    return report;
  }

  std::optional<std::string> text_;
  std::vector<PassRequest> passes_;
  bool print_after_each_ = false;
  bool time_passes_ = false;
  bool count_names_ = false;
  bool prints_ir_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeOptCommand() {
  return std::make_unique<OptCommand>();
}

}  // namespace namekeep::cli
