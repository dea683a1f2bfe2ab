#include "namekeep/passes/renaming.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/plural.h"
#include "namekeep/ir/status_macros.h"
#include "namekeep/passes/collisions.h"
#include "namekeep/passes/definition_faults.h"
#include "namekeep/passes/fault.h"
#include "namekeep/passes/fault_text.h"

namespace namekeep::internal {

void Renaming::Plan(Holder holder, NameId name, bool may_share) {
  if (name == OldName(holder)) return;
  steps_.Set(holder, {name, true, may_share});
  renames_.push_back({holder, OldName(holder), name});
}

Renaming::Regrouping Renaming::Compare(HolderKind kind) const {
  Regrouping regrouping;
  const auto is_of_kind = [&](const Rename& each) {
    return each.holder.kind() == kind;
  };
  if (std::none_of(renames_.begin(), renames_.end(), is_of_kind)) {
    return regrouping;
  }
  IdVector<NameId, NameId> old_by_new(module_.names().size());
  IdVector<NameId, NameId> new_by_old(module_.names().size());
  const auto differs = [](NameId& seen, NameId name) {
    const NameId earlier = std::exchange(seen, name);
    return earlier.valid() && earlier != name;
  };
  ForEachHolder(module_, kind, [&](Holder holder, GraphId /*graph*/) {
    const NameId old_name = OldName(holder);
    const NameId new_name = NewName(holder);
    if (!new_name.valid()) return;
    if (!old_name.valid()) {
      regrouping.joins = true;  // It may, and that is rare enough to look into.
      return;
    }
    regrouping.joins |= differs(old_by_new[new_name], old_name);
    regrouping.splits |= differs(new_by_old[old_name], new_name);
  });
  return regrouping;
}

// To tell two values of one name apart is a repair, with a repair's risks.
void Renaming::WarnOfSplits(DiagnosticList& diagnostics) const {
  Findings findings;
  FindDefinitionFaults(module_, findings);
  Locator locator(module_);
  for (const Fault& fault : findings.faults) {
    if (!RepairMayChangeResults(fault.kind) ||
        NewName(Holder(std::get<ValueId>(fault.subject))) ==
            NewName(Holder(std::get<ValueId>(fault.other)))) {
      continue;
    }
    diagnostics.Add(Severity::kWarning, FaultCode(fault.kind), [&] {
      Diagnostic warning = DescribeFault(module_, fault, locator);
      warning.advice =
          "the two now have different names, so a runtime that confused them "
          "may compute other results";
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
                                " alone, such as ", Quote(note.name),
                                ": a custom operator may look up its "
                                "subgraph's inputs and outputs by name");
    note.places.emplace_back(Locator(module_).Locate(pinned_.front())).label =
        "at";
    note.advice =
        "only `namekeep rename --set OLD=NEW --scope PATH` changes one";
    return note;
  });
}

absl::StatusOr<PassResult> Renaming::Apply(DiagnosticList& diagnostics) && {
  for (const Rename& rename : renames_) {
    NK_RETURN_IF_ERROR(CheckNameLength(module_, rename.holder,
                                       module_.names().text(rename.to)));
  }
  for (const HolderKind kind : kHolderKinds) {
    const Regrouping regrouping = Compare(kind);
    if (regrouping.joins) {
      const auto fate = [this](Holder holder) {
        return Fate{NewName(holder), MustStandAlone(holder)};
      };
      NK_RETURN_IF_ERROR(CheckCollisions(module_, kind, fate));
    }
    if (regrouping.splits && kind == HolderKind::kValue) {
      WarnOfSplits(diagnostics);
    }
  }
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
