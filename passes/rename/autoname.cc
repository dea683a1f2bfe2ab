#include "namekeep/passes/autoname.h"

#include <utility>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/names/scoped_names.h"
#include "namekeep/ir/walk.h"
#include "namekeep/passes/rename/derived_names.h"
#include "namekeep/passes/rename/renaming.h"
#include "namekeep/passes/rename/serial_names.h"
#include "namekeep/passes/rename/taken_names.h"
#include "namekeep/passes/report/diagnostic_list.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

// Values of one name that can meet are renamed alike or not at all, since a
// runtime may tell duplicates apart otherwise than the IR does.
struct Families {
  IdVector<ValueId, ValueId> heads;  // Invalid where the name says something.
  IdVector<ValueId, bool> stays;     // For a head.
};

Families FindFamilies(const Module& module) {
  Families families = {IdVector<ValueId, ValueId>(module.value_ids().size()),
                       IdVector<ValueId, bool>(module.value_ids().size())};
  internal::ScopedNames<ValueId> visible(module.names().size());
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kLeaveGraph) visible.LeaveScope();
    if (step.event != WalkStep::kEnterGraph) continue;
    visible.EnterScope();
    ForEachDefinition(module, step.graph, [&](ValueId value) {
      if (!internal::IsSerialName(module.name(value))) return;
      if (!visible.Get(module.name_id(value)).valid()) {
        visible.Set(module.name_id(value), value);
      }
      const ValueId head = visible.Get(module.name_id(value));
      families.heads[value] = head;
      if (module.is_pinned(value) || module.is_interface(value)) {
        families.stays[head] = true;
      }
    });
  }
  return families;
}

// An unnamed node stays so, but has a title all the same, for its values' sake.
IdVector<NodeId, NameId> PlanNodeNames(Module& module,
                                       const internal::DerivedNames& derived,
                                       internal::Renaming& renaming) {
  NameAllocator allocator = internal::AllocatorBesideAllNames(module);
  IdVector<NodeId, NameId> titles(module.node_ids().size());
  IdVector<NameId, NodeId> last_holders(module.names().size());
  internal::ForEachHolder(
      module, HolderKind::kNode, [&](Holder holder, GraphId graph) {
        const NodeId node = holder.node();
        const NameId name = module.name_id(node);
        if (name.valid() && !internal::IsSerialName(module.name(node))) {
          titles[node] = name;
          return;
        }
        if (internal::IsPinned(module, holder)) {
          titles[node] = name.valid()
                             ? name
                             : module.names().Intern(derived.ForNode(node));
          return renaming.NotePinned(holder);
        }
        const NodeId twin =
            name.valid() ? std::exchange(last_holders[name], node) : NodeId();
        titles[node] = twin.valid() && module.graph(twin) == graph
                           ? titles[twin]
                           : allocator.Allocate(
                                 module.names().Intern(derived.ForNode(node)));
        if (name.valid()) renaming.Plan(holder, titles[node]);
      });
  return titles;
}

}  // namespace

absl::StatusOr<PassResult> AutonamePass::Run(Module& module) {
  const internal::DerivedNames derived(module);
  internal::Renaming renaming(module);
  const IdVector<NodeId, NameId> titles =
      PlanNodeNames(module, derived, renaming);

  const Families families = FindFamilies(module);
  NameAllocator allocator = internal::AllocatorBesideAllNames(module);
  internal::ForEachHolder(
      module, HolderKind::kValue, [&](Holder holder, GraphId /*graph*/) {
        const ValueId head = families.heads[holder.value()];
        if (!head.valid()) return;
        if (module.is_pinned(holder.value())) renaming.NotePinned(holder);
        if (families.stays[head]) return;
        renaming.Plan(holder, head == holder.value()
                                  ? allocator.Allocate(module.names().Intern(
                                        derived.ForValue(head, titles)))
                                  : renaming.NewName(Holder(head)));
      });

  internal::DiagnosticList diagnostics(options_.max_diagnostics_per_code);
  NK_ASSIGN_OR_RETURN(PassResult result,
                      std::move(renaming).Apply(diagnostics));
  result.diagnostics = std::move(diagnostics).Finish();
  return result;
}

}  // namespace namekeep
