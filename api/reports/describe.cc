#include "namekeep/api/reports/describe.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/passes/check/illegal_names.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/report/diagnostic_list.h"
#include "namekeep/support/file/path_error.h"

namespace namekeep {

std::vector<Diagnostic> Abridged(absl::Span<const Diagnostic> diagnostics,
                                 const ReportOptions& options) {
  internal::DiagnosticList listed(options.per_code());
  for (const Diagnostic& each : diagnostics) {
    listed.Add(each.severity, each.code, [&] { return each; });
  }
  return std::move(listed).Finish();
}

namespace internal {

PassReport DescribePass(const Module& module, const PassResult& result,
                        const ReportOptions& options) {
  constexpr size_t kListedNamings = 5;
  PassReport report = {
      result.changed, {{}, result.renames.size()}, {}, {}, result.diagnostics};
  Locator locator(module);
  // By whether it had a name. The report's own maps would be slow for millions.
  ByKind<std::array<size_t, 2>> counts;
  for (const Rename& rename : result.renames) {
    const bool had_name = rename.from.valid();
    const size_t count = ++counts[rename.holder.kind()][had_name ? 1 : 0];
    if (options.all_renames ||
        count <= (had_name ? ReportOptions::kListedRenames : kListedNamings)) {
      report.renames.listed.push_back(
          {rename.holder.kind(), std::string(module.names().text(rename.from)),
           std::string(module.names().text(rename.to)),
           locator.Locate(rename.holder), ""});
    }
  }
  for (size_t i = 0; i < kHolderKindCount; ++i) {
    const auto kind = static_cast<HolderKind>(i);
    if (counts[kind][0] > 0) report.named[kind] = counts[kind][0];
    if (counts[kind][1] > 0) report.renamed[kind] = counts[kind][1];
  }
  return report;
}

CheckReport DescribeFaults(const Module& module, const std::string& path,
                           const CheckOptions& options) {
  NameCheck check = options.profile.has_value()
                        ? NameCheck(module, *options.profile)
                        : NameCheck(module);
  CheckReport report;
  report.path = path;
  const auto is_ignored = [&](std::string_view code) {
    return std::count(options.ignored.begin(), options.ignored.end(), code) > 0;
  };
  std::map<std::pair<Severity, std::string>, size_t> seen;
  // Returns whether to list it.
  const auto count_in = [&](Severity severity, std::string_view code) {
    ++(severity == Severity::kError ? report.errors : report.warnings);
    return ++seen[{severity, std::string(code)}] <= options.report.per_code();
  };
  for (const CheckOptions::SideFile& file : options.side_files) {
    // Each suggestion takes a look at every name.
    constexpr size_t kMostSuggestions = 100;
    auto faults = file::AtPath(
        file.path,
        CheckSideFile(file.bytes, module, path, file.options,
                      std::min(options.report.per_code(), kMostSuggestions)));
    report.unreadable.Update(faults.status());
    if (!faults.ok()) continue;
    for (Diagnostic& fault : *faults) {
      if (is_ignored(fault.code) || !count_in(Severity::kError, fault.code)) {
        continue;
      }
      fault.message.insert(0, Escape(file.path) + ", ");
      report.diagnostics.push_back(std::move(fault));
    }
  }
  for (size_t fault = 0; fault < check.fault_count(); ++fault) {
    const std::string_view code = check.code(fault);
    if (is_ignored(code)) continue;
    if (check.is_repairable(fault)) ++report.fixable;
    if (code == kIllegalNameCode && check.severity(fault) == Severity::kError) {
      ++report.legalizable;
    }
    if (count_in(check.severity(fault), code)) {
      report.diagnostics.push_back(check.Describe(fault));
    }
  }
  for (const auto& [sort, count] : seen) {
    if (count > options.report.per_code()) {
      report.left_out[sort.second] += count - options.report.per_code();
    }
  }
  for (Diagnostic& note : check.Notes()) {
    if (!is_ignored(note.code)) report.diagnostics.push_back(std::move(note));
  }
  return report;
}

DiffReport DescribeDiff(const ModuleDiff& diff, const Module& first,
                        const Module& second, const ReportOptions& options) {
  Locator in_first(first);
  Locator in_second(second);
  const auto add = [&](ChangeList& list, std::optional<Holder> a,
                       std::optional<Holder> b, std::string_view what = "") {
    if (++list.count > ReportOptions::kListedRenames && !options.all_renames) {
      return;
    }
    list.listed.push_back(
        {(a.has_value() ? a : b)->kind(),
         std::string(a.has_value() ? first.names().text(NameOf(first, *a))
                                   : ""),
         std::string(b.has_value() ? second.names().text(NameOf(second, *b))
                                   : ""),
         a.has_value() ? in_first.Locate(*a) : in_second.Locate(*b),
         std::string(what)});
  };
  DiffReport report;
  report.verdict = diff.verdict;
  report.diagnostics = diff.diagnostics;
  for (const HolderPair& pair : diff.renamed) {
    add(report.renamed, pair.first, pair.second);
  }
  for (const ChangedPair& pair : diff.changed) {
    add(report.changed, pair.first, pair.second, pair.what);
  }
  for (const Holder holder : diff.removed) {
    add(report.removed, holder, std::nullopt);
  }
  for (const Holder holder : diff.added) {
    add(report.added, std::nullopt, holder);
  }
  return report;
}

}  // namespace internal

}  // namespace namekeep
