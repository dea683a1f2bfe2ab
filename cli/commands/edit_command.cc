#include "namekeep/cli/commands/edit_command.h"

#include <cstddef>
#include <map>
#include <memory>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/cli/process.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/cli/reports/phrases.h"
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

void PrintRenames(const ChangeList& renames) {
  for (const Change& change : renames.listed) {
    PrintResult(ShownRename(change) + "\n");
  }
  PrintResult(ShownLeftOut(renames.count - renames.listed.size()));
}

}  // namespace

Options EditCommand::Declare() {
  Options options = {TextOption("MODEL", "FILE", path_, "The model to read")};
  Append(options, output_.Declare("model", saving_));
  Append(options, OwnOptions());
  Append(options, OptionsOf(saving_));
  Append(options, style_.Declare("renames and warnings"));
  Append(options, OptionsOf(loading_));
  return options;
}

absl::StatusOr<ExitStatus> EditCommand::Run() {
  NK_RETURN_IF_ERROR(Prepare());
  NK_RETURN_IF_ERROR(output_.Prepare("model", path_, saving_));
  if (output_.in_place && saving_.init_net.empty()) {
    saving_.init_net = loading_.init_net;
  }
  NK_RETURN_IF_ERROR(PrepareOutput(saving_.map, saving_.dry_run));
  loading_.expects_map = !saving_.map.empty();
  ShowProgress(path_, "reading");
  NK_ASSIGN_OR_RETURN(Model model, Model::Load(path_, loading_));
  ShowProgress(path_, "renaming");
  NK_ASSIGN_OR_RETURN(const PassReport report, Edit(model, style_.report()));
  ShowProgress(path_, "writing");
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

  for (const Diagnostic& remark : report.diagnostics) {
    PrintRemark(path_, remark);
  }
  for (const Diagnostic& remark :
       Abridged(saved->warnings, {false, style_.all && !style_.json})) {
    PrintRemark(path_, remark);
  }
  if (style_.json) return absl::OkStatus();
  if (!report.renamed.empty()) {
    summary_.push_back(
        Tally(saving_.dry_run ? "would rename" : "renamed", report.renamed));
  }
  if (!report.named.empty()) {
    summary_.push_back(
        Tally(saving_.dry_run ? "would name" : "named", report.named));
  }
  if (summary_.empty()) summary_.emplace_back("nothing to rename");
  std::string& files =
      summary_.emplace_back(ShownOutcome(*saved, saving_.dry_run));
  if (saved->written && !saved->copied_files.empty()) {
    files += " and copied " +
             Counted(saved->copied_files.size(), "external data file");
  }
  if (saved->written && !saving_.init_net.empty()) {
    files += " and " + Escape(saving_.init_net);
  }
  PrintSummary(
      path_, absl::StrJoin(summary_, "; ") + ShownMap(saved->map, saving_.map));
  return absl::OkStatus();
}

}  // namespace namekeep::cli
