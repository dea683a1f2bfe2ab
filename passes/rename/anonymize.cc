#include "namekeep/passes/anonymize.h"

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/digests.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/source.h"
#include "namekeep/passes/rename/leaks.h"
#include "namekeep/passes/rename/renaming.h"
#include "namekeep/passes/rename/taken_names.h"
#include "namekeep/passes/report/diagnostic_list.h"
#include "namekeep/passes/report/interface.h"
#include "namekeep/passes/text/loose_text.h"
#include "namekeep/passes/text/symbols.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

// The key that callers take for granted, which tells nothing.
constexpr std::string_view kUsualSignatureKey = "serving_default";

internal::HolderTable<bool> Spared(const Module& module, bool keep_interface) {
  internal::HolderTable<bool> spared;
  if (keep_interface) {
    spared = internal::InterfaceHolders(module);
    // Older models list their weights among their inputs.
    IdVector<ValueId, bool> is_returned;
    for (const ValueId output : module.outputs(module.main_graph())) {
      if (output.valid()) is_returned.Grow(output) = true;
    }
    for (const ValueId input : module.inputs(module.main_graph())) {
      if (!module.data(input).valid() || is_returned.GetOrDefault(input)) {
        continue;
      }
      spared.Set(Holder(input), false);
      for (const ValueId tied : module.tied_values(input)) {
        spared.Set(Holder(tied), false);
      }
    }
  }
  for (const SignatureId id : module.signatures()) {
    if (module.role(id) == SignatureRole::kKey &&
        module.name(id) == kUsualSignatureKey) {
      spared.Set(Holder(id), true);
    }
  }
  return spared;
}

void PlanOpaqueNames(Module& module, bool keep_interface,
                     internal::Renaming& renaming) {
  const internal::HolderTable<bool> spared = Spared(module, keep_interface);
  NameAllocator taken = internal::AllocatorBesideAllNames(module);
  const size_t old_name_count = module.names().size();
  for (const HolderKind kind : internal::kHolderKinds) {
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
            // Nor a name that an earlier pass erased, which a map still has.
            if (candidate.index() >= old_name_count &&
                taken.Reserve(candidate)) {
              new_names[name] = candidate;
            }
          }
          renaming.Plan(holder, new_names[name]);
        });
  }
}

// Named for their contents, so that those of other models in a folder differ.
// One that cannot be read cannot be copied to a new name either.
void AddOpaqueFileNames(const Module& module, Respelling& respelling) {
  constexpr size_t kSampleBytes = size_t{1} << 16;
  constexpr size_t kShortestName = 5;
  const Source* source = module.source();
  if (source == nullptr || source->external_files().empty()) return;
  const bool keeps_length = module.rules().symbols_keep_length;
  const Respelling& earlier = module.text_edits().respelled;
  absl::flat_hash_set<std::string_view> seen;
  absl::flat_hash_set<std::string> taken;
  source->ForEachLooseText([&](LooseText kind, std::string_view location) {
    if (kind != LooseText::kFileName || !seen.insert(location).second) return;
    std::string storage;
    const auto bytes = source->ReadExternalFile(location, storage);
    if (!bytes.ok() || (keeps_length && location.size() < kShortestName)) {
      return;
    }
    uint64_t digest =
        bytes->size() + internal::BytesDigest(bytes->substr(0, kSampleBytes)) +
        internal::BytesDigest(bytes->substr(bytes->size() / 2, kSampleBytes));
    std::string name;
    do {
      digest = internal::BytesDigest(absl::StrCat(digest));
      name = absl::StrCat(absl::Hex(digest, absl::kZeroPad16), ".data");
      if (keeps_length) name.resize(location.size(), '_');
    } while (!taken.insert(name).second);
    respelling.table[{Symbol::kFile,
                      std::string(earlier.Of(Symbol::kFile, location))}] = name;
  });
}

void AddOpaqueDomains(const Module& module, Respelling& respelling) {
  const std::set<std::string_view> idle = internal::IdleDialects(module);
  std::set<std::string_view> staying;
  for (const GraphId root : module.root_graphs()) {
    for (const DialectVersion& each : module.dialects(root)) {
      if (idle.count(each.dialect) == 0) staying.insert(each.dialect);
    }
  }
  size_t number = 0;
  for (const std::string_view dialect : idle) {
    std::string& name =
        respelling.table[{Symbol::kDialect, std::string(dialect)}];
    while (name.empty() || staying.count(name) > 0) {
      name = absl::StrCat("unused", number++);
    }
  }
}

void AddOpaqueDeviceNames(const Module& module, Respelling& respelling) {
  if (module.source() == nullptr) return;
  size_t number = 0;
  module.source()->ForEachDeviceName([&](std::string_view device) {
    const std::string_view present =
        module.text_edits().respelled.Of(Symbol::kDevice, device);
    std::string& name =
        respelling.table[{Symbol::kDevice, std::string(present)}];
    if (name.empty()) name = absl::StrCat("device", number++);
  });
}

std::vector<LooseText> KindsToStrip(const AnonymizeOptions& options) {
  std::vector<LooseText> kinds;
  if (options.strip_docs) kinds.push_back(LooseText::kDocString);
  if (options.strip_metadata) {
    kinds.insert(kinds.end(),
                 {LooseText::kOtherMetadata, LooseText::kExtraEntry});
  }
  if (!kinds.empty()) kinds.push_back(LooseText::kNodeMetadata);
  return kinds;
}

}  // namespace

absl::StatusOr<PassResult> AnonymizePass::Run(Module& module) {
  const uint64_t revision = module.revision();
  internal::Renaming renaming(module);
  PlanOpaqueNames(module, options_.keep_interface, renaming);
  internal::DiagnosticList diagnostics(options_.max_diagnostics_per_code);
  NK_ASSIGN_OR_RETURN(PassResult result,
                      std::move(renaming).Apply(diagnostics));
  Respelling respelling = internal::OpaqueSymbols(module);
  AddOpaqueFileNames(module, respelling);
  AddOpaqueDomains(module, respelling);
  AddOpaqueDeviceNames(module, respelling);
  internal::Respell(module, respelling);
  internal::StripText(module, KindsToStrip(options_));
  internal::WarnOfLeaks(module, result.renames,
                        options_.max_diagnostics_per_code, diagnostics);
  result.changed = module.revision() != revision;
  result.diagnostics = std::move(diagnostics).Finish();
  return result;
}

}  // namespace namekeep
