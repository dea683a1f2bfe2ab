// The functions of Module that change what is connected to what.

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/module.h"

namespace namekeep {

void Module::LinkNode(NodeId node, NodeId anchor) {
  Touch();
  internal::NodeRecord& record = nodes_[node];
  internal::GraphRecord& home = graphs_[record.graph];
  NodeId& before_anchor =
      anchor.valid() ? nodes_[anchor].previous : home.last_node;
  record.next = anchor;
  record.previous = std::exchange(before_anchor, node);
  (record.previous.valid() ? nodes_[record.previous].next : home.first_node) =
      node;
}

void Module::UnlinkNode(NodeId node) {
  Touch();
  const internal::NodeRecord& record = nodes_[node];
  internal::GraphRecord& home = graphs_[record.graph];
  (record.previous.valid() ? nodes_[record.previous].next : home.first_node) =
      record.next;
  (record.next.valid() ? nodes_[record.next].previous : home.last_node) =
      record.previous;
}

absl::Status Module::MoveNodeBefore(NodeId node, NodeId anchor) {
  if (is_erased(node) || (anchor.valid() && graph(anchor) != graph(node))) {
    return absl::FailedPreconditionError(absl::StrCat(
        "node ", Quote(name(node)), " can move only within its own graph"));
  }
  if (node == anchor || next(node) == anchor) return absl::OkStatus();
  UnlinkNode(node);
  LinkNode(node, anchor);
  return absl::OkStatus();
}

void Module::Retarget(UseId use, ValueId value) {
  Touch();
  internal::UseRecord& record = uses_[use];
  const bool exposes = record.kind == UseKind::kSignature ||
                       (record.kind == UseKind::kOutput &&
                        !enclosing_graph(GraphId(record.owner)).valid());
  if (const ValueId old = std::exchange(use_values_[use], value); old.valid()) {
    (record.previous.valid() ? uses_[record.previous].next
                             : values_[old].first_use) = record.next;
    if (record.next.valid()) uses_[record.next].previous = record.previous;
    if (exposes) --values_[old].exposures;
  }
  record.previous = record.next = UseId();
  if (!value.valid()) return;
  record.next = std::exchange(values_[value].first_use, use);
  if (record.next.valid()) uses_[record.next].previous = use;
  if (exposes) ++values_[value].exposures;
}

void Module::SetUse(UseId use, ValueId value) {
  const ValueId old = use_values_[use];
  if (old == value) return;
  Retarget(use, value);
  if (kind(use) != UseKind::kOperand || !old.valid()) return;

  // What a node says about an operand follows the slot.
  const NodeId node = user(use);
  for (const UseId note : references(node)) {
    if (kind(note) != UseKind::kNodeAnnotation || use_values_[note] != old) {
      continue;
    }
    const absl::Span<const ValueId> slots = operands(node);
    if (std::find(slots.begin(), slots.end(), old) != slots.end()) return;
    if (value.valid()) {
      Retarget(note, value);
    } else {
      DropUse(note);
    }
  }
}

absl::Status Module::SetData(ValueId value, TensorId data) {
  if (kind(value) != ValueKind::kInput &&
      kind(value) != ValueKind::kInitializer) {
    return absl::FailedPreconditionError(
        absl::StrCat("value ", Quote(name(value)),
                     " is neither an input nor an initializer"));
  }
  internal::ValueRecord& record = values_[value];
  if (record.data != data) Touch();
  if (!record.data.valid()) graphs_[record.graph].initializers.push_back(value);
  if (record.kind == ValueKind::kInitializer) record.type = tensors_[data].type;
  Assign(record.data, data);
  return absl::OkStatus();
}

void Module::Tie(ValueId a, ValueId b) {
  if (a == b || are_tied(a, b)) return;
  Touch();
  for (const ValueId value : {a, b}) {
    if (!values_[value].tie.valid()) values_[value].tie = ties_.Add({value});
  }
  internal::TieId kept = values_[a].tie;
  internal::TieId merged = values_[b].tie;
  if (ties_[kept].size() < ties_[merged].size()) std::swap(kept, merged);
  for (const ValueId value : std::exchange(ties_[merged], {})) {
    values_[value].tie = kept;
    ties_[kept].push_back(value);
  }
}

bool Module::HasFixedName(ValueId value) const {
  return is_interface(value) || is_pinned(value) ||
         !tied_values(value).empty() || kind(value) == ValueKind::kUndefined;
}

bool Module::HasAnnotation(ValueId value) const {
  for (const UseId use : uses(value)) {
    if (kind(use) == UseKind::kAnnotation) return true;
  }
  return false;
}

absl::Status Module::ReplaceAllUses(ValueId old_value, ValueId replacement,
                                    const ReplaceOptions& options) {
  if (is_erased(old_value) || is_erased(replacement)) {
    return absl::FailedPreconditionError(
        "an erased value cannot replace or be replaced");
  }
  if (old_value == replacement) return absl::OkStatus();
  const auto refuse = [&](std::string_view why) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot replace ", Quote(name(old_value)), " with ",
                     Quote(name(replacement)), ": ", why));
  };

  const bool name_can_move =
      (kind(old_value) != ValueKind::kInput || !HasFixedName(old_value)) &&
      tied_values(old_value).empty() && !HasFixedName(replacement);
  const bool hand_over =
      name_can_move && name_id(old_value).valid() &&
      (options.handover == NameHandover::kToReplacement ||
       HasFixedName(old_value) || !name_id(replacement).valid());

  std::vector<UseId> moving;
  std::vector<UseId> declarations;
  bool is_still_read = false;
  for (const UseId use : uses(old_value)) {
    const NodeId node = user(use);
    if (node.valid() &&
        (node == producer(replacement) ||
         std::count(options.except.begin(), options.except.end(), node) > 0)) {
      is_still_read |= IsRead(kind(use));
      continue;
    }
    const bool visible = IsVisible(replacement, graph(use));
    if (!IsDescription(kind(use))) {
      if (!visible) return refuse("it is not visible to every user");
      if (kind(use) == UseKind::kOutput &&
          role(graph(use)) == GraphRole::kFunction &&
          kind(replacement) == ValueKind::kInput) {
        return refuse("a function would return its own input");
      }
      const bool shows_name = kind(use) == UseKind::kOutput &&
                              (is_entry(graph(use)) || is_pinned(old_value));
      if (shows_name && !hand_over) {
        return refuse("an output would lose its name");
      }
      if (node.valid() && is_pinned(old_value) && !hand_over &&
          kind(old_value) == ValueKind::kResult) {
        return refuse("an operand would lose its pinned name");
      }
      moving.push_back(use);
    } else if (kind(use) == UseKind::kAnnotation && hand_over && visible &&
               !HasAnnotation(replacement)) {
      moving.push_back(use);
    } else if (kind(use) == UseKind::kDeclaration && hand_over &&
               graph(old_value) == graph(replacement)) {
      declarations.push_back(use);
    }
  }
  // A declaration has the name's doc string, so the two swap those too.
  if (!declarations.empty()) {
    for (const UseId use : uses(replacement)) {
      if (kind(use) == UseKind::kDeclaration) declarations.push_back(use);
    }
  }
  for (const UseId use : declarations) {
    SetUse(use, value(use) == old_value ? replacement : old_value);
  }
  for (const UseId use : moving) SetUse(use, replacement);
  if (!type(replacement).valid()) SetType(replacement, type(old_value));
  if (hand_over) {
    std::swap(values_[old_value].name, values_[replacement].name);
    std::swap(values_[old_value].pinned, values_[replacement].pinned);
    Touch();
  }
  // What is computed from a value does not stand for it.
  if (hand_over || !is_still_read) {
    NoteSuccession({Holder(old_value), Holder(replacement), hand_over});
  }
  return absl::OkStatus();
}

}  // namespace namekeep
