#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/api/files.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/output_flags.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/cli/reports/phrases.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

std::string ShownFaults(const CheckReport& report) {
  if (report.errors + report.warnings == 0) return "no name faults";
  std::string text = absl::StrCat(Counted(report.errors, "error"), ", ",
                                  Counted(report.warnings, "warning"));
  if (report.fixable > 0) {
    absl::StrAppend(&text, "; `namekeep fix` repairs ", report.fixable);
  }
  if (report.legalizable > 0) {
    absl::StrAppend(&text, "; `namekeep legalize` repairs ",
                    report.legalizable);
  }
  const char* joint = "; not listed (see --all): ";
  for (const auto& [code, count] : report.left_out) {
    absl::StrAppend(&text, std::exchange(joint, ", "), count, " ", code);
  }
  return text;
}

void PrintTally(const CheckSummary& summary, bool all) {
  for (const std::string& path : summary.skipped) {
    if (all) PrintSummary(path, "skipped, since it is no model");
  }
  std::string text = absl::StrCat(Counted(summary.models(), "model"), ": ",
                                  summary.clean, " clean");
  for (const auto& [count, state] :
       {std::pair(summary.with_errors, " with errors"),
        std::pair(summary.with_only_warnings, " with only warnings"),
        std::pair(summary.unreadable, " unreadable")}) {
    if (count > 0) absl::StrAppend(&text, ", ", count, state);
  }
  if (!summary.skipped.empty()) {
    absl::StrAppend(&text, "; skipped ",
                    Counted(summary.skipped.size(), "other file"),
                    all ? "" : " (see --all)");
  }
  PrintAside(text + "\n");
}

class CheckCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {"check", "List the faults in the names of models",
            "Errors are what the format's tools reject, miscompute or cannot "
            "look up.\n"
            "Warnings are what they tolerate but its specification forbids, "
            "and stale\nreferences. "
            "The exit status is 1 if there are errors.\n\n"
            "Example:\n  namekeep check model.onnx models/"};
  }

  Options Declare() override {
    Options options = {
        TextsOption("MODEL", {"FILE"}, paths_,
                    "The models, or folders to search for them"),
        FlagOption("strict", strict_, "Exit with 1 on warnings too")};
    Append(options, OptionsOf(request_));
    Append(options, style_.Declare("faults"));
    options.push_back(
        NumberOption("jobs", 1, options_.jobs,
                     "Models to check at once; by default, one a processor"));
    Append(options, OptionsOf(options_.load), {"format"});
    return options;
  }

  absl::StatusOr<ExitStatus> Run() override {
    NK_ASSIGN_OR_RETURN(static_cast<CheckOptions&>(options_),
                        request_.Get(style_.report()));
    options_.on_wait = [](const std::string& path) {
      ShowProgress(path, "checking");
    };
    const std::unique_ptr<JsonReport> json =
        style_.json ? StartJson() : nullptr;
    const CheckSummary summary =
        CheckFiles(paths_, options_, [&](const CheckReport& report) {
          if (json != nullptr) json->Add(report);
          if (!report.unreadable.ok()) {
            return PrintError(report.unreadable);
          }
          if (json != nullptr) return;
          for (const Diagnostic& diagnostic : report.diagnostics) {
            PrintFinding(report.path, diagnostic);
          }
          PrintSummary(report.path, ShownFaults(report));
        });
    if (json != nullptr) {
      json->Add(summary);
    } else if (summary.models() + summary.skipped.size() > 1 ||
               summary.found_models_in_a_folder) {
      PrintTally(summary, style_.all);
    }
    if (summary.unreadable > 0) return kRefused;
    return summary.with_errors > 0 ||
                   (strict_ && summary.with_only_warnings > 0)
               ? kFaultsFound
               : kDone;
  }

 private:
  std::vector<std::string> paths_;
  bool strict_ = false;
  CheckRequest request_;
  Style style_;
  CheckFilesOptions options_;
};

}  // namespace

std::unique_ptr<Command> MakeCheckCommand() {
  return std::make_unique<CheckCommand>();
}

}  // namespace namekeep::cli
