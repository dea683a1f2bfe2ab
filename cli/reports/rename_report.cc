#include "namekeep/cli/reports/rename_report.h"

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/name_table.h"
#include "namekeep/passes/report/diagnostic_list.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::cli {
namespace {

constexpr size_t kListedNamings = 5;

using CountByKind = std::map<HolderKind, size_t>;

// As in "renamed 1 value, 2 nodes and 1 graph".
std::string Tally(std::string_view verb, const CountByKind& counts) {
  std::string text(verb);
  size_t listed = 0;
  for (const auto& [kind, count] : counts) {
    const char* joint = ++listed == counts.size() ? " and " : ", ";
    absl::StrAppend(&text, listed == 1 ? " " : joint,
                    internal::Plural(count, HolderKindName(kind)));
  }
  return text;
}

std::string FileOutcome(const RenameReport& report,
                        const WriteResult& written) {
  std::string text = report.output.Describe(report.pass.changed);
  if (report.output.dry_run()) return text;
  if (const size_t copies = written.copied_files.size(); copies > 0) {
    text += " and copied " + internal::Plural(copies, "external data file");
  }
  if (!report.init_net_path.empty() &&
      report.output.IsWanted(report.pass.changed)) {
    text += " and " + Escape(report.init_net_path);
  }
  return text;
}

}  // namespace

void PrintLeftOut(size_t count) {
  if (count > 0) {
    PrintResult(absl::StrCat("... and ", count, " more; --all lists them\n"));
  }
}

void PrintWarnings(std::string_view path, absl::Span<const Diagnostic> warnings,
                   bool all) {
  internal::DiagnosticList listed(all ? SIZE_MAX : kListedPerCode);
  for (const Diagnostic& warning : warnings) {
    listed.Add(warning.severity, warning.code, [&] { return warning; });
  }
  for (const Diagnostic& remark : std::move(listed).Finish()) {
    PrintRemark(path, remark);
  }
}

void AddOutcome(std::string_view path, const Destination& output, bool changed,
                JsonOutput& json) {
  json.String("path", path);
  output.path().empty() ? json.Null("output")
                        : json.String("output", output.path());
  json.Bool("changed", changed);
  json.Bool("written", output.IsWanted(changed) && !output.dry_run());
}

void ReportPrinter::PrintRenames() {
  if (style_.json) return PrintJsonRenames();
  const NameTable& names = report_.module.names();
  Locator locator(report_.module);
  CountByKind renamed;
  CountByKind named;
  size_t left_out = 0;
  for (const Rename& rename : report_.pass.renames) {
    const bool had_name = rename.from.valid();
    const size_t count = ++(had_name ? renamed : named)[rename.holder.kind()];
    if (!style_.all && count > (had_name ? kListedRenames : kListedNamings)) {
      ++left_out;
      continue;
    }
    PrintResult(absl::StrCat(
        HolderKindName(rename.holder.kind()), " ",
        had_name ? Quote(names.text(rename.from)) : "(unnamed)", " -> ",
        rename.to.valid() ? Quote(names.text(rename.to)) : "(unnamed)", " at ",
        locator.Describe(rename.holder), "\n"));
  }
  PrintLeftOut(left_out);

  if (!report_.conversion.empty()) tallies_.push_back(report_.conversion);
  if (!renamed.empty()) {
    tallies_.push_back(
        Tally(report_.output.dry_run() ? "would rename" : "renamed", renamed));
  }
  if (!named.empty()) {
    tallies_.push_back(
        Tally(report_.output.dry_run() ? "would name" : "named", named));
  }
  if (tallies_.empty()) tallies_.emplace_back("nothing to rename");
}

void ReportPrinter::PrintJsonRenames() {
  const NameTable& names = report_.module.names();
  Locator locator(report_.module);
  JsonOutput& json = json_.emplace();
  json.BeginArray("renames");
  for (const Rename& rename : report_.pass.renames) {
    const Diagnostic::Place place = locator.Locate(rename.holder);
    json.BeginObject();
    json.String("kind", HolderKindName(rename.holder.kind()));
    json.String("old", names.text(rename.from));
    json.String("new", names.text(rename.to));
    json.String("scope", place.scope);
    json.String("detail", place.detail);
    json.End();
  }
  json.End();
}

void ReportPrinter::PrintFailure(std::string_view message) {
  if (json_.has_value()) json_->String("error", message);
}

void ReportPrinter::PrintOutcome(const WriteResult& written,
                                 std::string_view map_outcome) {
  if (json_.has_value()) {
    AddOutcome(report_.path, report_.output, report_.pass.changed, *json_);
    json_->BeginArray("copied_files");
    for (const std::string& path : written.copied_files) {
      json_->String("", path);
    }
    json_->End();
    json_->BeginArray("diagnostics");
    for (const Diagnostic& remark : report_.pass.diagnostics) {
      json_->Add(remark);
    }
    for (const Diagnostic& remark : written.warnings) json_->Add(remark);
    json_.reset();
  }
  for (const Diagnostic& remark : report_.pass.diagnostics) {
    PrintRemark(report_.path, remark);
  }
  PrintWarnings(report_.path, written.warnings, style_.all && !style_.json);
  if (style_.json) return;
  tallies_.push_back(FileOutcome(report_, written));
  if (!map_outcome.empty()) tallies_.emplace_back(map_outcome);
  PrintSummary(report_.path, absl::StrJoin(tallies_, "; "));
}

}  // namespace namekeep::cli
