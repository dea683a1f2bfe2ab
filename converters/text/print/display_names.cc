#include "namekeep/converters/text/print/display_names.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/names/scoped_names.h"
#include "namekeep/ir/walk.h"

namespace namekeep::text_format {

DisplayNames::DisplayNames(const Module& module, bool keeps_namesakes)
    : module_(module),
      keeps_namesakes_(keeps_namesakes),
      kept_in_(module.names().size()),
      fates_(module.value_ids().size(), kOpen) {
  for (const ValueId value : module.value_ids()) {
    if (module.kind(value) == ValueKind::kUndefined) {
      undefined_[module.graph(value)].push_back(value);
    }
  }
  for (const GraphId root : module.root_graphs()) NameRoot(root);
}

absl::Span<const ValueId> DisplayNames::Undefined(GraphId root) const {
  const auto found = undefined_.find(root);
  if (found == undefined_.end()) return {};
  return found->second;
}

void DisplayNames::Claim(ValueId value) {
  if (!value.valid() || fates_[value] != kOpen) return;
  const absl::Span<const ValueId> tied = module_.tied_values(value);
  for (const ValueId member : tied) fates_[member] = kFollows;
  if (!tied.empty()) holders_[tied.front()] = value;
  const NameId name = module_.name_id(value);
  fates_[value] =
      name.valid() && (std::exchange(kept_in_[name], root_) != root_ ||
                       keeps_namesakes_)
          ? kKeeps
          : kLoses;
}

bool DisplayNames::IsTaken(std::string_view name) const {
  return kept_in_.GetOrDefault(module_.names().Find(name)) == root_;
}

// Two stems never give one name, since the last dot parts it in one way only.
void DisplayNames::Suffix(ValueId value, std::string_view stem) {
  std::string name;
  do {
    name = stem.empty() ? absl::StrCat(next_number_++)
                        : absl::StrCat(stem, ".", ++last_suffixes_[stem]);
  } while (IsTaken(name));
  made_names_.Grow(value) = made_.Intern(name);
}

void DisplayNames::NameRoot(GraphId root) {
  root_ = root;
  last_suffixes_.clear();
  next_number_ = 0;
  std::vector<ValueId> values(Undefined(root).begin(), Undefined(root).end());
  for (const WalkStep& step : Walk(module_, root)) {
    if (step.event != WalkStep::kEnterGraph) continue;
    const size_t first = values.size();
    ForEachDefinition(module_, step.graph,
                      [&](ValueId value) { values.push_back(value); });
    for (const ValueId input : module_.inputs(step.graph)) Claim(input);
    for (const UseId output : module_.output_uses(step.graph)) {
      Claim(module_.value(output));
    }
    for (size_t i = values.size(); i > first; --i) Claim(values[i - 1]);
  }
  for (const ValueId value : Undefined(root)) Claim(value);

  // Tied values come second, so that text which is read back, and has only
  // those left to tell apart, prints the same again.
  for (const ValueId value : values) {
    if (fates_[value] != kLoses) continue;
    Suffix(value, module_.name(value));
    changed_count_ += module_.name_id(value).valid() ? 1 : 0;
  }
  for (const ValueId value : values) {
    if (fates_[value] == kFollows) Suffix(value, Of(HolderOf(value)));
  }
}

bool NamesReadBack(const Module& module) {
  internal::ScopedNames<ValueId> latest(module.names().size());
  bool holds = module.signatures().empty();
  const auto define = [&](absl::Span<const ValueId> values) {
    for (const ValueId value : values) {
      if (!value.valid() || !module.name_id(value).valid()) continue;
      holds &= module.tied_values(value).empty() && !module.is_pinned(value);
      latest.Set(module.name_id(value), value);
    }
  };
  const auto read = [&](absl::Span<const ValueId> values) {
    for (const ValueId value : values) {
      holds &= !value.valid() || !module.name_id(value).valid() ||
               latest.Get(module.name_id(value)) == value;
    }
  };
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kEnterGraph) {
      latest.EnterScope();
      holds &= module.initializers(step.graph).empty() &&
               module.storage(step.graph).empty() &&
               module.companions(step.graph).empty();
      define(module.inputs(step.graph));
    } else if (step.event == WalkStep::kEnterNode) {
      holds &= module.references(step.node).empty();
      read(module.operands(step.node));
    } else if (step.event == WalkStep::kLeaveNode) {
      define(module.results(step.node));
    } else {
      read(module.outputs(step.graph));
      latest.LeaveScope();
    }
  }
  return holds;
}

}  // namespace namekeep::text_format
