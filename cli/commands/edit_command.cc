#include "namekeep/cli/commands/edit_command.h"

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/api/model_set.h"
#include "namekeep/cli/process.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/cli/reports/phrases.h"
#include "namekeep/converters/formats.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

// As in "renamed 1 value, 2 nodes and 1 graph".
std::string Tally(std::string_view verb,
                  const std::map<HolderKind, size_t>& counts) {
  std::string text(verb);
  size_t listed = 0;
  for (const auto& [kind, count] : counts) {
    const char* joint = ++listed == counts.size() ? " and " : ", ";
    absl::StrAppend(&text, listed == 1 ? " " : joint,
                    Counted(count, HolderKindName(kind)));
  }
  return text;
}

void PrintRenames(const ChangeList& renames, std::string_view start = "") {
  for (const Change& change : renames.listed) {
    PrintResult(absl::StrCat(start, ShownRename(change), "\n"));
  }
  PrintResult(ShownLeftOut(renames.count - renames.listed.size()));
}

}  // namespace

Options EditCommand::Declare() {
  const bool takes_several = PassForSeveral() != nullptr;
  Options options = {TextsOption(
      "MODEL", {"FILE"}, paths_,
      takes_several
          ? "The model to read; or several, or folders, and then -o is a folder"
          : "The model to read")};
  options.front().repeats = takes_several;
  Append(options, output_.Declare("model", saving_));
  for (const Option& own : OwnOptions()) {
    // Where --output names a tensor, the file has another long flag.
    if (own.key == options[1].key) options[1].key = "out";
    options.push_back(own);
  }
  Append(options, OptionsOf(saving_), {"map-out", "init-net-out"});
  if (!is_for_names_) Append(options, OptionsOf(saving_), {"trust-metadata"});
  Append(options, style_.Declare("renames and warnings"));
  Append(options, OptionsOf(loading_));
  return options;
}

absl::StatusOr<ExitStatus> EditCommand::Run() {
  NK_RETURN_IF_ERROR(Prepare());
  const std::string& path = paths_.front();
  if (std::error_code error;
      PassForSeveral() != nullptr &&
      (paths_.size() > 1 || std::filesystem::is_directory(path, error))) {
    NK_RETURN_IF_ERROR(RunOnSeveral());
    return kDone;
  }
  NK_RETURN_IF_ERROR(output_.Prepare("model", path, saving_));
  if (output_.in_place && saving_.init_net.empty()) {
    saving_.init_net = loading_.init_net;
  }
  NK_RETURN_IF_ERROR(PrepareOutput(saving_.map, saving_.dry_run));
  loading_.takes_turn = output_.in_place && !saving_.dry_run;
  ShowProgress(path, "reading");
  NK_ASSIGN_OR_RETURN(Model model, Model::Load(path, loading_));
  ShowProgress(path, "renaming");
  NK_ASSIGN_OR_RETURN(const PassReport report, Edit(model, style_.report()));
  ShowProgress(path, "writing");
  NK_RETURN_IF_ERROR(Save(model, report));
  return kDone;
}

absl::Status EditCommand::Save(Model& model, const PassReport& report) {
  std::unique_ptr<JsonReport> json;
  PrintBeforeCommit(saving_, [&] {
    if (!style_.json) return PrintRenames(report.renames);
    json = StartJson();
    json->Add(report);
    json->Flush();
  });
  const absl::StatusOr<SaveReport> saved = model.Save(output_.path, saving_);
  if (saved.ok() && (saved->written || saved->map == MapOutcome::kSaved)) {
    NoteFilesWritten();
  }
  if (json != nullptr) {
    saved.ok() ? json->Add(*saved) : json->Add(saved.status());
  }
  json.reset();
  NK_RETURN_IF_ERROR(saved.status());
  PrintOutcome(paths_.front(), report, *saved, /*tells_of_map=*/true);
  return absl::OkStatus();
}

absl::Status EditCommand::RunOnSeveral() {
  if (output_.in_place == !output_.path.empty() &&
      (output_.in_place || !saving_.dry_run)) {
    return absl::InvalidArgumentError(
        "every path names a model to read; say where the results go, with "
        "either -o PATH or --in-place, or use --dry-run");
  }
  if (std::error_code error;
      !output_.path.empty() &&
      !std::filesystem::is_directory(output_.path, error) &&
      (output_.path == "-" || FormatOfExtension(output_.path) != nullptr ||
       std::filesystem::exists(output_.path, error))) {
    return absl::InvalidArgumentError(
        Escape(output_.path) + ": for several models, -o takes a folder");
  }
  if (output_.in_place || output_.path.empty()) saving_.only_if_changed = true;
  NK_RETURN_IF_ERROR(PrepareOutput(saving_.map, saving_.dry_run));
  AllowManyOpenFiles();
  NK_ASSIGN_OR_RETURN(ModelSet set, ModelSet::Load(paths_, loading_));
  NK_ASSIGN_OR_RETURN(const std::vector<PassReport> reports,
                      set.Run(*PassForSeveral(), style_.report()));
  PrintBeforeCommit(saving_, [&] {
    for (size_t i = 0; i < reports.size() && !style_.json; ++i) {
      PrintRenames(reports[i].renames, Escape(set.path(i)) + ": ");
    }
  });
  NK_ASSIGN_OR_RETURN(const std::vector<SaveReport> saved,
                      set.Save(output_.path, saving_));
  if (!saving_.dry_run) NoteFilesWritten();
  if (style_.json) StartJson()->Add(reports, saved);
  for (size_t i = 0; i < reports.size(); ++i) {
    summary_.clear();
    PrintOutcome(set.path(i), reports[i], saved[i],
                 /*tells_of_map=*/i + 1 == reports.size());
  }
  return absl::OkStatus();
}

void EditCommand::PrintOutcome(const std::string& path,
                               const PassReport& report,
                               const SaveReport& saved, bool tells_of_map) {
  for (const Diagnostic& remark : report.diagnostics) {
    PrintRemark(path, remark);
  }
  for (const Diagnostic& remark :
       Abridged(saved.warnings, {false, style_.all && !style_.json})) {
    PrintRemark(path, remark);
  }
  if (style_.json) return;
  if (!report.renamed.empty()) {
    summary_.push_back(
        Tally(saving_.dry_run ? "would rename" : "renamed", report.renamed));
  }
  if (!report.named.empty()) {
    summary_.push_back(
        Tally(saving_.dry_run ? "would name" : "named", report.named));
  }
  if (summary_.empty() && !report.changed) {
    summary_.emplace_back(is_for_names_ ? "nothing to rename"
                                        : "nothing to change");
  }
  std::string& files =
      summary_.emplace_back(ShownOutcome(saved, saving_.dry_run));
  if (saved.written && !saved.copied_files.empty()) {
    files +=
        " with " + Counted(saved.copied_files.size(), "external data file");
  }
  if (saved.written && !saving_.init_net.empty()) {
    files += " and " + Escape(saving_.init_net);
  }
  PrintSummary(path, absl::StrJoin(summary_, "; ") +
                         ShownMap(tells_of_map ? saved.map : MapOutcome::kNone,
                                  saving_.map));
}

}  // namespace namekeep::cli
