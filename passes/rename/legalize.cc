#include "namekeep/passes/legalize.h"

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/names/core/legal_names.h"
#include "namekeep/names/core/spelling.h"
#include "namekeep/passes/check/illegal_names.h"
#include "namekeep/passes/rename/renaming.h"
#include "namekeep/passes/rename/taken_names.h"
#include "namekeep/passes/report/diagnostic_list.h"
#include "namekeep/passes/report/interface.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {
namespace {

using internal::NameOf;

// By the old names, so that namesakes stay namesakes.
absl::StatusOr<IdVector<NameId, NameId>> ChooseNames(
    Module& module, const internal::Spelling& spelling,
    absl::Span<const Holder> holders) {
  IdVector<NameId, bool> is_listed(module.names().size());
  std::vector<NameId> wanted;
  for (const Holder holder : holders) {
    const NameId name = NameOf(module, holder);
    if (!is_listed[name]) wanted.push_back(name);
    is_listed[name] = true;
  }
  NameAllocator taken = internal::AllocatorBesideAllNames(module);
  const std::vector<NameId> chosen =
      ChooseLegalNames(wanted, spelling, module.names(), taken);
  IdVector<NameId, NameId> new_names(is_listed.size());
  for (size_t i = 0; i < wanted.size(); ++i) new_names[wanted[i]] = chosen[i];
  for (const Holder holder : holders) {
    if (new_names[NameOf(module, holder)].valid()) continue;
    Locator locator(module);
    return absl::ResourceExhaustedError(absl::StrCat(
        "no legal name of at most ",
        internal::Plural(spelling.profile().max_bytes, "byte"), " is left for ",
        internal::DescribeHolder(module, holder, locator)));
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

  internal::Renaming renaming(module);
  if (options_.new_name_of) {
    for (const Holder holder : holders) {
      renaming.PlanText(
          holder,
          options_.new_name_of(module.names().text(NameOf(module, holder))));
    }
  } else {
    NK_ASSIGN_OR_RETURN(const auto new_names,
                        ChooseNames(module, spelling, holders));
    for (const Holder holder : holders) {
      renaming.Plan(holder, new_names[NameOf(module, holder)]);
    }
  }
  NK_ASSIGN_OR_RETURN(PassResult result,
                      std::move(renaming).Apply(diagnostics));
  internal::WarnOfInterfaceChanges(module, result.renames, diagnostics);
  result.diagnostics = std::move(diagnostics).Finish();
  return result;
}

// One module with a value for each spelling of them all is legalized.
absl::StatusOr<std::function<std::string_view(std::string_view)>>
SharedLegalNames(absl::Span<const Module* const> modules,
                 const NameProfile& profile) {
  const auto all = std::make_shared<Module>();
  for (const bool of_interface : {true, false}) {
    for (const Module* module : modules) {
      const auto interface = internal::InterfaceHolders(*module);
      const auto add = [&](Holder holder, GraphId /*graph*/) {
        const std::string_view name =
            module->names().text(NameOf(*module, holder));
        if (interface.Get(holder) == of_interface && !name.empty() &&
            !all->names().Find(name).valid()) {
          all->AddScratch(all->main_graph(), name, TypeId());
        }
      };
      for (const HolderKind kind : internal::kHolderKinds) {
        internal::ForEachHolder(*module, kind, add);
      }
    }
  }
  LegalizeOptions options;
  options.profile = profile;
  NK_RETURN_IF_ERROR(LegalizePass(options).Run(*all).status());
  // Each value was made with a name of its own, so their ids agree.
  return [all](std::string_view name) {
    return all->name(ValueId(all->names().Find(name).index()));
  };
}

}  // namespace namekeep
