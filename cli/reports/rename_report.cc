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

std::string NameOutcome(const RenameReport& report) {
  std::string text = report.output.Describe(report.pass.changed);
  if (report.output.dry_run()) return text;
  if (const size_t copies = report.written.copied_files.size(); copies > 0) {
    text += " and copied " + internal::Plural(copies, "external data file");
  }
  if (!report.init_net_path.empty() &&
      report.output.IsWanted(report.pass.changed)) {
    text += " and " + Escape(report.init_net_path);
  }
  if (!report.map_path.empty()) {
    text += "; saved the map as " + Escape(report.map_path);
  }
  return text;
}

void PrintRemarks(const RenameReport& report, bool all) {
  for (const Diagnostic& remark : report.pass.diagnostics) {
    PrintRemark(report.path, remark);
  }
  PrintWarnings(report.path, report.written.warnings, all);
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

void PrintReport(const RenameReport& report, bool all) {
  const NameTable& names = report.module.names();
  Locator locator(report.module);
  CountByKind renamed;
  CountByKind named;
  size_t left_out = 0;
  for (const Rename& rename : report.pass.renames) {
    const bool had_name = rename.from.valid();
    const size_t count = ++(had_name ? renamed : named)[rename.holder.kind()];
    if (!all && count > (had_name ? kListedRenames : kListedNamings)) {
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
  PrintRemarks(report, all);

  std::vector<std::string> parts;
  if (!report.conversion.empty()) parts.push_back(report.conversion);
  if (!renamed.empty()) {
    parts.push_back(
        Tally(report.output.dry_run() ? "would rename" : "renamed", renamed));
  }
  if (!named.empty()) {
    parts.push_back(
        Tally(report.output.dry_run() ? "would name" : "named", named));
  }
  if (parts.empty()) parts.emplace_back("nothing to rename");
  parts.push_back(NameOutcome(report));
  PrintSummary(report.path, absl::StrJoin(parts, "; "));
}

void PrintJsonReport(const RenameReport& report) {
  PrintRemarks(report, /*all=*/false);
  const NameTable& names = report.module.names();
  Locator locator(report.module);
  JsonOutput json;
  AddOutcome(report.path, report.output, report.pass.changed, json);
  json.BeginArray("renames");
  for (const Rename& rename : report.pass.renames) {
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
  json.BeginArray("copied_files");
  for (const std::string& path : report.written.copied_files) {
    json.String("", path);
  }
  json.End();
  json.BeginArray("diagnostics");
  for (const Diagnostic& remark : report.pass.diagnostics) json.Add(remark);
  for (const Diagnostic& remark : report.written.warnings) {
    json.Add(remark);
  }
}

}  // namespace namekeep::cli
