#include "namekeep/passes/rename/scope_filter.h"

#include <algorithm>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/text/nearest_names.h"

namespace namekeep::internal {
namespace {

constexpr std::string_view kAndBelow = "/...";

absl::Status NoSuchGraph(const Module& module, std::string_view path,
                         Locator& locator) {
  NearestNames nearest(path);
  for (const GraphId graph : module.graph_ids()) {
    if (!module.is_erased(graph)) nearest.Offer(locator.ScopePath(graph));
  }
  return NotFound(
      "no graph has the scope path ", Quote(path),
      nearest.Suggestion("; " + Cite(Action::kList) + " shows the paths"));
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
  struct Wish {
    bool and_below = false;
    bool is_found = false;
  };
  absl::flat_hash_map<std::string_view, Wish> wishes;
  for (std::string_view path : paths) {
    const bool and_below = absl::ConsumeSuffix(&path, kAndBelow);
    wishes[path].and_below |= and_below;
  }
  Locator locator(module);
  IdVector<GraphId, bool> covers_below(module.graph_ids().size());
  // A graph is younger than the one that encloses it, so this sees that first.
  for (const GraphId graph : module.graph_ids()) {
    if (module.is_erased(graph)) continue;
    covers_below[graph] =
        covers_below.GetOrDefault(module.enclosing_graph(graph));
    if (covers_below[graph]) filter.reach_[graph] = kCovered;
    if (const auto wish = wishes.find(locator.ScopePath(graph));
        wish != wishes.end()) {
      wish->second.is_found = true;
      filter.reach_[graph] = kNamed;
      if (wish->second.and_below) covers_below[graph] = true;
    }
  }
  for (std::string_view path : paths) {
    absl::ConsumeSuffix(&path, kAndBelow);
    if (!wishes[path].is_found) return NoSuchGraph(module, path, locator);
  }
  return filter;
}

}  // namespace namekeep::internal
