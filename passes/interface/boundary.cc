#include "namekeep/passes/interface/boundary.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/ir/walk.h"
#include "namekeep/passes/check/readings.h"
#include "namekeep/passes/interface/branches.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/nearest_names.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::internal {
namespace {

absl::StatusOr<GraphId> GraphOfSignature(const Module& module,
                                         std::string_view key) {
  NearestNames nearest(key);
  for (const SignatureId id : module.signatures()) {
    if (module.role(id) != SignatureRole::kKey) continue;
    if (module.name(id) == key) return module.graph(id);
    nearest.Offer(module.name(id));
  }
  return NotFound(
      "there is no signature ", Quote(key),
      nearest.Suggestion("; " + Cite(Action::kList) + " shows the keys"));
}

}  // namespace

Boundary::Boundary(Module& module, GraphId graph, bool reaches_branches)
    : module_(module),
      graph_(graph),
      reaches_branches_(reaches_branches),
      types_(std::make_unique<EndTypes>(module)),
      by_name_(module.names().size()),
      is_ambiguous_(module.names().size()) {
  ForEachDefinition(module, graph, [&](ValueId value) {
    const NameId name = module.name_id(value);
    if (!name.valid()) return;
    const ValueId earlier = std::exchange(by_name_[name], value);
    if (earlier.valid() && !module.are_tied(earlier, value)) {
      is_ambiguous_[name] = true;
    }
  });
}

absl::StatusOr<Boundary> Boundary::Open(Module& module,
                                        const BoundaryOptions& options,
                                        bool reaches_branches) {
  NK_RETURN_IF_ERROR(RequireEvidentEdges(module));
  NK_ASSIGN_OR_RETURN(const GraphId graph,
                      options.signature.has_value()
                          ? GraphOfSignature(module, *options.signature)
                          : module.main_graph());
  Boundary boundary(module, graph, reaches_branches);
  for (const TypeRule& rule : options.types) {
    NK_ASSIGN_OR_RETURN(const ValueId value, boundary.Find(rule.name));
    NK_RETURN_IF_ERROR(boundary.types().Give(value, rule.type));
  }
  return boundary;
}

absl::StatusOr<ValueId> Boundary::FindInBranches(std::string_view name) const {
  const NameId id = module_.names().Find(name);
  ValueId found;
  for (const ValueId value : module_.value_ids()) {
    if (!id.valid() || module_.name_id(value) != id ||
        module_.is_erased(value) ||
        module_.kind(value) == ValueKind::kUndefined ||
        !LiesInBranchOf(module_, module_.graph(value), graph_)) {
      continue;
    }
    if (found.valid()) {
      Locator locator(module_);
      return FailedPrecondition(
          "both ", locator.ScopePath(module_.graph(found)), " and ",
          locator.ScopePath(module_.graph(value)), " have a value ",
          Quote(name), "; ", Cite(Action::kFix, "unique", "model"),
          " tells them apart");
    }
    found = value;
  }
  if (found.valid()) return found;
  return Missing(name);
}

absl::StatusOr<ValueId> Boundary::Find(std::string_view name) const {
  const NameId id = module_.names().Find(name);
  ValueId found = by_name_.GetOrDefault(id);
  if (is_ambiguous_.GetOrDefault(id)) {
    return FailedPrecondition("several values are called ", Quote(name), "; ",
                              Cite(Action::kFix), " tells them apart");
  }
  if (found.valid()) return found;
  for (const SignatureId end : module_.signatures()) {
    const ValueId value = module_.value(end);
    if (module_.graph(end) != graph_ || module_.name(end) != name ||
        !value.valid()) {
      continue;
    }
    if (found.valid() && found != value) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the signatures call both ", Quote(module_.name(found)), " and ",
          Quote(module_.name(value)), " ", Quote(name), "; give one of those"));
    }
    found = value;
  }
  if (found.valid()) return found;
  if (reaches_branches_) return FindInBranches(name);
  return Missing(name);
}

absl::Status Boundary::Missing(std::string_view name) const {
  NearestNames nearest(name);
  for (const SignatureId id : module_.signatures()) {
    const ValueId value = module_.value(id);
    if (!value.valid()) continue;
    if (module_.graph(id) == graph_) nearest.Offer(module_.name(id));
    if (module_.name(id) == name || module_.name(value) == name) {
      return NotFound(
          Quote(name), " belongs to another signature; add ",
          CiteOption("signature", Escape(module_.name(module_.key(id)))));
    }
  }
  for (const ValueId value : module_.value_ids()) {
    if (module_.is_erased(value) ||
        module_.kind(value) == ValueKind::kUndefined) {
      continue;
    }
    if (module_.graph(value) == graph_) nearest.Offer(module_.name(value));
    if (module_.name(value) == name && !name.empty()) {
      return NotFound("value ", Quote(name), " lies in ",
                      Locator(module_).ScopePath(module_.graph(value)),
                      ", and only those of ",
                      Locator(module_).ScopePath(graph_),
                      " can be its inputs or outputs");
    }
  }
  for (const NodeId node : module_.nodes(graph_)) {
    const auto results = module_.results(node);
    if (!name.empty() && module_.name(node) == name && !results.empty() &&
        results.front().valid()) {
      return NotFound(Quote(name), " is a node, and no value; its result is ",
                      Quote(module_.name(results.front())));
    }
  }
  return NotFound(
      "no value is called ", Quote(name),
      nearest.Suggestion("; " + Cite(Action::kList) + " shows the names"));
}

absl::StatusOr<ValueId> Boundary::FindAmong(absl::Span<const ValueId> ends,
                                            std::string_view noun,
                                            std::string_view name) const {
  const auto is_end = [&](ValueId value) {
    return value.valid() && std::count(ends.begin(), ends.end(), value) > 0;
  };
  const auto is_named = [&](ValueId value) {
    return value.valid() && module_.name(value) == name;
  };
  const auto own = std::find_if(ends.begin(), ends.end(), is_named);
  if (own != ends.end() && std::none_of(own, ends.end(), [&](ValueId other) {
        return other != *own && is_named(other);
      })) {
    return *own;
  }
  for (const SignatureId id : module_.signatures()) {
    if (own == ends.end() && module_.name(id) == name &&
        is_end(module_.value(id))) {
      return module_.value(id);
    }
  }
  NK_RETURN_IF_ERROR(Find(name).status());
  return InvalidArgument("value ", Quote(name), " is no ", noun, "; ",
                         Cite(Action::kList, "interface"), " shows them");
}

absl::StatusOr<std::vector<ValueId>> Boundary::FindAll(
    absl::Span<const std::string> names) const {
  std::vector<ValueId> values;
  absl::flat_hash_set<ValueId> seen;
  for (const std::string& name : names) {
    NK_ASSIGN_OR_RETURN(values.emplace_back(), Find(name));
    if (!seen.insert(values.back()).second) {
      return absl::InvalidArgumentError(Quote(name) + " is given twice");
    }
  }
  return values;
}

absl::Status Boundary::RequireTypes(absl::Span<const ValueId> values) {
  for (const ValueId value : values) {
    if (types_->IsKnown(value) || module_.type(value).valid()) continue;
    return FailedPrecondition("the file states no type for ",
                              Quote(module_.name(value)), " (",
                              Locator(module_).Describe(value),
                              "), and none can be inferred; give it with ",
                              CiteOption("type", "NAME TYPE"));
  }
  return absl::OkStatus();
}

Diagnostic Boundary::Describe() const {
  constexpr size_t kListedEnds = 12;
  Diagnostic note = Note("interface", "the interface is now");
  const auto list = [&](std::string_view noun, absl::Span<const ValueId> ends) {
    for (size_t i = 0; i < std::min(ends.size(), kListedEnds); ++i) {
      if (!ends[i].valid()) continue;
      const TypeId type = module_.type(ends[i]);
      note.places.push_back(
          {absl::StrCat(noun, " ", i), Quote(module_.name(ends[i])),
           TypeText(module_, type) + ShapeText(module_, type)});
    }
    if (ends.size() <= kListedEnds) return;
    note.SetAdvice(Say("it has ", Plural(ends.size(), noun), "; ",
                       Cite(Action::kList, "interface"), " shows all"));
  };
  list("input", module_.inputs(graph_));
  list("output", module_.outputs(graph_));
  return note;
}

absl::Status Boundary::RequireUncalled() const {
  if (!module_.rules().has_signatures) return absl::OkStatus();
  for (const NodeId node : module_.node_ids()) {
    if (module_.is_erased(node)) continue;
    for (const GraphId callee : dialects::NumberedCallees(module_, node)) {
      if (callee != graph_) continue;
      Locator locator(module_);
      return absl::FailedPreconditionError(absl::StrCat(
          "the inputs and outputs of ", locator.ScopePath(graph_),
          " cannot change, since it is called by ", locator.Describe(node)));
    }
  }
  return absl::OkStatus();
}

void Boundary::UpdateSignatures(SignatureRole role,
                                absl::Span<const ValueId> ends,
                                bool drops_others) {
  const absl::flat_hash_set<ValueId> is_end(ends.begin(), ends.end());
  std::vector<SignatureId> keys;
  absl::flat_hash_map<SignatureId, std::vector<SignatureId>> members;
  for (const SignatureId id : module_.signatures()) {
    if (module_.graph(id) != graph_) continue;
    if (module_.role(id) == SignatureRole::kKey) keys.push_back(id);
    if (module_.role(id) != role) continue;
    if (drops_others && !is_end.contains(module_.value(id))) {
      module_.EraseSignatureEnd(id);
    } else {
      members[module_.key(id)].push_back(id);
    }
  }
  for (const SignatureId key : keys) {
    NameAllocator names(module_.names());
    absl::flat_hash_set<ValueId> has;
    for (const SignatureId id : members[key]) {
      names.Reserve(module_.name_id(id));
      has.insert(module_.value(id));
    }
    for (const ValueId value : ends) {
      if (!value.valid() || !has.insert(value).second) continue;
      const std::string_view name =
          module_.names().text(names.Allocate(module_.name_id(value)));
      role == SignatureRole::kInput
          ? module_.AddSignatureInput(key, name, value)
          : module_.AddSignatureOutput(key, name, value);
    }
  }
}

}  // namespace namekeep::internal
