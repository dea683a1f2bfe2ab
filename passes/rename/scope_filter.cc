#include "namekeep/passes/rename/scope_filter.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/walk.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/nearest_names.h"

namespace namekeep::internal {
namespace {

constexpr std::string_view kAndBelow = "/...";

// Two graphs have one path where a function is defined twice.
absl::StatusOr<std::vector<GraphId>> FindGraphs(const Module& module,
                                                std::string_view path,
                                                Locator& locator) {
  std::vector<GraphId> found;
  NearestNames nearest(path);
  // A graph is younger than the one that encloses it, so this sees that first.
  IdVector<GraphId, bool> leads_there(module.graph_ids().size());
  for (const GraphId graph : module.graph_ids()) {
    const GraphId enclosing = module.enclosing_graph(graph);
    if (module.is_erased(graph) ||
        (enclosing.valid() && !leads_there[enclosing])) {
      continue;
    }
    const std::string candidate = locator.ScopePath(graph);
    leads_there[graph] = absl::StartsWith(path, candidate + "/");
    if (candidate == path) found.push_back(graph);
    nearest.Offer(candidate);
  }
  if (!found.empty()) return found;
  return absl::NotFoundError(
      absl::StrCat("no graph has the scope path ", Quote(path),
                   nearest.Suggestion("; `namekeep list` shows the paths")));
}

}  // namespace

IdVector<ValueId, bool> ScopeFilter::TiedToCovered(const Module& module) const {
  IdVector<ValueId, bool> is_tied(module.value_ids().size());
  for (const ValueId value : module.value_ids()) {
    if (is_tied[value] || !Covers(module.graph(value))) continue;
    for (const ValueId tied : module.tied_values(value)) is_tied[tied] = true;
  }
  return is_tied;
}

absl::StatusOr<ScopeFilter> ScopeFilter::Make(
    const Module& module, absl::Span<const std::string> paths) {
  ScopeFilter filter;
  if (paths.empty()) return filter;
  filter.covers_all_ = false;
  filter.reach_ = IdVector<GraphId, Reach>(module.graph_ids().size(), kOutside);
  Locator locator(module);
  for (std::string_view path : paths) {
    const bool and_below = absl::ConsumeSuffix(&path, kAndBelow);
    NK_ASSIGN_OR_RETURN(const std::vector<GraphId> graphs,
                        FindGraphs(module, path, locator));
    for (const GraphId graph : graphs) {
      filter.reach_[graph] = kNamed;
      if (!and_below) continue;
      for (const WalkStep& step : Walk(module, graph)) {
        filter.reach_[step.graph] =
            std::max(filter.reach_[step.graph], kCovered);
      }
    }
  }
  return filter;
}

}  // namespace namekeep::internal
