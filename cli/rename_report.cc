#include "namekeep/cli/rename_report.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/cli/console.h"
#include "namekeep/cli/json_output.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/plural.h"
#include "namekeep/passes/diagnostic_list.h"

namespace namekeep::cli {
namespace {

constexpr size_t kListedRenames = 20;
constexpr size_t kListedNamings = 5;
constexpr size_t kListedWarnings = 10;

using CountByKind = std::map<HolderKind, size_t>;

// As in "renamed 1 value and 2 nodes".
std::string Tally(std::string_view verb, const CountByKind& counts) {
  const auto append = [](std::string* out, const auto& entry) {
    *out += internal::Plural(entry.second, HolderKindName(entry.first));
  };
  return absl::StrCat(verb, " ", absl::StrJoin(counts, " and ", append));
}

std::string Destiny(const RenameReport& report) {
  const ModelOutput::Outcome& outcome = report.outcome;
  if (report.dry_run) return "nothing written (dry run)";
  if (!outcome.written) return "file left as it is";
  const size_t copies = outcome.result.copied_files.size();
  return absl::StrCat(
      "wrote ", Escape(outcome.path),
      copies > 0
          ? " and copied " + internal::Plural(copies, "external data file")
          : "");
}

void PrintRemarks(const RenameReport& report, bool all) {
  for (const Diagnostic& remark : report.pass.diagnostics) {
    PrintRemark(report.path, remark);
  }
  internal::DiagnosticList warnings(all ? SIZE_MAX : kListedWarnings);
  for (const Diagnostic& warning : report.outcome.result.warnings) {
    warnings.Add(warning.severity, warning.code, [&] { return warning; });
  }
  for (const Diagnostic& remark : std::move(warnings).Finish()) {
    PrintRemark(report.path, remark);
  }
}

}  // namespace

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
    PrintResult(
        absl::StrCat(HolderKindName(rename.holder.kind()), " ",
                     had_name ? Quote(names.text(rename.from)) : "(unnamed)",
                     " -> ", Quote(names.text(rename.to)), " at ",
                     locator.Describe(rename.holder), "\n"));
  }
  if (left_out > 0) {
    PrintResult(
        absl::StrCat("... and ", left_out, " more; --all lists them\n"));
  }
  PrintRemarks(report, all);

  std::vector<std::string> parts;
  if (!renamed.empty()) {
    parts.push_back(
        Tally(report.dry_run ? "would rename" : "renamed", renamed));
  }
  if (!named.empty()) {
    parts.push_back(Tally(report.dry_run ? "would name" : "named", named));
  }
  if (parts.empty()) parts.emplace_back("nothing to rename");
  parts.push_back(Destiny(report));
  PrintSummary(report.path, absl::StrJoin(parts, "; "));
}

void PrintJsonReport(const RenameReport& report) {
  PrintRemarks(report, /*all=*/false);
  const NameTable& names = report.module.names();
  Locator locator(report.module);
  JsonOutput json;
  json.String("path", report.path);
  report.outcome.path.empty() ? json.Null("output")
                              : json.String("output", report.outcome.path);
  json.Bool("changed", report.pass.changed);
  json.Bool("written", report.outcome.written);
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
  for (const std::string& path : report.outcome.result.copied_files) {
    json.String("", path);
  }
  json.End();
  json.BeginArray("diagnostics");
  for (const Diagnostic& remark : report.pass.diagnostics) json.Add(remark);
  for (const Diagnostic& remark : report.outcome.result.warnings) {
    json.Add(remark);
  }
}

}  // namespace namekeep::cli
