#include "namekeep/passes/rename/collisions.h"

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/names/scoped_names.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/ir/walk.h"
#include "namekeep/passes/check/signature_names.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::internal {
namespace {

using MaybeHolder = std::optional<Holder>;

// Enough of the holders that are to share a name to judge the next one by.
struct Group {
  MaybeHolder first;
  MaybeHolder odd;    // Its old name is not the first's.
  MaybeHolder loner;  // It must stand alone.
};

class CollisionFinder {
 public:
  CollisionFinder(const Module& module, absl::FunctionRef<Fate(Holder)> fate)
      : module_(module),
        fate_(fate),
        locator_(module),
        groups_(module.names().size()) {}

  absl::Status CheckValues() {
    absl::flat_hash_map<GraphId, std::vector<ValueId>> undefined;
    for (const ValueId value : module_.value_ids()) {
      if (module_.kind(value) == ValueKind::kUndefined) {
        undefined[module_.graph(value)].push_back(value);
      }
    }
    for (const WalkStep& step : Walk(module_)) {
      if (step.event == WalkStep::kLeaveGraph) groups_.LeaveScope();
      if (step.event != WalkStep::kEnterGraph) continue;
      groups_.EnterScope();
      if (const auto found = undefined.find(step.graph);
          found != undefined.end()) {
        for (const ValueId value : found->second) Join(Holder(value));
      }
      ForEachDefinition(module_, step.graph,
                        [&](ValueId value) { Join(Holder(value)); });
      if (has_pinned_shadow_) CheckCaptures(step.graph);
      NK_RETURN_IF_ERROR(status_);
    }
    return absl::OkStatus();
  }

  absl::Status CheckOthers(HolderKind kind) {
    std::map<Place, std::vector<Holder>> by_place;
    ForEachHolder(module_, kind, [&](Holder holder, GraphId graph) {
      by_place[PlaceOf(holder, graph)].push_back(holder);
    });
    for (const auto& [place, holders] : by_place) {
      groups_.EnterScope();
      for (const Holder holder : holders) Join(holder);
      groups_.LeaveScope();
    }
    return status_;
  }

 private:
  // Holders of one kind can meet if this is equal.
  using Place = std::pair<GraphId, SignatureScope>;
  Place PlaceOf(Holder holder, GraphId graph) const {
    if (holder.signature().valid()) {
      return {GraphId(), ScopeOf(module_, holder.signature())};
    }
    return {holder.graph().valid() ? GraphId() : graph, SignatureScope()};
  }

  // The unnamed were never namesakes.
  bool WereNamesakes(Holder a, Holder b) const {
    const NameId name = NameOf(module_, a);
    return name.valid()
               ? name == NameOf(module_, b)
               : a.value().valid() && module_.are_tied(a.value(), b.value());
  }

  MaybeHolder RivalIn(const Group& group, Holder holder) const {
    const bool alone = fate_(holder).must_stand_alone;
    for (const MaybeHolder& member :
         {alone ? group.first : group.loner, alone ? group.odd : group.loner}) {
      if (member.has_value() && !WereNamesakes(holder, *member)) return member;
    }
    return std::nullopt;
  }

  void Join(Holder holder) {
    const Fate fate = fate_(holder);
    if (!fate.name.valid() || !status_.ok()) return;
    Group group = groups_.Get(fate.name);
    if (const MaybeHolder rival = RivalIn(group, holder)) {
      if (!MayShadow(holder.value(), rival->value())) {
        return Refuse(*rival, holder);
      }
      has_pinned_shadow_ = true;
      group = {};
    }
    if (!group.first.has_value()) group.first = holder;
    if (NameOf(module_, holder) != NameOf(module_, *group.first)) {
      group.odd = holder;
    }
    if (fate.must_stand_alone) group.loner = holder;
    groups_.Set(fate.name, group);
  }

  // A pinned name does not count as shadowing, but no runtime lets a node
  // define again what is already there.
  bool MayShadow(ValueId inner, ValueId outer) {
    if (!inner.valid() || !module_.is_pinned(inner) ||
        module_.graph(inner) == module_.graph(outer)) {
      return false;
    }
    if (!module_.producer(inner).valid()) return true;
    GraphId region = module_.graph(inner);
    while (module_.enclosing_graph(region) != module_.graph(outer)) {
      region = module_.enclosing_graph(region);
    }
    const NodeId owner = module_.parent_node(region);
    const NodeId producer = module_.producer(outer);
    return owner.valid() && producer.valid() &&
           locator_.Position(producer) >= locator_.Position(owner);
  }

  void CheckCaptures(GraphId graph) {
    const auto check = [&](UseId use) {
      const ValueId value = module_.value(use);
      if (!value.valid() || module_.graph(value) == graph) return;
      const MaybeHolder nearest = groups_.Get(fate_(Holder(value)).name).first;
      if (nearest.has_value() && !WereNamesakes(Holder(value), *nearest) &&
          !module_.IsVisible(nearest->value(), module_.graph(value))) {
        Refuse(Holder(value), *nearest);
      }
    };
    for (const UseId use : module_.output_uses(graph)) check(use);
    for (const UseId use : module_.references(graph)) check(use);
    for (const NodeId node : module_.nodes(graph)) {
      for (size_t i = 0; i < module_.operands(node).size(); ++i) {
        check(module_.operand_use(node, i));
      }
      for (const UseId use : module_.references(node)) check(use);
    }
  }

  UserMessage Explain(Holder outer, Holder inner) {
    if (outer.kind() == HolderKind::kDim) {
      return "; to merge two dimensions, name both, as in " +
             CiteOption("set", "A=B");
    }
    if (outer.kind() != HolderKind::kValue) return "";
    if (module_.kind(outer.value()) == ValueKind::kUndefined) {
      const auto uses = module_.uses(outer.value());
      return uses.empty() ? ""
                          : absl::StrCat(
                                "; the undefined name counts as taken, since "
                                "it is mentioned at ",
                                locator_.Describe(*uses.begin()));
    }
    return module_.graph(outer.value()) == module_.graph(inner.value())
               ? ""
               : "; inside the subgraph, its own value would capture that name";
  }

  void Refuse(Holder earlier, Holder later) {
    if (!status_.ok()) return;
    status_ = FailedPrecondition(
        DescribeHolder(module_, earlier, locator_), " and ",
        DescribeHolder(module_, later, locator_), " would both be called ",
        Quote(module_.names().text(fate_(later).name)),
        Explain(earlier, later));
  }

  const Module& module_;
  absl::FunctionRef<Fate(Holder)> fate_;
  Locator locator_;
  ScopedNames<Group> groups_;
  bool has_pinned_shadow_ = false;
  absl::Status status_;
};

}  // namespace

absl::Status CheckCollisions(const Module& module, HolderKind kind,
                             absl::FunctionRef<Fate(Holder)> fate) {
  if (kind == HolderKind::kTensor) return absl::OkStatus();
  CollisionFinder finder(module, fate);
  return kind == HolderKind::kValue ? finder.CheckValues()
                                    : finder.CheckOthers(kind);
}

absl::Status NameTooLong(const Module& module, Holder holder) {
  Locator locator(module);
  return absl::ResourceExhaustedError(absl::StrCat(
      "the new name of ", DescribeHolder(module, holder, locator),
      " would be longer than the limit of ", kMaxNameBytes, " bytes (1 MiB)"));
}

}  // namespace namekeep::internal
