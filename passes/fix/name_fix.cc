#include "namekeep/passes/name_fix.h"

#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/core/module_access.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/passes/check/definition_faults.h"
#include "namekeep/passes/check/fault.h"
#include "namekeep/passes/check/fault_text.h"
#include "namekeep/passes/check/use_faults.h"
#include "namekeep/passes/fix/last_constant.h"
#include "namekeep/passes/fix/unique_names.h"
#include "namekeep/passes/report/diagnostic_list.h"
#include "namekeep/passes/report/interface.h"

namespace namekeep {
namespace {

using internal::DiagnosticList;
using internal::Fault;
using internal::FaultKind;

bool NeedsIdentity(const Fault& fault) {
  return fault.kind == FaultKind::kReturnsOuterValue && fault.repairable;
}

// Tells of all that is more than a renaming, in the names that the user knows.
void Report(const Module& module, const internal::Findings& findings,
            const NameFixOptions& options, DiagnosticList& diagnostics) {
  Locator locator(module);
  for (const Fault& fault : findings.faults) {
    const auto describe = [&] {
      return internal::DescribeFault(module, fault, locator);
    };
    if (NeedsIdentity(fault)) {
      diagnostics.Add(Severity::kNote, "inserted-identity", [&] {
        Diagnostic note = describe();
        note.message = absl::StrCat(
            "inserted an Identity where a subgraph returned the outer value ",
            Quote(note.name));
        note.advice.clear();
        return note;
      });
    } else if (fault.kind == FaultKind::kConflictingConstants &&
               options.last_constant_wins) {
      diagnostics.Add(Severity::kWarning, internal::FaultCode(fault.kind), [&] {
        Diagnostic warning = describe();
        warning.advice = "every read now uses the last, as asked";
        return warning;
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
}

void InsertIdentity(Module& module, UseId output) {
  const NodeId node =
      module.AddNode(module.graph(output),
                     internal::ModuleAccess::conventions(module).identity_kind,
                     {module.value(output)});
  module.SetUse(output, module.results(node).front());
}

// Makes the repairs that are not renamings. Returns the values that are to give
// up their names.
std::vector<ValueId> RepairWiring(Module& module, const NameFixOptions& options,
                                  DiagnosticList& diagnostics) {
  internal::Findings findings;
  internal::FindDefinitionFaultsOfValues(module, findings);
  internal::FindUseFaults(module, findings);
  Report(module, findings, options, diagnostics);
  for (const Fault& fault : findings.faults) {
    if (NeedsIdentity(fault)) {
      InsertIdentity(module, std::get<UseId>(fault.subject));
    }
  }
  if (!options.last_constant_wins) return {};
  return internal::LetLastConstantsWin(module, findings.faults);
}

}  // namespace

absl::StatusOr<PassResult> NameFixPass::Run(Module& module) {
  const uint64_t revision = module.revision();
  DiagnosticList diagnostics(options_.max_diagnostics_per_code);
  const std::vector<ValueId> yielding =
      RepairWiring(module, options_, diagnostics);

  internal::UniqueNameRules rules;
  rules.across_model = options_.unique == Uniqueness::kModel;
  rules.keep_unnamed = options_.keep_unnamed;
  rules.yielding = yielding;

  PassResult result;
  result.renames =
      internal::MakeNamesUnique(module, rules, options_.generator.get());
  internal::WarnOfInterfaceChanges(module, result.renames, diagnostics);
  result.changed = module.revision() != revision;
  result.diagnostics = std::move(diagnostics).Finish();
  return result;
}

}  // namespace namekeep
