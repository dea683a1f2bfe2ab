#include "namekeep/passes/node_replacer.h"

#include <cstddef>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/names/scoped_names.h"
#include "namekeep/ir/walk.h"
#include "namekeep/passes/analysis/liveness.h"

namespace namekeep {
namespace {

void Redirect(Module& module, ValueId from, ValueId to) {
  while (!module.uses(from).empty()) {
    module.SetUse(*module.uses(from).begin(), to);
  }
}

bool IsMereCopy(const Module& module, NodeId node,
                absl::Span<const ValueId> values) {
  return values.size() == 1 && module.operands(node) == values &&
         dialects::OperatorOf(module, node).role == dialects::Role::kCopy;
}

// Goes by the uses: a search of a wide node for each merge would be quadratic.
bool IsReadBy(const Module& module, ValueId value, NodeId node) {
  if (!node.valid()) return false;
  for (const UseId use : module.uses(value)) {
    if (module.user(use) == node) return true;
  }
  return false;
}

}  // namespace

NodeReplacer::Roles NodeReplacer::RolesOf(ValueId value) {
  if (roles_.has_value()) return roles_->GetOrDefault(value);
  auto& roles = roles_.emplace(module_.value_ids().size());
  internal::ScopedNames<ValueId> visible(module_.names().size());
  for (const WalkStep& step : Walk(module_)) {
    if (step.event == WalkStep::kLeaveGraph) visible.LeaveScope();
    if (step.event != WalkStep::kEnterGraph) continue;
    visible.EnterScope();
    ForEachDefinition(module_, step.graph, [&](ValueId each) {
      if (!module_.name_id(each).valid()) return;
      if (const ValueId other = visible.Get(module_.name_id(each));
          other.valid() && !module_.are_tied(other, each)) {
        roles[other].is_contested = true;
        roles[each].is_contested = module_.graph(other) == step.graph;
      }
      visible.Set(module_.name_id(each), each);
    });
  }
  for (const UseId use : module_.use_ids()) {
    if (!module_.value(use).valid()) continue;
    Roles& own = roles[module_.value(use)];
    own.is_returned |= module_.kind(use) == UseKind::kOutput;
    own.is_annotated |= module_.kind(use) == UseKind::kAnnotation;
  }
  return roles[value];
}

bool NodeReplacer::IsNew(ValueId value, ValueId first_new) const {
  return !(value < first_new) && !module_.name_id(value).valid();
}

// Whether `value` can be an output of `graph`, and if need be take another
// name.
bool NodeReplacer::CanStandIn(ValueId value, GraphId graph, bool takes_name) {
  if (module_.graph(value) != graph || RolesOf(value).is_returned) return false;
  if (takes_name && (module_.is_interface(value) || module_.is_pinned(value) ||
                     !module_.tied_values(value).empty())) {
    return false;
  }
  return module_.kind(value) == ValueKind::kResult ||
         (module_.kind(value) == ValueKind::kInitializer &&
          graph == module_.main_graph() &&
          !module_.tensor(module_.data(value)).sparse_values.valid());
}

bool NodeReplacer::CanMerge(ValueId result, ValueId value) {
  if (options_.keeps_every_name) {
    return !module_.name_id(result).valid() || module_.are_tied(result, value);
  }
  const bool name_must_survive =
      module_.is_interface(result) || module_.is_pinned(result);
  const Roles old = RolesOf(result);
  const Roles other = RolesOf(value);
  if (result == value || module_.kind(value) == ValueKind::kUndefined ||
      module_.kind(value) == ValueKind::kVariable ||
      !module_.tied_values(result).empty() || old.is_contested ||
      other.is_contested || old.is_annotated ||
      (name_must_survive && other.is_annotated)) {
    return false;
  }
  if ((old.is_returned || name_must_survive) &&
      !CanStandIn(value, module_.graph(result), name_must_survive)) {
    return false;
  }
  // In a cycle, that read would stay behind after the others had moved.
  return !IsReadBy(module_, result, module_.producer(value));
}

bool NodeReplacer::Merge(ValueId result, ValueId value) {
  if (!CanMerge(result, value)) return false;
  if (options_.keeps_every_name) {
    Redirect(module_, result, value);
    return true;
  }
  if (!module_.ReplaceAllUses(result, value, {NameHandover::kOnlyIfNeeded, {}})
           .ok()) {
    return false;
  }
  if (RolesOf(result).is_returned) roles_->Grow(value).is_returned = true;
  return true;
}

bool NodeReplacer::CanBecomeInitializer(ValueId result) {
  return module_.tied_values(result).empty() && !RolesOf(result).is_contested &&
         (module_.graph(result) == module_.main_graph() ||
          !RolesOf(result).is_returned);
}

std::string_view NodeReplacer::CopyKindFor(ValueId result) const {
  return !options_.copy_kind.empty()
             ? options_.copy_kind
             : dialects::CopyKindFor(module_, module_.graph(result), result);
}

NodeId NodeReplacer::Succeed(ValueId result, ValueId value, ValueId first_new) {
  const NodeId node = module_.producer(result);
  const bool is_new = IsNew(value, first_new);
  if (is_new && module_.kind(value) == ValueKind::kInitializer &&
      !options_.keeps_every_name && CanBecomeInitializer(result)) {
    module_.MakeInitializer(result, module_.data(value));
    Redirect(module_, value, result);
    return {};
  }
  // Where every weight is an input, a new one can take the name.
  if (is_new && module_.kind(value) == ValueKind::kInput &&
      module_.graph(value) == module_.graph(node) && CanMerge(result, value)) {
    module_.SetName(value, module_.name_id(result));
    module_.SetName(result, NameId());
    module_.NoteSuccession(
        {Holder(result), Holder(value), /*takes_name=*/true});
    Redirect(module_, result, value);
    return {};
  }
  if (!is_new || !module_.producer(value).valid() ||
      module_.graph(value) != module_.graph(node)) {
    if (Merge(result, value)) return {};
    value = module_.results(
        module_.InsertNodeBefore(node, CopyKindFor(result), {value}))[0];
  }
  module_.SwapResults(result, value);
  Redirect(module_, value, result);
  return module_.producer(result);
}

bool NodeReplacer::Replace(NodeId node, absl::Span<const ValueId> values,
                           ValueId first_new) {
  const internal::SmallList<ValueId> results(module_.results(node).begin(),
                                             module_.results(node).end());
  internal::SmallList<ValueId> fresh(values.begin(), values.end());
  if (!options_.keeps_every_name && results.size() == 1 && results[0].valid() &&
      IsMereCopy(module_, node, fresh)) {
    return Merge(results[0], fresh[0]) && module_.EraseNode(node).ok();
  }
  fresh.resize(results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    if (!results[i].valid()) continue;
    if (!fresh[i].valid()) {
      if (internal::IsNeeded(module_, results[i])) return false;
    } else if (!IsNew(fresh[i], first_new) && CopyKindFor(results[i]).empty() &&
               !CanMerge(results[i], fresh[i])) {
      return false;
    }
  }
  NodeId heir;
  // A new value that is given twice has become the first of its results.
  absl::flat_hash_map<ValueId, ValueId> taken;
  for (size_t i = 0; i < results.size(); ++i) {
    if (!results[i].valid() || !fresh[i].valid()) continue;
    const auto earlier = taken.find(fresh[i]);
    const NodeId producer =
        Succeed(results[i], earlier != taken.end() ? earlier->second : fresh[i],
                earlier != taken.end() ? ValueId() : first_new);
    if (i + 1 < results.size() && module_.producer(fresh[i]) == node) {
      taken.emplace(fresh[i], results[i]);
    }
    if (!heir.valid()) heir = producer;
  }
  if (heir.valid()) module_.Inherit(heir, node);
  return module_.EraseNode(node).ok();
}

}  // namespace namekeep
