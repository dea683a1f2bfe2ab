#include "namekeep/api/reports/describe.h"

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/names/name_listing.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/passes/check/illegal_names.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/report/diagnostic_list.h"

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
namespace {

void DescribeShape(const Module& module, TypeId type, ListedName& listed) {
  listed.shape_text = ShapeText(module, type);
  listed.shape.clear();
  listed.has_rank = type.valid() && module.type_info(type).shape.has_value();
  if (!listed.has_rank) return;
  for (const Dim& dim : *module.type_info(type).shape) {
    ListedName::Dimension& shown = listed.shape.emplace_back();
    if (dim.size.has_value()) {
      shown = *dim.size;
    } else if (dim.symbol.valid()) {
      shown = std::string(module.name(dim.symbol));
    }
  }
}

bool IsPinnedRow(const Module& module, const NameRow& row) {
  if (row.kind == "graph") return module.is_pinned(row.graph);
  return row.node.valid() ? module.is_pinned(row.node)
                          : row.value.valid() && module.is_pinned(row.value);
}

}  // namespace

PassReport DescribePass(const Module& module, const PassResult& result,
                        const ReportOptions& options) {
  constexpr size_t kListedNamings = 5;
  PassReport report = {
      result.changed, {{}, result.renames.size()}, {}, {}, result.diagnostics};
  Locator locator(module);
  for (const Rename& rename : result.renames) {
    const bool had_name = rename.from.valid();
    const size_t count =
        ++(had_name ? report.renamed : report.named)[rename.holder.kind()];
    if (options.all_renames ||
        count <= (had_name ? ReportOptions::kListedRenames : kListedNamings)) {
      report.renames.listed.push_back(
          {rename.holder.kind(), std::string(module.names().text(rename.from)),
           std::string(module.names().text(rename.to)),
           locator.Locate(rename.holder), ""});
    }
  }
  return report;
}

CheckReport DescribeFaults(const Module& module, const CheckOptions& options) {
  NameCheck check = options.profile.has_value()
                        ? NameCheck(module, *options.profile)
                        : NameCheck(module);
  CheckReport report;
  report.errors = check.error_count();
  report.warnings = check.warning_count();
  std::map<std::pair<Severity, std::string_view>, size_t> seen;
  for (size_t fault = 0; fault < check.fault_count(); ++fault) {
    const std::string_view code = check.code(fault);
    if (check.is_repairable(fault)) ++report.fixable;
    if (code == kIllegalNameCode && check.severity(fault) == Severity::kError) {
      ++report.legalizable;
    }
    if (++seen[{check.severity(fault), code}] <= options.report.per_code()) {
      report.diagnostics.push_back(check.Describe(fault));
    }
  }
  for (const auto& [sort, count] : seen) {
    if (count > options.report.per_code()) {
      report.left_out[std::string(sort.second)] +=
          count - options.report.per_code();
    }
  }
  for (Diagnostic& note : check.Notes()) {
    report.diagnostics.push_back(std::move(note));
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

void DescribeNames(const Module& module, bool only_interface,
                   absl::FunctionRef<void(const ListedName&)> visit) {
  absl::flat_hash_map<ValueId, std::vector<ListedName::SignatureEnd>> ends;
  for (const SignatureId id : module.signatures()) {
    if (!module.value(id).valid()) continue;
    ends[module.value(id)].push_back({std::string(module.name(module.key(id))),
                                      module.role(id) == SignatureRole::kInput,
                                      std::string(module.name(id))});
  }
  Locator scopes(module);
  GraphId last_graph;
  ListedName listed;
  (only_interface ? ListInterface : ListNames)(module, [&](const NameRow& row) {
    listed.name = row.name;
    listed.kind = row.kind;
    if (std::exchange(last_graph, row.graph) != row.graph) {
      listed.scope = scopes.ScopePath(row.graph);
    }
    listed.type = row.value.valid() || row.type.valid()
                      ? TypeText(module, row.type)
                      : Escape(row.op);
    DescribeShape(module, row.type, listed);
    listed.quantization = row.type.valid()
                              ? module.type_info(row.type).quantization
                              : std::nullopt;
    listed.quantization_text = QuantizationText(module, row.type);
    listed.lacks_name =
        row.name.empty() &&
        (row.kind != "node" || module.rules().nodes_have_names) &&
        (row.kind != "graph" || module.rules().graphs_have_names);
    listed.pinned = IsPinnedRow(module, row);
    listed.has_default = row.kind == "input" && module.data(row.value).valid();
    if (module.signature_ids().size() > 0) {
      listed.signatures.emplace();
      if (const auto found = ends.find(row.value); found != ends.end()) {
        listed.signatures = found->second;
      }
    }
    visit(listed);
  });
}

}  // namespace internal

}  // namespace namekeep
