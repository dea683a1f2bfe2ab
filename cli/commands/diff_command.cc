#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/api/model.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/output_flags.h"
#include "namekeep/cli/process.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/cli/reports/phrases.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

std::string ShownSide(const Change& change) {
  return absl::StrCat(
      HolderKindName(change.kind), " ",
      ShownName(change.what.empty() ? change.old_name + change.new_name
                                    : change.old_name),
      ShownPlace(change), change.what.empty() ? "" : ": ", change.what);
}

void PrintDiff(const DiffReport& diff) {
  const auto print = [](std::string_view verb, const ChangeList& list,
                        std::string (*show)(const Change&)) {
    for (const Change& change : list.listed) {
      PrintResult(absl::StrCat(verb, " ", show(change), "\n"));
    }
    PrintResult(ShownLeftOut(list.count - list.listed.size()));
  };
  PrintResult(absl::StrCat(DiffVerdictName(diff.verdict), "\n"));
  print("changed", diff.changed, ShownSide);
  print("removed", diff.removed, ShownSide);
  print("added", diff.added, ShownSide);
  print("renamed", diff.renamed, ShownRename);
}

class DiffCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {"diff", "Compare two models by their structure",
            "The first line is the verdict: identical, names-only, different, "
            "or inconclusive\nwhere data could not be read. The exit status is "
            "0 for identical, else 1.\n\n"
            "Example:\n  namekeep diff model.onnx optimised.onnx"};
  }

  Options Declare() override {
    Options options = {TextOption("A", "FILE", first_path_, "The old model"),
                       TextOption("B", "FILE", second_path_, "The new model"),
                       FlagOption("ignore-names", ignores_names_,
                                  "Exit with 0 for names-only too")};
    Append(options, OptionsOf(diffing_));
    Append(options, OptionsOf(saving_), {"map-out"});
    Append(options, style_.Declare("differences"));
    Append(options, OptionsOf(loading_), {"format"});
    return options;
  }

  absl::StatusOr<ExitStatus> Run() override {
    NK_RETURN_IF_ERROR(PrepareOutput(saving_.map, /*dry_run=*/false));
    NK_RETURN_IF_ERROR(PrepareOutput(diffing_.page, /*dry_run=*/false));
    ShowProgress(first_path_, "reading");
    NK_ASSIGN_OR_RETURN(Model first, Model::Load(first_path_, loading_));
    NK_ASSIGN_OR_RETURN(const Model second,
                        Model::Load(second_path_, loading_));
    ShowProgress(first_path_, "comparing");
    DiffReport diff;
    PrintBeforeCommit(saving_, [&] {
      style_.json ? StartJson()->Add(diff) : PrintDiff(diff);
    });
    NK_RETURN_IF_ERROR(std::move(first).DiffAndSave(second, diffing_, saving_,
                                                    style_.report(), diff));
    if (diff.map == MapOutcome::kSaved || !diffing_.page.empty()) {
      NoteFilesWritten();
    }

    for (const Diagnostic& remark : diff.diagnostics) {
      PrintRemark(first_path_, remark);
    }
    const bool lacks_map =
        !saving_.map.empty() && diff.map == MapOutcome::kNone;
    if (!style_.json) {
      PrintSummary(
          first_path_,
          absl::StrCat(
              diff.renamed.count, " renamed, ", diff.changed.count,
              " changed, ", diff.removed.count, " removed and ",
              diff.added.count, " added in ", Escape(second_path_),
              lacks_map ? "; no map is saved, since more than names differ"
                        : ShownMap(diff.map, saving_.map),
              diffing_.page.empty() ? "" : "; wrote " + Escape(diffing_.page)));
    }
    return diff.verdict == DiffVerdict::kIdentical ||
                   (ignores_names_ && diff.verdict == DiffVerdict::kNamesOnly)
               ? kDone
               : kFaultsFound;
  }

 private:
  std::string first_path_;
  std::string second_path_;
  LoadOptions loading_;
  DiffOptions diffing_;
  SaveOptions saving_;
  Style style_;
  bool ignores_names_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeDiffCommand() {
  return std::make_unique<DiffCommand>();
}

}  // namespace namekeep::cli
