#include "namekeep/passes/rename/renaming.h"

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/passes/check/readings.h"
#include "namekeep/passes/rename/collisions.h"
#include "namekeep/support/arrays/array_allocator.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::internal {
namespace {

bool Differs(NameId& seen, NameId name) {
  const NameId earlier = std::exchange(seen, name);
  return earlier.valid() && earlier != name;
}

}  // namespace

Renaming::Renaming(Module& module) : module_(module) {
  // Room that stays untouched costs nothing, and growing would cost a copy.
  renames_.reserve(module.value_ids().size() + module.node_ids().size());
  AdviseHugePages(renames_.data(), renames_.capacity() * sizeof(Rename));
}

Renaming::Waiting& Renaming::PlanOldest() {
  Waiting& waiting = waiting_[oldest_++ % waiting_.size()];
  if (waiting.holder.has_value()) {
    Plan(*waiting.holder, waiting.name->Intern());
  }
  return waiting;
}

void Renaming::PlanText(Holder holder, std::string_view name) {
  Waiting& waiting = PlanOldest();
  waiting.holder = holder;
  waiting.text = name;
  waiting.name.emplace(module_.names(), waiting.text);
}

void Renaming::Plan(Holder holder, NameId name, bool may_share) {
  if (name == OldName(holder)) return;
  if (name.valid() && name.index() >= first_unseen_name_) {
    first_unseen_name_ = size_t{name.index()} + 1;
  } else {
    has_seen_name_[holder.kind()] = true;
  }
  steps_.Set(holder, {name, true, may_share});
  renames_.push_back({holder, OldName(holder), name});
}

bool Renaming::TwoNamesBecomeOne(HolderKind kind) const {
  if (!has_seen_name_[kind]) return false;
  bool found = false;
  IdVector<NameId, NameId> old_by_new(module_.names().size());
  ForEachHolder(module_, kind, [&](Holder holder, GraphId /*graph*/) {
    const NameId name = NewName(holder);
    // To name the unnamed is rare enough to look into.
    if (name.valid()) {
      found |= !OldName(holder).valid() ||
               Differs(old_by_new[name], OldName(holder));
    }
  });
  return found;
}

bool Renaming::OneValueNameBecomesTwo() const {
  bool found = false;
  IdVector<NameId, NameId> new_by_old(old_name_count_);
  for (const ValueId value : module_.value_ids()) {
    const NameId name = module_.name_id(value);
    if (name.valid()) {
      found |= Differs(new_by_old[name], NewName(Holder(value)));
    }
  }
  return found;
}

void Renaming::WarnOfWeights(DiagnosticList& diagnostics) const {
  if (!module_.rules().has_weights_elsewhere) return;
  for (const ValueId input : module_.inputs(module_.main_graph())) {
    if (NewName(Holder(input)) == module_.name_id(input)) continue;
    diagnostics.Add(Severity::kWarning, "weights-renamed", [&] {
      Diagnostic warning;
      warning.name = module_.name(input);
      warning.message = absl::StrCat(
          "the input ", Quote(warning.name),
          " is renamed; if it is a weight, the init net will no longer match");
      warning.SetAdvice("rename the two together, with " +
                        CiteOption("init-net", "FILE"));
      return warning;
    });
  }
}

void Renaming::ReportPinned(DiagnosticList& diagnostics) const {
  if (pinned_.empty()) return;
  diagnostics.Add(Severity::kNote, "pinned", [&] {
    Diagnostic note;
    note.name = module_.names().text(OldName(pinned_.front()));
    note.message = absl::StrCat("left ", Plural(pinned_.size(), "pinned name"),
                                " alone, such as ", Quote(note.name), ": ",
                                module_.rules().why_pinned);
    note.places.emplace_back(Locator(module_).Locate(pinned_.front())).label =
        "at";
    note.SetAdvice("only " + Cite(Action::kRename, "set", "OLD=NEW") +
                   " with " + CiteOption("scope", "PATH") + " changes one");
    return note;
  });
}

absl::Status Renaming::CheckImpliedNames() const {
  IdVector<NameId, bool> is_implied;
  for (const std::string& text : module_.rules().implied_names) {
    const NameId name = module_.names().Find(text);
    if (name.valid()) is_implied.Grow(name) = true;
  }
  for (const Rename& rename : renames_) {
    if (!rename.holder.value().valid() || !is_implied.GetOrDefault(rename.to)) {
      continue;
    }
    Locator locator(module_);
    return absl::FailedPreconditionError(absl::StrCat(
        DescribeHolder(module_, rename.holder, locator), " would be called ",
        Quote(module_.names().text(rename.to)),
        ", which an operator already uses without listing it"));
  }
  return absl::OkStatus();
}

absl::StatusOr<PassResult> Renaming::Apply(DiagnosticList& diagnostics) && {
  for (size_t i = 0; i < waiting_.size(); ++i) PlanOldest();
  for (const Rename& rename : renames_) {
    if (module_.names().text(rename.to).size() > kMaxNameBytes) {
      return NameTooLong(module_, rename.holder);
    }
  }
  NK_RETURN_IF_ERROR(CheckImpliedNames());
  for (const HolderKind kind : kHolderKinds) {
    if (!TwoNamesBecomeOne(kind)) continue;
    const auto fate = [this](Holder holder) {
      return Fate{NewName(holder), MustStandAlone(holder)};
    };
    NK_RETURN_IF_ERROR(CheckCollisions(module_, kind, fate));
  }
  if (!trusts_edges_ && OneValueNameBecomesTwo()) {
    NK_RETURN_IF_ERROR(RequireEvidentEdges(module_, [&](ValueId a, ValueId b) {
      return NewName(Holder(a)) != NewName(Holder(b));
    }));
  }
  WarnOfWeights(diagnostics);
  ReportPinned(diagnostics);
  for (const Rename& rename : renames_) {
    VisitId(rename.holder, [&](auto id) { module_.SetName(id, rename.to); });
  }
  PassResult result;
  result.changed = !renames_.empty();
  result.renames = std::move(renames_);
  return result;
}

}  // namespace namekeep::internal
