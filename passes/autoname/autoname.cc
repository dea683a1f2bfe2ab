#include "namekeep/passes/autoname.h"

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/names/scoped_names.h"
#include "namekeep/ir/names/stems.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/ir/walk.h"
#include "namekeep/passes/autoname/derived_names.h"
#include "namekeep/passes/rename/renaming.h"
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

Families FindFamilies(const Module& module,
                      const internal::DerivedNames& derived) {
  Families families = {IdVector<ValueId, ValueId>(module.value_ids().size()),
                       IdVector<ValueId, bool>(module.value_ids().size())};
  internal::ScopedNames<ValueId> visible(module.names().size());
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kLeaveGraph) visible.LeaveScope();
    if (step.event != WalkStep::kEnterGraph) continue;
    visible.EnterScope();
    ForEachDefinition(module, step.graph, [&](ValueId value) {
      const std::string_view name = module.name(value);
      if (derived.StemOf(name) == name &&
          !derived.IsPoor(HolderKind::kValue, name)) {
        return;
      }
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

// A quantiser's names, such as "val_3_scale", keep their suffixes, and all that
// have one stem get one new stem.
class NamePlanner {
 public:
  NamePlanner(Module& module, internal::Renaming& renaming)
      : module_(module),
        renaming_(renaming),
        derived_(module),
        families_(FindFamilies(module, derived_)),
        node_names_(internal::AllocatorBesideAllNames(module)),
        value_names_(internal::AllocatorBesideAllNames(module)),
        titles_(module.node_ids().size()),
        last_holders_(module.names().size()) {}

  void Run() {
    internal::ForEachHolder(
        module_, HolderKind::kNode,
        [&](Holder holder, GraphId /*graph*/) { PlanNode(holder.node()); });
    for (const Holder holder : suffixed_) {
      titles_[holder.node()] = module_.names().Intern(NewStem(
          HolderKind::kNode, derived_.StemOf(module_.name(holder.node()))));
    }
    internal::ForEachHolder(
        module_, HolderKind::kValue,
        [&](Holder holder, GraphId /*graph*/) { PlanValue(holder.value()); });
    for (const Holder holder : suffixed_) FindStem(holder);
    for (const Holder holder : suffixed_) PlanSuffixed(holder);
  }

 private:
  using Stem = std::pair<HolderKind, std::string_view>;

  NameId Allocate(HolderKind kind, std::string_view stem) {
    return (kind == HolderKind::kNode ? node_names_ : value_names_)
        .Allocate(module_.names().Intern(stem));
  }

  // An unnamed node stays so, but has a title all the same, for its values'
  // sake.
  void PlanNode(NodeId node) {
    const Holder holder(node);
    const NameId name = module_.name_id(node);
    const std::string_view stem = derived_.StemOf(module_.name(node));
    if (stem != module_.name(node)) {
      suffixed_.push_back(holder);
      return FindStem(holder);
    }
    if (name.valid() && !derived_.IsPoor(HolderKind::kNode, stem)) {
      titles_[node] = name;
      return;
    }
    if (internal::IsPinned(module_, holder)) {
      titles_[node] =
          name.valid() ? name : module_.names().Intern(derived_.ForNode(node));
      return renaming_.NotePinned(holder);
    }
    const NodeId twin =
        name.valid() ? std::exchange(last_holders_[name], node) : NodeId();
    titles_[node] = twin.valid() && module_.graph(twin) == module_.graph(node)
                        ? titles_[twin]
                        : Allocate(HolderKind::kNode, derived_.ForNode(node));
    if (name.valid()) renaming_.Plan(holder, titles_[node]);
  }

  void PlanValue(ValueId value) {
    const Holder holder(value);
    const std::string_view name = module_.name(value);
    const ValueId head = families_.heads[value];
    if (!head.valid()) return;
    if (derived_.StemOf(name) != name) {
      if (!families_.stays[head]) suffixed_.push_back(holder);
      return;
    }
    if (module_.is_pinned(value)) renaming_.NotePinned(holder);
    NameId new_name = module_.name_id(value);
    if (!families_.stays[head]) {
      new_name = head == value ? Allocate(HolderKind::kValue,
                                          derived_.ForValue(head, titles_))
                               : renaming_.NewName(Holder(head));
      renaming_.Plan(holder, new_name);
    }
    if (derived_.is_quantized()) {
      stems_.try_emplace({HolderKind::kValue, name}, new_name);
    }
  }

  // Where the stem's own holder is gone, the one that took its place serves.
  void FindStem(Holder holder) {
    const std::string_view name =
        module_.names().text(internal::NameOf(module_, holder));
    const Stem stem = {holder.kind(), derived_.StemOf(name)};
    if (internal::IsStandInSuffix(name.substr(stem.second.size())) &&
        derived_.IsPoor(stem.first, stem.second) && !stems_.contains(stem)) {
      stems_[stem] = Allocate(stem.first,
                              holder.node().valid()
                                  ? derived_.ForNode(holder.node())
                                  : derived_.ForValue(holder.value(), titles_));
    }
  }

  // A node may be named after a value, and a value after a node.
  std::string_view NewStem(HolderKind kind, std::string_view stem) const {
    for (const HolderKind each :
         {kind, HolderKind::kValue, HolderKind::kNode}) {
      if (const auto found = stems_.find({each, stem}); found != stems_.end()) {
        return module_.names().text(found->second);
      }
    }
    return stem;
  }

  void PlanSuffixed(Holder holder) {
    const NameId name = internal::NameOf(module_, holder);
    const std::string_view text = module_.names().text(name);
    const std::string new_name =
        internal::WithNewStem(text, [&](std::string_view stem) {
          return internal::BeforeQuantizersSuffix(stem) == stem
                     ? std::optional(NewStem(holder.kind(), stem))
                     : std::nullopt;
        }).value_or(std::string(text));
    if (new_name == text || new_name.size() > kMaxNameBytes ||
        internal::IsPinned(module_, holder)) {
      return;
    }
    NameId& given = given_[{holder.kind(), text}];
    if (!given.valid()) given = Allocate(holder.kind(), new_name);
    renaming_.Plan(holder, given);
  }

  Module& module_;
  internal::Renaming& renaming_;
  const internal::DerivedNames derived_;
  const Families families_;
  NameAllocator node_names_;
  NameAllocator value_names_;
  IdVector<NodeId, NameId> titles_;
  IdVector<NameId, NodeId> last_holders_;
  std::vector<Holder> suffixed_;
  absl::flat_hash_map<Stem, NameId> stems_;
  absl::flat_hash_map<Stem, NameId> given_;  // By the whole old name.
};

}  // namespace

absl::StatusOr<PassResult> AutonamePass::Run(Module& module) {
  internal::Renaming renaming(module);
  NamePlanner(module, renaming).Run();
  internal::DiagnosticList diagnostics(options_.max_diagnostics_per_code);
  NK_ASSIGN_OR_RETURN(PassResult result,
                      std::move(renaming).Apply(diagnostics));
  result.diagnostics = std::move(diagnostics).Finish();
  return result;
}

}  // namespace namekeep
