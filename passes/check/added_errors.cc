#include "namekeep/passes/check/added_errors.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/passes/check/fault_text.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::internal {
namespace {

template <typename IdType>
bool AreDistinct(const Module& module, IdRange<IdType> ids,
                 bool must_have_names) {
  std::vector<bool> is_taken(module.names().size());
  for (const IdType id : ids) {
    const NameId name = module.name_id(id);
    if (name.valid() ? is_taken[name.index()] : must_have_names) return false;
    if (name.valid()) is_taken[name.index()] = true;
  }
  return true;
}

// Then no error is one of names. It takes a small part of the time of a check.
bool HasPlainNames(const Module& module) {
  return module.root_graphs().size() == 1 &&
         module.signature_ids().size() == 0 &&
         AreDistinct(module, module.value_ids(), /*must_have_names=*/true) &&
         AreDistinct(module, module.node_ids(), /*must_have_names=*/false) &&
         AreDistinct(module, module.graph_ids(), module.rules().names_required);
}

bool IsKnown(const NameCheck& check, size_t error, const KnownErrors& known) {
  const std::vector<Holder> holders = check.holders(error);
  const auto was_at_fault = [&](Holder holder) {
    return known.holders.contains(holder);
  };
  // Of all cycles, only one read is reported.
  return known.codes.count(check.code(error)) > 0 &&
         (holders.empty() ||
          check.code(error) == FaultCode(FaultKind::kCycle) ||
          std::any_of(holders.begin(), holders.end(), was_at_fault));
}

}  // namespace

KnownErrors KnownErrors::Of(const Module& module) {
  NameCheck check(module);
  KnownErrors known;
  known.is_sound_and_in_order =
      check.error_count() == 0 && !check.Disorder().has_value();
  for (size_t error = 0; error < check.error_count(); ++error) {
    known.codes.emplace(check.code(error));
    for (const Holder holder : check.holders(error)) {
      known.holders.insert(holder);
    }
  }
  return known;
}

bool MayHaveAddedErrors(const Module& edited, bool only_names_changed) {
  if (edited.text_edits().has_former_namesakes ||
      (only_names_changed && HasPlainNames(edited))) {
    return false;
  }
  NameCheck check(edited);
  return check.error_count() > 0 ||
         (!only_names_changed && check.Disorder().has_value());
}

absl::Status CheckNoErrorIsAdded(
    const Module& edited,
    absl::FunctionRef<absl::StatusOr<KnownErrors>()> source) {
  NameCheck check(edited);
  NK_ASSIGN_OR_RETURN(const KnownErrors known, source());
  for (size_t error = 0; error < check.error_count(); ++error) {
    if (IsKnown(check, error, known)) continue;
    const Diagnostic added = check.Describe(error);
    UserMessage message =
        Say("the result would have an error that the model did not have: ",
            added.message, " [", added.code, "]");
    for (const Diagnostic::Place& place : added.places) {
      message += Say("\n  ", place.label, ": ", place.scope,
                     place.detail.empty() ? "" : ", ", place.detail);
    }
    if (check.is_repairable(error)) {
      message += Say(
          "\n  first run ", Cite(Action::kFix),
          " on the model, and on any reference; or run it as the last pass");
    }
    return FailedPrecondition(message);
  }
  const std::optional<Diagnostic> disorder = check.Disorder();
  if (!disorder.has_value() || !known.is_sound_and_in_order) {
    return absl::OkStatus();
  }
  UserMessage message =
      Say("the model was in order, but in the result ", disorder->message);
  message.remedies = disorder->remedies;
  return FailedPrecondition(message);
}

}  // namespace namekeep::internal
