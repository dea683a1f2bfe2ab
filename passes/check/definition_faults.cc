#include "namekeep/passes/check/definition_faults.h"

#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/names/scoped_names.h"
#include "namekeep/ir/walk.h"
#include "namekeep/passes/analysis/constants.h"
#include "namekeep/passes/analysis/region_reads.h"
#include "namekeep/passes/analysis/sorted_order.h"
#include "namekeep/passes/check/signature_names.h"

namespace namekeep::internal {
namespace {

class DefinitionFaultFinder {
 public:
  DefinitionFaultFinder(const Module& module, Findings& findings,
                        bool checks_nodes)
      : module_(module),
        findings_(findings),
        checks_nodes_(checks_nodes),
        rules_(module.rules()),
        visible_(module.names().size()),
        holders_(module.value_ids().size()),
        node_holders_(checks_nodes ? module.names().size() : 0),
        locator_(module),
        sorted_order_(module),
        region_reads_(module) {}

  void Run() {
    for (const WalkStep& step : Walk(module_)) {
      if (step.event == WalkStep::kLeaveGraph) visible_.LeaveScope();
      if (step.event != WalkStep::kEnterGraph) continue;
      visible_.EnterScope();
      CheckGraph(step.graph);
      if (checks_nodes_) {
        for (const NodeId node : module_.nodes(step.graph)) CheckNode(node);
      }
      ForEachDefinition(module_, step.graph,
                        [&](ValueId value) { CheckValue(value); });
    }
  }

 private:
  // Kept with a graph's first definition of a name.
  struct Holders {
    ValueId latest;  // The latest so far in the same graph.
    ValueId outer;   // The first in the nearest enclosing graph that has one.
  };

  void Report(FaultKind kind, NameId name, FaultPlace subject,
              FaultPlace other = {}, bool repairable = true) {
    if (IsHarmless(rules_, kind)) {
      findings_.reused_names += kind == FaultKind::kDuplicateValue ? 1 : 0;
    } else {
      findings_.faults.push_back(
          {kind, repairable, Reading::kInOrder, name, subject, other});
    }
  }

  void CheckGraph(GraphId graph) {
    if (module_.role(graph) == GraphRole::kFunction) {
      const auto [first, added] =
          functions_.try_emplace(module_.label(graph), graph);
      if (!added) {
        Report(FaultKind::kDuplicateFunction, NameId(), graph, first->second,
               false);
      }
    } else if (rules_.names_required && !module_.name_id(graph).valid()) {
      Report(graph == module_.main_graph() ? FaultKind::kUnnamedMainGraph
                                           : FaultKind::kUnnamedRegion,
             NameId(), graph);
    }
  }

  void CheckNode(NodeId node) {
    const NameId name = module_.name_id(node);
    if (!name.valid()) {
      findings_.unnamed_nodes +=
          rules_.nodes_have_names && !module_.is_pinned(node) ? 1 : 0;
      return;
    }
    NodeId& holder = node_holders_[name];
    if (!holder.valid() || module_.graph(holder) != module_.graph(node)) {
      holder = node;
      return;
    }
    const bool holder_is_constant = dialects::IsConstantNode(module_, holder);
    const bool is_constant = dialects::IsConstantNode(module_, node);
    Report(holder_is_constant || is_constant ? FaultKind::kDuplicateConstantNode
                                             : FaultKind::kDuplicateNode,
           name, node, holder,
           !module_.is_pinned(node) || !module_.is_pinned(holder));
    // The next namesake must meet this node, where the clash is the worse one.
    if (holder_is_constant && !is_constant) holder = node;
  }

  void CheckValue(ValueId value) {
    const NameId name = module_.name_id(value);
    if (module_.is_pinned(value)) ++findings_.pinned_values;
    if (!name.valid()) {
      if (rules_.names_required || rules_.value_names_expected) {
        Report(FaultKind::kUnnamedValue, name, value);
      } else {
        ++findings_.unnamed_values;
      }
      return;
    }
    const ValueId first = visible_.Get(name);
    if (first.valid() && module_.graph(first) == module_.graph(value)) {
      ReportDuplicate(value, first, holders_[first].latest);
      holders_[first].latest = value;
      return;
    }
    visible_.Set(name, value);
    holders_[value] = {value, first};
    if (!first.valid() || module_.are_tied(value, first)) return;
    if (module_.is_pinned(value)) {
      findings_.pinned_shadows.push_back(value);
    } else if (module_.kind(value) == ValueKind::kResult) {
      ReportShadowingResult(value, first);
    } else {
      ReportShadowingArgument(value, first);
    }
  }

  void ReportDuplicate(ValueId value, ValueId first, ValueId previous) {
    const NameId name = module_.name_id(value);
    if (!rules_.links_by_name) {
      if (!module_.are_tied(value, first)) {
        Report(FaultKind::kDuplicateValue, name, value, first,
               !module_.is_pinned(value) || !module_.is_pinned(first));
      }
      return;
    }
    if (module_.are_tied(value, first)) {
      if (!module_.producer(value).valid()) {
        Report(FaultKind::kAmbiguousDefault, name, value, first, false);
      }
      return;
    }
    if (module_.is_pinned(value)) {
      if (module_.is_pinned(first)) pinned_holders_.try_emplace(first, first);
      const auto [pinned, added] = pinned_holders_.try_emplace(first, value);
      if (!added) {
        Report(FaultKind::kDuplicateValue, name, value, pinned->second, false);
        return;
      }
    }
    if (IsConstant(module_, value) && IsConstant(module_, previous)) {
      Report(KindOfConstantClash(previous, value), name, value, previous);
      return;
    }
    const bool overrides_input = IsConstant(module_, value) &&
                                 module_.kind(previous) == ValueKind::kInput;
    Report(overrides_input ? FaultKind::kConstantRedefinesInput
                           : FaultKind::kDuplicateValue,
           name, value, first);
  }

  FaultKind KindOfConstantClash(ValueId earlier, ValueId later) {
    if (data_.Same(earlier, later)) {
      return FaultKind::kDuplicateConstant;
    }
    if (!module_.producer(later).valid()) {
      return FaultKind::kConflictingInitializers;
    }
    // A runtime that lets the last win may put sparse initializers last of all.
    const TensorId data = module_.data(earlier);
    const bool is_sparse =
        data.valid() && module_.tensor(data).sparse_values.valid();
    return module_.graph(later) == module_.main_graph() && !is_sparse
               ? FaultKind::kConflictingConstants
               : FaultKind::kOtherConflict;
  }

  // `value` hides the outer one from its own region, so a read is a sibling's.
  bool SiblingReads(ValueId value, ValueId outer) {
    const NodeId owner = module_.parent_node(module_.graph(value));
    return owner.valid() &&
           (region_reads_.IsReadWithin(outer, owner) ||
            region_reads_.IsReadWithin(holders_[outer].latest, owner));
  }

  // For an input or an initializer.
  void ReportShadowingArgument(ValueId value, ValueId outer) {
    const bool sibling_reads = module_.kind(value) == ValueKind::kInitializer &&
                               SiblingReads(value, outer);
    Report(sibling_reads ? FaultKind::kShadowsForSibling
                         : FaultKind::kShadowsHarmlessly,
           module_.name_id(value), value, outer);
  }

  // Every enclosing graph that has the name counts; the worst is reported.
  void ReportShadowingResult(ValueId value, ValueId nearest) {
    FaultKind worst = FaultKind::kShadowsHarmlessly;
    ValueId culprit = nearest;
    GraphId child = module_.graph(value);
    for (ValueId outer = nearest;
         outer.valid() && worst != FaultKind::kShadowsEarlier;
         outer = holders_[outer].outer) {
      while (module_.enclosing_graph(child) != module_.graph(outer)) {
        child = module_.enclosing_graph(child);
      }
      const FaultKind kind = ShadowKind(outer, module_.parent_node(child));
      if (kind < worst) {
        worst = kind;
        culprit = outer;
      }
    }
    // Where a runtime inlines a function, its constants are initializers.
    if (IsConstant(module_, value) &&
        module_.role(module_.root_graph(child)) == GraphRole::kFunction) {
      if (SiblingReads(value, nearest)) {
        worst = FaultKind::kShadowsForSibling;
        culprit = nearest;
      } else if (worst == FaultKind::kShadowsEarlier) {
        worst = FaultKind::kShadowsInFunction;
      }
    }
    Report(worst, module_.name_id(value), value, culprit);
  }

  // `owner` is the node of the outer value's graph that holds the shadow.
  FaultKind ShadowKind(ValueId outer, NodeId owner) {
    const NodeId producer = module_.producer(outer);
    if (!owner.valid() || producer == owner) {
      return FaultKind::kShadowsHarmlessly;
    }
    if (!producer.valid() ||
        locator_.Position(producer) < locator_.Position(owner)) {
      return FaultKind::kShadowsEarlier;
    }
    return sorted_order_.Precedes(producer, owner)
               ? FaultKind::kShadowsSortedAhead
               : FaultKind::kShadowsLater;
  }

  const Module& module_;
  DataComparer data_{module_};
  Findings& findings_;
  bool checks_nodes_;
  const NamingRules& rules_;
  ScopedNames<ValueId> visible_;
  IdVector<ValueId, Holders> holders_;
  // From a graph's first definition of a name to its first pinned one.
  absl::flat_hash_map<ValueId, ValueId> pinned_holders_;
  IdVector<NameId, NodeId> node_holders_;
  absl::flat_hash_map<std::string_view, GraphId> functions_;
  Locator locator_;
  SortedOrder sorted_order_;
  RegionReads region_reads_;
};

}  // namespace

void FindDefinitionFaults(const Module& module, Findings& findings) {
  DefinitionFaultFinder(module, findings, /*checks_nodes=*/true).Run();
  FindSignatureFaults(module, findings);
}

void FindDefinitionFaultsOfValues(const Module& module, Findings& findings) {
  DefinitionFaultFinder(module, findings, /*checks_nodes=*/false).Run();
  FindSignatureFaults(module, findings);
}

}  // namespace namekeep::internal
