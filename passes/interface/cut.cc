#include "namekeep/passes/cut.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/name_history.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/passes/interface/boundary.h"
#include "namekeep/passes/interface/branches.h"
#include "namekeep/passes/interface/needed_parts.h"
#include "namekeep/passes/interface/new_shadows.h"
#include "namekeep/passes/interface/stated_shapes.h"
#include "namekeep/passes/report/diagnostic_list.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {
namespace {

absl::Status CheckFeedable(const Module& module,
                           absl::Span<const ValueId> inputs) {
  for (const ValueId value : inputs) {
    if (module.kind(value) == ValueKind::kInput) continue;
    if (module.kind(value) == ValueKind::kVariable ||
        !module.tied_values(value).empty()) {
      return absl::FailedPreconditionError(
          "value " + Quote(module.name(value)) +
          " cannot become an input, since the model writes it more than once");
    }
    if (module.is_pinned(value) && module.producer(value).valid() &&
        module.results(module.producer(value)).size() > 1) {
      return absl::FailedPreconditionError(absl::StrCat(
          "value ", Quote(module.name(value)),
          " cannot become an input, since its producer finds it by name"));
    }
  }
  return absl::OkStatus();
}

// A node that stays for another of its results still needs a name for this one.
void MakeInputs(Module& module, GraphId graph,
                absl::Span<const ValueId> inputs) {
  std::vector<std::pair<NodeId, size_t>> slots;
  for (const ValueId value : inputs) {
    slots.emplace_back(module.producer(value), module.result_index(value));
  }
  module.MakeInputs(graph, inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!slots[i].first.valid()) continue;
    std::string name = absl::StrCat(module.name(inputs[i]), "_unused");
    while (module.names().Find(name).valid()) name += '_';
    module.SetName(module.results(slots[i].first)[slots[i].second], name);
  }
  absl::flat_hash_map<ValueId, size_t> positions;
  for (size_t i = 0; i < module.inputs(graph).size(); ++i) {
    positions[module.inputs(graph)[i]] = i;
  }
  std::vector<size_t> first;
  for (const ValueId value : inputs) first.push_back(positions[value]);
  module.OrderInputs(graph, first);
}

void EraseTraining(Module& module, internal::DiagnosticList& diagnostics) {
  std::vector<GraphId> graphs;
  for (const GraphId graph : module.graph_ids()) {
    if (!module.is_erased(graph) &&
        module.role(graph) == GraphRole::kAuxiliary) {
      graphs.push_back(graph);
    }
  }
  if (graphs.empty()) return;
  module.EraseGraphs(graphs);
  for (const UseId use : module.references(module.main_graph())) {
    if (module.kind(use) == UseKind::kBindingTarget ||
        module.kind(use) == UseKind::kBindingSource) {
      module.EraseReference(use);
    }
  }
  diagnostics.Add(Severity::kWarning, "not-kept", [] {
    return internal::NotKept(
        "the training graphs are left out, since they need the whole model");
  });
}

// A subgraph is called by its number, so an empty one keeps its place.
absl::StatusOr<internal::Erased> EraseUnneeded(
    Module& module, const internal::NeededParts& needed) {
  for (const UseId use : needed.idle_parameters) {
    module.EraseReference(use);
  }
  std::vector<GraphId> functions;
  for (const GraphId root : needed.uncalled) {
    if (module.role(root) == GraphRole::kFunction) functions.push_back(root);
    module.RemoveOutputs(root);
    for (const UseId use : module.references(root)) {
      module.EraseReference(use);
    }
  }
  module.EraseGraphs(functions);
  return EraseDead(module, needed.liveness, [&](ValueId value) {
    // A region takes all that its owner hands it.
    return !module.enclosing_graph(module.graph(value)).valid() ||
           module.kind(value) == ValueKind::kInitializer;
  });
}

void WarnOfIdleInputs(const Module& module, absl::Span<const ValueId> inputs,
                      internal::DiagnosticList& diagnostics) {
  for (const ValueId input : inputs) {
    bool is_read = false;
    for (const UseId use : module.uses(input)) {
      is_read |= IsRead(module.kind(use));
    }
    if (is_read) continue;
    diagnostics.Add(Severity::kWarning, "unread-input", [&] {
      Diagnostic warning;
      warning.name = module.name(input);
      warning.message = "no output depends on the input " + Quote(warning.name);
      return warning;
    });
  }
}

}  // namespace

absl::StatusOr<PassResult> CutPass::Run(Module& module) {
  NK_ASSIGN_OR_RETURN(
      internal::Boundary boundary,
      internal::Boundary::Open(module, options_, /*reaches_branches=*/true));
  const GraphId graph = boundary.graph();
  NK_ASSIGN_OR_RETURN(const std::vector<ValueId> inputs,
                      boundary.FindAll(options_.inputs));
  NK_ASSIGN_OR_RETURN(const std::vector<ValueId> outputs,
                      boundary.FindAll(options_.outputs));
  NK_RETURN_IF_ERROR(CheckFeedable(module, inputs));
  NK_RETURN_IF_ERROR(boundary.RequireUncalled());
  std::vector<ValueId> ends = inputs;
  ends.insert(ends.end(), outputs.begin(), outputs.end());
  NK_RETURN_IF_ERROR(boundary.RequireTypes(ends));
  NK_ASSIGN_OR_RETURN(internal::KeptBranches branches,
                      internal::KeptBranches::For(module, ends));

  const uint64_t revision = module.revision();
  internal::DiagnosticList diagnostics(options_.max_diagnostics_per_code);
  const NameHistory history(module);
  const internal::NewShadows shadows(module);
  boundary.types().State(ends);
  NK_ASSIGN_OR_RETURN(const std::vector<ValueId> chosen,
                      branches.Hoist(module));
  EraseTraining(module, diagnostics);
  if (!outputs.empty() && outputs != module.outputs(graph)) {
    module.RemoveOutputs(graph);
    for (const ValueId value : outputs) module.AddOutput(graph, value);
    boundary.UpdateSignatures(SignatureRole::kOutput, outputs,
                              /*drops_others=*/true);
  }
  MakeInputs(module, graph, inputs);
  boundary.UpdateSignatures(SignatureRole::kInput, inputs,
                            /*drops_others=*/false);

  const internal::NeededParts needed =
      internal::FindNeededParts(module, graph, inputs);
  for (const SignatureId id : module.signatures()) {
    if (module.value(id).valid() && !needed.liveness.IsLive(module.value(id))) {
      module.EraseSignatureEnd(id);
    }
  }
  NK_ASSIGN_OR_RETURN(const internal::Erased erased,
                      EraseUnneeded(module, needed));
  internal::RestateBehind(module, graph, chosen);
  WarnOfIdleInputs(module, inputs, diagnostics);

  branches.RenameNamesakes(module, graph);
  shadows.Rename(module);
  PassResult result = {module.revision() != revision, history.Renames(),
                       std::move(diagnostics).Finish(),
                       /*changes_interface=*/true};
  if (!result.changed) return result;
  module.EditText().sheds_external_data = true;
  result.diagnostics.push_back(erased.Describe());
  result.diagnostics.push_back(boundary.Describe());
  return result;
}

}  // namespace namekeep
