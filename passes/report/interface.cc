#include "namekeep/passes/report/interface.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/types.h"

namespace namekeep::internal {

HolderTable<bool> InterfaceHolders(const Module& module) {
  HolderTable<bool> holders;
  const auto add = [&](ValueId value) {
    if (!value.valid() || holders.Get(Holder(value))) return;
    holders.Set(Holder(value), true);
    for (const ValueId tied : module.tied_values(value)) {
      holders.Set(Holder(tied), true);
    }
    for (TypeId type = module.type(value); type.valid();
         type = module.type_info(type).inner) {
      if (!module.type_info(type).shape.has_value()) continue;
      for (const Dim& dim : *module.type_info(type).shape) {
        if (dim.symbol.valid()) holders.Set(Holder(dim.symbol), true);
      }
    }
  };
  for (const GraphId graph : module.root_graphs()) {
    if (!module.is_entry(graph)) continue;
    for (const ValueId input : module.inputs(graph)) add(input);
    for (const ValueId output : module.outputs(graph)) add(output);
  }
  for (const SignatureId id : module.signatures()) {
    holders.Set(Holder(id), true);
    add(module.value(id));
  }
  if (!module.rules().namesakes_are_versions) return holders;
  IdVector<NameId, bool> is_shown(module.names().size());
  for (const ValueId value : module.value_ids()) {
    if (holders.Get(Holder(value)) && module.name_id(value).valid()) {
      is_shown[module.name_id(value)] = true;
    }
  }
  for (const ValueId value : module.value_ids()) {
    if (is_shown.GetOrDefault(module.name_id(value))) {
      holders.Set(Holder(value), true);
    }
  }
  return holders;
}

void WarnOfNewMeanings(const Module& module, const NameMap& renames,
                       DiagnosticList& diagnostics) {
  const NamingRules& rules = module.rules();
  if (rules.pinning_prefix.empty()) return;
  const auto has_prefix = [&](NameId name) {
    return absl::StartsWith(module.names().text(name), rules.pinning_prefix);
  };
  for (const Rename& rename : renames) {
    if (!rename.holder.graph().valid() ||
        has_prefix(rename.from) == has_prefix(rename.to)) {
      continue;
    }
    diagnostics.Add(Severity::kWarning, "pinned", [&] {
      Diagnostic warning;
      warning.name = module.names().text(rename.from);
      warning.message =
          absl::StrCat("renaming the graph ", Quote(warning.name), " to ",
                       Quote(module.names().text(rename.to)),
                       " changes what it is: ", rules.why_pinned);
      return warning;
    });
  }
}

void WarnOfInterfaceChanges(const Module& module, const NameMap& renames,
                            DiagnosticList& diagnostics) {
  Locator locator(module);
  for (const Rename& rename : renames) {
    const ValueId value = rename.holder.value();
    if (!value.valid() || !module.is_interface(value)) continue;
    // Nobody can have been using a name that was not there.
    if (!rename.from.valid() && !module.rules().links_by_name) {
      continue;
    }
    diagnostics.Add(Severity::kWarning, "interface-renamed", [&] {
      Diagnostic warning;
      warning.name = module.names().text(rename.from);
      warning.message = absl::StrCat(
          "the model's ",
          module.kind(value) == ValueKind::kInput ? "input " : "output ",
          Quote(warning.name), " is now called ", Quote(module.name(value)));
      warning.places.emplace_back(locator.Locate(value)).label = "at";
      warning.advice =
          "code that feeds or fetches it by name must use the new name";
      return warning;
    });
  }
}

}  // namespace namekeep::internal
