#include "namekeep/passes/anonymize.h"

#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/core/module_access.h"
#include "namekeep/ir/core/source.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/passes/rename/leaks.h"
#include "namekeep/passes/rename/renaming.h"
#include "namekeep/passes/rename/taken_names.h"
#include "namekeep/passes/report/diagnostic_list.h"
#include "namekeep/passes/report/interface.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

using internal::LooseText;
using internal::ModuleAccess;

void PlanOpaqueNames(Module& module, bool keep_interface,
                     internal::Renaming& renaming) {
  const internal::HolderTable<bool> spared =
      keep_interface ? internal::InterfaceHolders(module)
                     : internal::HolderTable<bool>();
  NameAllocator taken = internal::AllocatorBesideAllNames(module);
  const size_t old_name_count = module.names().size();
  for (const HolderKind kind : internal::kHolderKinds) {
    if (kind == HolderKind::kSignature) continue;
    const std::string_view letter = HolderKindName(kind).substr(0, 1);
    IdVector<NameId, NameId> new_names(old_name_count);
    size_t number = 0;
    internal::ForEachHolder(
        module, kind, [&](Holder holder, GraphId /*graph*/) {
          const NameId name = internal::NameOf(module, holder);
          if (!name.valid() || spared.Get(holder)) return;
          if (internal::IsPinned(module, holder)) {
            return renaming.NotePinned(holder);
          }
          while (!new_names[name].valid()) {
            const NameId candidate =
                module.names().Intern(absl::StrCat(letter, number++));
            if (taken.Reserve(candidate)) new_names[name] = candidate;
          }
          renaming.Plan(holder, new_names[name]);
        });
  }
}

// Only what the file has counts, so that "unchanged" stays true of one without.
void Strip(Module& module, const AnonymizeOptions& options) {
  const internal::Source* source = ModuleAccess::source(module);
  if (source == nullptr || !(options.strip_docs || options.strip_metadata)) {
    return;
  }
  source->ForEachLooseText([&](LooseText kind, std::string_view /*text*/) {
    const bool is_doc =
        kind == LooseText::kDocString || kind == LooseText::kNodeMetadata;
    const bool is_metadata =
        kind == LooseText::kNodeMetadata || kind == LooseText::kOtherMetadata;
    if ((options.strip_docs && is_doc) ||
        (options.strip_metadata && is_metadata)) {
      ModuleAccess::Strip(module, kind);
    }
  });
}

}  // namespace

absl::StatusOr<PassResult> AnonymizePass::Run(Module& module) {
  if (const std::string& why =
          ModuleAccess::conventions(module).why_metadata_stays;
      options_.strip_metadata && !why.empty()) {
    return absl::FailedPreconditionError("the metadata cannot be stripped: " +
                                         why);
  }
  const uint64_t revision = module.revision();
  internal::Renaming renaming(module);
  PlanOpaqueNames(module, options_.keep_interface, renaming);
  internal::DiagnosticList diagnostics(options_.max_diagnostics_per_code);
  NK_ASSIGN_OR_RETURN(PassResult result,
                      std::move(renaming).Apply(diagnostics));
  Strip(module, options_);
  internal::WarnOfLeaks(module, result.renames, diagnostics);
  result.changed = module.revision() != revision;
  result.diagnostics = std::move(diagnostics).Finish();
  return result;
}

}  // namespace namekeep
