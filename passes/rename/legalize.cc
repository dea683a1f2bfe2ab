#include "namekeep/passes/legalize.h"

#include <algorithm>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/passes/check/illegal_names.h"
#include "namekeep/passes/check/spelling.h"
#include "namekeep/passes/rename/legal_names.h"
#include "namekeep/passes/rename/renaming.h"
#include "namekeep/passes/report/diagnostic_list.h"
#include "namekeep/passes/report/interface.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {
namespace {

using internal::NameOf;

// Every name that mends into a free one has that, before any gets a number.
absl::StatusOr<IdVector<NameId, NameId>> ChooseNames(
    Module& module, const internal::Spelling& spelling,
    absl::Span<const Holder> holders) {
  IdVector<NameId, NameId> new_names(module.names().size());
  internal::LegalNames legal(module, spelling);
  for (const bool numbered : {false, true}) {
    for (const Holder holder : holders) {
      const NameId name = NameOf(module, holder);
      if (new_names[name].valid()) continue;
      const std::string mended = spelling.Mend(module.names().text(name));
      new_names[name] = numbered ? legal.TakeLike(mended) : legal.Take(mended);
      if (!numbered || new_names[name].valid()) continue;
      Locator locator(module);
      return absl::ResourceExhaustedError(absl::StrCat(
          "no legal name of at most ",
          internal::Plural(spelling.profile().max_bytes, "byte"),
          " is left for ", internal::DescribeHolder(module, holder, locator)));
    }
  }
  return new_names;
}

}  // namespace

absl::StatusOr<PassResult> LegalizePass::Run(Module& module) {
  const internal::Spelling spelling(options_.profile);
  const internal::HolderTable<bool> interface =
      internal::InterfaceHolders(module);
  internal::DiagnosticList diagnostics(options_.max_diagnostics_per_code);
  Locator locator(module);

  std::vector<Holder> holders;
  for (const Holder holder :
       internal::FindIllegalNames(module, spelling, options_.kinds)) {
    const bool is_pinned = internal::IsPinned(module, holder);
    if (!is_pinned && !(options_.keep_interface && interface.Get(holder))) {
      holders.push_back(holder);
      continue;
    }
    diagnostics.Add(Severity::kWarning, internal::kIllegalNameCode, [&] {
      Diagnostic warning =
          internal::DescribeIllegalName(module, spelling, holder, locator);
      if (!is_pinned) {
        warning.advice = "it belongs to the interface, which is to be kept";
      }
      return warning;
    });
  }
  // The interface has the first pick.
  std::stable_partition(holders.begin(), holders.end(),
                        [&](Holder holder) { return interface.Get(holder); });

  NK_ASSIGN_OR_RETURN(const auto new_names,
                      ChooseNames(module, spelling, holders));
  internal::Renaming renaming(module);
  for (const Holder holder : holders) {
    renaming.Plan(holder, new_names[NameOf(module, holder)]);
  }
  NK_ASSIGN_OR_RETURN(PassResult result,
                      std::move(renaming).Apply(diagnostics));
  internal::WarnOfInterfaceChanges(module, result.renames, diagnostics);
  result.diagnostics = std::move(diagnostics).Finish();
  return result;
}

}  // namespace namekeep
