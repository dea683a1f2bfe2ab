#include "namekeep/passes/name_fix.h"

#include <cstdint>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/locator.h"
#include "namekeep/passes/check/definition_faults.h"
#include "namekeep/passes/check/fault.h"
#include "namekeep/passes/check/fault_text.h"
#include "namekeep/passes/check/use_faults.h"
#include "namekeep/passes/fix/annotations.h"
#include "namekeep/passes/fix/rebinding.h"
#include "namekeep/passes/fix/unique_names.h"
#include "namekeep/passes/report/diagnostic_list.h"
#include "namekeep/passes/report/interface.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

using internal::DiagnosticList;
using internal::Fault;

bool NeedsIdentity(const Fault& fault) {
  return fault.repairable &&
         (fault.kind == FaultKind::kReturnsOuterValue ||
          fault.kind == FaultKind::kFunctionReturnsInput ||
          fault.kind == FaultKind::kRepeatedFunctionOutput ||
          fault.kind == FaultKind::kRepeatedBranchOutput);
}

bool StaysUnrepaired(const Fault& fault) {
  return fault.kind != FaultKind::kStaleReference && !fault.repairable &&
         !internal::IsDoubtful(fault.reading);
}

bool LeavesDataUnread(const Fault& fault) {
  return fault.reading == internal::Reading::kInOrder &&
         (fault.kind == FaultKind::kConflictingInitializers ||
          fault.kind == FaultKind::kConflictingConstants);
}

// Tells of all that is more than a renaming, in the names that the user knows.
void Report(const Module& module, const internal::Findings& findings,
            DiagnosticList& diagnostics) {
  Locator locator(module);
  for (const Fault& fault : findings.faults) {
    const auto describe = [&] {
      return internal::DescribeFault(module, fault, locator);
    };
    if (NeedsIdentity(fault)) {
      diagnostics.Add(Severity::kNote, "inserted-identity", [&] {
        Diagnostic note = describe();
        note.message.insert(0, "inserted an Identity, since ");
        note.advice.clear();
        return note;
      });
    } else if (StaysUnrepaired(fault) || LeavesDataUnread(fault)) {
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
  const GraphId graph = module.graph(output);
  const NodeId node = module.AddNode(
      graph, dialects::CopyKindFor(module, graph, module.value(output)),
      {module.value(output)});
  const std::string_view dialect = module.dialect(node);
  if (!module.dialect_version(graph, dialect).has_value()) {
    module.SetDialectVersion(
        graph, dialect,
        module.dialect_version(module.main_graph(), dialect).value_or(0));
  }
  module.SetUse(output, module.results(node).front());
}

// Makes the repairs that are not renamings. Returns the values that are to give
// up their names.
absl::StatusOr<std::vector<ValueId>> RepairWiring(Module& module,
                                                  const NameFixOptions& options,
                                                  DiagnosticList& diagnostics) {
  internal::Findings findings;
  internal::FindDefinitionFaultsOfValues(module, findings);
  NK_ASSIGN_OR_RETURN(std::vector<ValueId> yielding,
                      internal::Rebind(module, options, findings, diagnostics));
  internal::FindUseFaults(module, findings);
  Report(module, findings, diagnostics);
  for (const Fault& fault : findings.faults) {
    if (NeedsIdentity(fault)) {
      InsertIdentity(module, std::get<UseId>(fault.subject));
    }
  }
  return yielding;
}

}  // namespace

absl::StatusOr<PassResult> NameFixPass::Run(Module& module) {
  const uint64_t revision = module.revision();
  DiagnosticList diagnostics(options_.max_diagnostics_per_code);
  NK_ASSIGN_OR_RETURN(const std::vector<ValueId> yielding,
                      RepairWiring(module, options_, diagnostics));

  if (options_.drop_stale) DropStaleAnnotations(module, diagnostics);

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
