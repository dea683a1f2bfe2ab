#include "namekeep/passes/rename/function_names.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::internal {

absl::StatusOr<FunctionNames> FunctionNames::Plan(
    Module& module,
    absl::FunctionRef<absl::StatusOr<std::string>(GraphId)> new_name_of) {
  FunctionNames plan;
  absl::flat_hash_set<std::string_view> defined;
  absl::flat_hash_map<std::string, std::string_view> old_kinds;  // By the new.
  for (const GraphId function : module.root_graphs()) {
    if (module.role(function) != GraphRole::kFunction) continue;
    const std::string_view kind = module.function_label(function).first;
    if (!defined.insert(kind).second) continue;
    const std::string_view name =
        module.names().text(module.function_name(function));
    const std::string_view domain = absl::StripSuffix(kind, name);
    NK_ASSIGN_OR_RETURN(const std::string given, new_name_of(function));
    const std::string_view new_name = absl::StripPrefix(given, domain);
    if (new_name != name && (new_name.empty() || name.empty() ||
                             absl::StrContains(new_name, "::"))) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the function ", Quote(kind), " cannot be called ", Quote(given),
          ": only its name changes, and not its domain"));
    }
    const auto [entry, is_free] =
        old_kinds.try_emplace(absl::StrCat(domain, new_name), kind);
    if (!is_free) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the functions ", Quote(entry->second), " and ", Quote(kind),
          " would both be called ", Quote(entry->first)));
    }
    if (new_name == name) continue;
    plan.respelling.table[{Symbol::kFunction, std::string(kind)}] =
        entry->first;
    plan.renames.push_back({Holder::OfFunction(function),
                            module.function_name(function),
                            module.names().Intern(new_name)});
  }
  for (const NodeId node : module.node_ids()) {
    if (module.is_erased(node) || defined.contains(module.kind(node))) continue;
    if (const auto found = old_kinds.find(module.kind(node));
        found != old_kinds.end()) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the function ", Quote(found->second), " would be called ",
          Quote(found->first), ", like the operator at ",
          Locator(module).Describe(node)));
    }
  }
  return plan;
}

}  // namespace namekeep::internal
