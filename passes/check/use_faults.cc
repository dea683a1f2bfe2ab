#include "namekeep/passes/check/use_faults.h"

#include <cstddef>

#include "absl/container/flat_hash_map.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/verify/cycles.h"
#include "namekeep/ir/walk.h"

namespace namekeep::internal {
namespace {

class UseFaultFinder {
 public:
  UseFaultFinder(const Module& module, Findings& findings)
      : module_(module),
        findings_(findings),
        passed_(module.node_ids().size()) {}

  void Run() {
    for (const WalkStep& step : Walk(module_)) {
      if (step.event == WalkStep::kEnterNode) CheckNode(step.node);
      if (step.event == WalkStep::kLeaveNode) passed_[step.node] = true;
      if (step.event == WalkStep::kLeaveGraph) CheckGraph(step.graph);
    }
    if (findings_.early_reads == 0) return;
    if (const UseId use = FindCycle(module_); use.valid()) {
      Report(FaultKind::kCycle, use, module_.value(use));
      findings_.early_reads = 0;  // No order would do, so none is at fault.
    }
  }

 private:
  void Report(FaultKind kind, UseId use, FaultPlace other) {
    if (IsHarmless(module_.rules(), kind)) return;
    findings_.faults.emplace_back(FaultAt(kind, use)).other = other;
  }

  Fault FaultAt(FaultKind kind, UseId use) const {
    const ValueId value = module_.value(use);
    return {kind,
            false,
            Reading::kInOrder,
            value.valid() ? module_.name_id(value) : NameId(),
            use,
            {}};
  }

  void CheckNode(NodeId node) {
    for (size_t i = 0; i < module_.operands(node).size(); ++i) {
      CheckUse(module_.operand_use(node, i));
    }
    for (const UseId use : module_.references(node)) CheckUse(use);
  }

  void CheckGraph(GraphId graph) {
    const NodeId owner = module_.parent_node(graph);
    const bool is_function = module_.role(graph) == GraphRole::kFunction;
    const bool is_branch =
        owner.valid() &&
        dialects::OperatorOf(module_, owner).Has(dialects::kBranches);
    const bool must_differ =
        (is_function || is_branch) && module_.output_uses(graph).size() > 1;
    absl::flat_hash_map<ValueId, UseId> returned;
    for (const UseId use : module_.output_uses(graph)) {
      const ValueId value = module_.value(use);
      if (!value.valid()) {
        Report(FaultKind::kUnnamedOutput, use, {});
        continue;
      }
      CheckUse(use);
      if (module_.role(graph) == GraphRole::kRegion) {
        CheckRegionOutput(graph, use);
      }
      if (is_function && module_.kind(value) == ValueKind::kInput) {
        ReportOutput(FaultKind::kFunctionReturnsInput, use, value);
        continue;
      }
      if (!must_differ || module_.graph(value) != graph) continue;
      if (const auto [first, added] = returned.try_emplace(value, use);
          !added) {
        ReportOutput(is_function ? FaultKind::kRepeatedFunctionOutput
                                 : FaultKind::kRepeatedBranchOutput,
                     use, first->second);
      }
    }
    for (const UseId use : module_.references(graph)) CheckUse(use);
  }

  void CheckRegionOutput(GraphId region, UseId use) {
    const ValueId value = module_.value(use);
    if (!module_.rules().regions_define_outputs ||
        module_.graph(value) == region ||
        module_.kind(value) == ValueKind::kUndefined) {
      return;
    }
    ReportOutput(FaultKind::kReturnsOuterValue, use, value);
  }

  // For an output that needs a value of its own.
  void ReportOutput(FaultKind kind, UseId use, FaultPlace other) {
    const GraphId graph = module_.graph(use);
    if (IsHarmless(module_.rules(), kind)) return;
    Fault& fault = findings_.faults.emplace_back(FaultAt(kind, use));
    fault.other = other;
    fault.repairable =
        module_.rules().regions_define_outputs &&
        !module_.has_pinned_interface(graph) &&
        !dialects::CopyKindFor(module_, graph, module_.value(use)).empty();
  }

  void CheckUse(UseId use) {
    const ValueId value = module_.value(use);
    if (!value.valid()) return;
    const bool is_read = IsRead(module_.kind(use));
    if (module_.kind(value) == ValueKind::kUndefined) {
      ReportUndefined(use, is_read);
      return;
    }
    if (module_.is_undeclared(value)) CheckUndeclared(use);
    const NodeId producer = module_.producer(value);
    if (!is_read || !producer.valid()) return;
    if (!passed_[producer] && findings_.early_reads++ == 0) {
      findings_.first_early_read = use;
    }
  }

  // A graph that declares no input may read any. Those that it does come first.
  void CheckUndeclared(UseId use) {
    const GraphId main = module_.main_graph();
    if (module_.kind(use) == UseKind::kOperand && module_.graph(use) == main &&
        !module_.is_undeclared(module_.inputs(main).front()) &&
        undefined_.try_emplace(module_.value(use)).second) {
      Report(FaultKind::kUndeclaredInput, use, {});
    }
  }

  // One fault a name: its first read, or else its first mention.
  void ReportUndefined(UseId use, bool is_read) {
    const Fault fault = FaultAt(
        is_read ? FaultKind::kUndefinedValue : FaultKind::kStaleReference, use);
    const auto [entry, added] =
        undefined_.try_emplace(module_.value(use), findings_.faults.size());
    if (added) {
      findings_.faults.push_back(fault);
    } else if (is_read && findings_.faults[entry->second].kind ==
                              FaultKind::kStaleReference) {
      findings_.faults[entry->second] = fault;
    }
  }

  const Module& module_;
  Findings& findings_;
  IdVector<NodeId, bool> passed_;
  absl::flat_hash_map<ValueId, size_t> undefined_;  // To its place in `faults`.
};

}  // namespace

void FindUseFaults(const Module& module, Findings& findings) {
  UseFaultFinder(module, findings).Run();
}

}  // namespace namekeep::internal
