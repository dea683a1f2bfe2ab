#include "namekeep/passes/fix/unique_names.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/walk.h"
#include "namekeep/names/core/name_contest.h"
#include "namekeep/support/arrays/array_allocator.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::internal {
namespace {

// A list of regions shares one label, and must not multiply its length.
constexpr size_t kMaxGraphStemBytes = 64;

// A new name differs from every name of its kind anywhere in the module. So it
// can capture no read, and takes no part in any later contest.
class Uniquifier {
 public:
  Uniquifier(Module& module, UniqueNameRules rules, NameGenerator* generator)
      : module_(module),
        rules_(rules),
        generator_(generator != nullptr ? *generator : default_generator_),
        naming_(module.rules()),
        contest_(module.names().size(), rules.across_model),
        node_name_homes_(module.names().size()),
        fates_(module.value_ids().size(), kOpen) {}

  NameMap Run() && {
    for (const ValueId value : rules_.yielding) {
      if (!module_.is_pinned(value)) fates_[value] = kLoses;
    }
    for (const NodeId node : module_.node_ids()) {
      if (module_.is_pinned(node)) {
        pinned_node_names_.emplace(module_.graph(node), module_.name_id(node));
      }
    }
    // Room that stays untouched costs nothing, and growing would cost a copy.
    renames_.reserve(module_.value_ids().size() + module_.node_ids().size());
    AdviseHugePages(renames_.data(), renames_.capacity() * sizeof(Rename));
    for (const WalkStep& step : Walk(module_)) {
      if (step.event == WalkStep::kLeaveGraph) contest_.LeaveScope();
      if (step.event != WalkStep::kEnterGraph) continue;
      contest_.EnterScope();
      NameGraph(step.graph);
      NameNodes(step.graph);
      SettleValueNames(step.graph);
      if (has_losers_) RenameValues(step.graph);
    }
    NameSignatures();
    return std::move(renames_);
  }

 private:
  enum Fate : uint8_t { kOpen, kKeeps, kLoses };

  // Made when the first holder of its kind needs a name, which often none does.
  template <typename Tag>
  NameAllocator& AllocatorFor(IdRange<Id<Tag>> ids,
                              std::optional<NameAllocator>& allocator) {
    if (allocator.has_value()) return *allocator;
    allocator.emplace(module_.names(), naming_.suffix_separator);
    // Erased ones too, since side files may still mention them.
    for (const Id<Tag> id : ids) allocator->Reserve(module_.name_id(id));
    return *allocator;
  }

  // The default generator would only return a copy of it.
  bool IsOwnStem(NameId name) const {
    return name.valid() && &generator_ == &default_generator_;
  }

  template <typename Tag>
  NameId NewName(Id<Tag> id, std::string_view stem, std::string_view fallback,
                 NameAllocator& allocator) {
    if (stem.empty()) stem = fallback;
    return allocator.Allocate(stem == module_.name(id)
                                  ? module_.name_id(id)
                                  : module_.names().Intern(stem));
  }

  template <typename Tag>
  void Apply(Id<Tag> id, NameId name) {
    renames_.push_back({Holder(id), module_.name_id(id), name});
    module_.SetName(id, name);
  }

  bool MayStayUnnamed() const {
    return rules_.keep_unnamed && !naming_.names_required;
  }

  void NameGraph(GraphId graph) {
    if (module_.name_id(graph).valid() || !naming_.graphs_have_names ||
        module_.role(graph) == GraphRole::kFunction || MayStayUnnamed()) {
      return;
    }
    Apply(graph,
          NewName(graph, TruncateUtf8(module_.label(graph), kMaxGraphStemBytes),
                  graph == module_.main_graph() ? "main" : "graph",
                  AllocatorFor(module_.graph_ids(), new_graph_names_)));
  }

  // No caller can be relying on a key that is not there.
  void NameSignatures() {
    NameAllocator keys(module_.names(), naming_.suffix_separator);
    for (const SignatureId id : module_.signatures()) {
      keys.Reserve(module_.name_id(id));
    }
    for (const SignatureId id : module_.signatures()) {
      if (module_.role(id) == SignatureRole::kKey &&
          !module_.name_id(id).valid()) {
        Apply(id, NewName(id, "", "serving_default", keys));
      }
    }
  }

  // In batches, whose cache misses the allocator can overlap.
  template <typename Tag>
  void RenameAll(const std::vector<Id<Tag>>& losers, NameAllocator& allocator) {
    constexpr size_t kBatch = 32;
    std::array<NameId, kBatch> stems;
    for (size_t first = 0; first < losers.size(); first += kBatch) {
      const auto batch = absl::MakeConstSpan(losers).subspan(first, kBatch);
      for (size_t i = 0; i < batch.size(); ++i) {
        stems[i] = module_.name_id(batch[i]);
      }
      ExpectStems(allocator, {stems.data(), batch.size()});
      for (const Id<Tag> loser : batch) RenameLoser(loser, allocator);
    }
  }

  void NameNodes(GraphId graph) {
    std::vector<NodeId> losers;
    for (const NodeId node : module_.nodes(graph)) {
      if (!module_.is_pinned(node) && NeedsNewName(node)) {
        losers.push_back(node);
      }
    }
    if (losers.empty()) return;
    RenameAll(losers, AllocatorFor(module_.node_ids(), new_node_names_));
  }

  bool NeedsNewName(NodeId node) {
    const NameId name = module_.name_id(node);
    if (!name.valid()) {
      return !rules_.keep_unnamed && naming_.nodes_have_names;
    }
    const GraphId graph = module_.graph(node);
    if (!pinned_node_names_.empty() &&
        pinned_node_names_.contains({graph, name})) {
      return true;
    }
    const GraphId home = std::exchange(node_name_homes_[name], graph);
    return rules_.across_model ? home.valid() : home == graph;
  }

  void RenameLoser(NodeId node, NameAllocator& allocator) {
    const NameId name = module_.name_id(node);
    Apply(node, IsOwnStem(name)
                    ? allocator.Allocate(name)
                    : NewName(node, generator_.GenerateNodeName(module_, node),
                              "node", allocator));
  }

  // Lets the graph's values claim their names, the strongest claim first.
  void SettleValueNames(GraphId graph) {
    ForEachDefinition(module_, graph, [&](ValueId value) {
      if (module_.is_pinned(value)) Claim(value);
    });
    if (module_.is_entry(graph)) {
      for (const ValueId value : module_.inputs(graph)) Claim(value);
      for (const ValueId value : module_.outputs(graph)) {
        if (value.valid() && module_.kind(value) != ValueKind::kUndefined) {
          Claim(value);
        }
      }
    }
    if (naming_.last_definition_keeps_name) {
      std::vector<ValueId> values;
      ForEachDefinition(module_, graph,
                        [&](ValueId value) { values.push_back(value); });
      for (const ValueId input : module_.inputs(graph)) Claim(input);
      for (auto value = values.rbegin(); value != values.rend(); ++value) {
        Claim(*value);
      }
      return;
    }
    const auto initializers = module_.initializers(graph);
    for (auto value = initializers.rbegin(); value != initializers.rend();
         ++value) {
      Claim(*value);
    }
    ForEachDefinition(module_, graph, [&](ValueId value) { Claim(value); });
  }

  void Claim(ValueId value) {
    if (fates_[value] != kOpen) return;
    const Fate fate = TryToKeep(value) ? kKeeps : kLoses;
    fates_[value] = fate;
    has_losers_ |= fate == kLoses;
    for (const ValueId tied : module_.tied_values(value)) fates_[tied] = fate;
  }

  bool TryToKeep(ValueId value) {
    const NameId name = module_.name_id(value);
    if (!name.valid()) return MayStayUnnamed();
    if (!module_.is_pinned(value)) return contest_.Claim(name);
    contest_.Occupy(name);
    return true;
  }

  void RenameValues(GraphId graph) {
    std::vector<ValueId> losers;
    ForEachDefinition(module_, graph, [&](ValueId value) {
      if (fates_[value] == kLoses) losers.push_back(value);
    });
    if (losers.empty()) return;
    RenameAll(losers, AllocatorFor(module_.value_ids(), new_value_names_));
  }

  void RenameLoser(ValueId value, NameAllocator& allocator) {
    if (fates_[value] != kLoses) return;  // It went with a tied value.
    const NameId name =
        IsOwnStem(module_.name_id(value))
            ? allocator.Allocate(module_.name_id(value))
            : NewName(value, generator_.GenerateValueName(module_, value), "v",
                      allocator);
    const auto tied = module_.tied_values(value);
    for (const ValueId member :
         tied.empty() ? absl::MakeConstSpan(&value, 1) : tied) {
      Apply(member, name);
      fates_[member] = kKeeps;
    }
  }

  Module& module_;
  UniqueNameRules rules_;
  DefaultNameGenerator default_generator_;
  NameGenerator& generator_;
  const NamingRules& naming_;
  std::optional<NameAllocator> new_value_names_;
  std::optional<NameAllocator> new_node_names_;
  std::optional<NameAllocator> new_graph_names_;
  NameContest contest_;
  IdVector<NameId, GraphId> node_name_homes_;  // The last graph with the name.
  absl::flat_hash_set<std::pair<GraphId, NameId>> pinned_node_names_;
  IdVector<ValueId, Fate> fates_;
  bool has_losers_ = !rules_.yielding.empty();
  NameMap renames_;
};

}  // namespace

NameMap MakeNamesUnique(Module& module, UniqueNameRules rules,
                        NameGenerator* generator) {
  return Uniquifier(module, rules, generator).Run();
}

}  // namespace namekeep::internal
