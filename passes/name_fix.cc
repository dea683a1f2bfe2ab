#include "namekeep/passes/name_fix.h"

#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/module_access.h"
#include "namekeep/passes/definition_faults.h"
#include "namekeep/passes/diagnostic_list.h"
#include "namekeep/passes/fault.h"
#include "namekeep/passes/fault_text.h"
#include "namekeep/passes/unique_names.h"
#include "namekeep/passes/use_faults.h"

namespace namekeep {
namespace {

using internal::DiagnosticList;
using internal::Fault;
using internal::FaultKind;

// Warns of what renaming does not settle, in the names that the user knows.
// Returns the outputs that need an identity node.
std::vector<UseId> Survey(const Module& module, DiagnosticList& diagnostics) {
  internal::Findings findings;
  internal::FindDefinitionFaults(module, findings);
  internal::FindUseFaults(module, findings);

  Locator locator(module);
  std::vector<UseId> outer_outputs;
  for (const Fault& fault : findings.faults) {
    const auto describe = [&] {
      return internal::DescribeFault(module, fault, locator);
    };
    if (fault.kind == FaultKind::kReturnsOuterValue && fault.repairable) {
      outer_outputs.push_back(std::get<UseId>(fault.subject));
      diagnostics.Add(Severity::kNote, "inserted-identity", [&] {
        Diagnostic note = describe();
        note.message = absl::StrCat(
            "inserted an Identity where a subgraph returned the outer value ",
            Quote(note.name));
        note.advice.clear();
        return note;
      });
    } else if (fault.kind != FaultKind::kStaleReference &&
               (!fault.repairable ||
                internal::RepairMayChangeResults(fault.kind))) {
      diagnostics.Add(Severity::kWarning, internal::FaultCode(fault.kind),
                      describe);
    }
  }
  if (const auto note = internal::PinnedNote(module, findings)) {
    diagnostics.Add(Severity::kNote, "pinned", [&] { return *note; });
  }
  if (const auto note = internal::NodeOrderNote(module, findings, locator)) {
    diagnostics.Add(Severity::kNote,
                    internal::FaultCode(FaultKind::kReadBeforeDefinition),
                    [&] { return *note; });
  }
  return outer_outputs;
}

void InsertIdentity(Module& module, UseId output) {
  const NodeId node =
      module.AddNode(module.graph(output),
                     internal::ModuleAccess::conventions(module).identity_kind,
                     {module.value(output)});
  module.SetUse(output, module.results(node).front());
}

void WarnOfInterfaceChanges(const Module& module, const NameMap& renames,
                            DiagnosticList& diagnostics) {
  Locator locator(module);
  for (const Rename& rename : renames) {
    const ValueId value = rename.holder.value();
    if (!value.valid() || !module.is_interface(value)) continue;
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

}  // namespace

absl::StatusOr<PassResult> NameFixPass::Run(Module& module) {
  const uint64_t revision = module.revision();
  DiagnosticList diagnostics(options_.max_diagnostics_per_code);
  for (const UseId output : Survey(module, diagnostics))
    InsertIdentity(module, output);

  DefaultNameGenerator default_generator;
  internal::UniqueNameRules rules;
  rules.across_model = options_.unique == Uniqueness::kModel;
  rules.keep_unnamed = options_.keep_unnamed;

  PassResult result;
  result.renames = internal::MakeNamesUnique(
      module, rules,
      options_.generator != nullptr ? *options_.generator : default_generator);
  WarnOfInterfaceChanges(module, result.renames, diagnostics);
  result.changed = module.revision() != revision;
  result.diagnostics = std::move(diagnostics).Finish();
  return result;
}

}  // namespace namekeep
