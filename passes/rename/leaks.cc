#include "namekeep/passes/rename/leaks.h"

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/core/module_access.h"
#include "namekeep/ir/core/source.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/support/text/name_search.h"
#include "namekeep/support/text/plural.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::internal {
namespace {

constexpr size_t kMaxSampleBytes = 60;

// A shorter name would match by chance.
constexpr size_t kLeastTellingBytes = 3;

struct Leak {
  Leak(std::string_view what, std::string_view remedy)
      : noun(what), advice(remedy) {}

  std::string_view noun;
  std::string_view advice;
  size_t count = 0;
  std::string_view sample;

  void Add(std::string_view text) {
    if (count++ == 0) sample = text;
  }
};

void Warn(const Leak& leak, DiagnosticList& diagnostics) {
  if (leak.count == 0) return;
  diagnostics.Add(Severity::kWarning, "may-leak", [&] {
    const std::string_view shown = TruncateUtf8(leak.sample, kMaxSampleBytes);
    Diagnostic warning;
    warning.message = absl::StrCat(
        "the model still holds ", Plural(leak.count, leak.noun), ", such as ",
        Quote(shown), shown.size() < leak.sample.size() ? "..." : "");
    warning.advice = leak.advice;
    return warning;
  });
}

void WarnOfLooseText(const Module& module, DiagnosticList& diagnostics) {
  const Source* source = ModuleAccess::source(module);
  if (source == nullptr) return;
  std::map<LooseText, Leak> leaks = {
      {LooseText::kDocString,
       {"doc string", "--strip-docs removes doc strings"}},
      {LooseText::kNodeMetadata,
       {"node metadata item", "--strip-docs removes node metadata"}},
      {LooseText::kOtherMetadata,
       {"other metadata item",
        "--strip-metadata removes all metadata, though a program may rely on "
        "it"}},
      {LooseText::kFileName,
       {"external file name",
        "save the weights under a neutral file name first"}},
      {LooseText::kEarlierName,
       {"earlier name",
        "another field may refer to each, so no renaming erased it"}},
  };
  absl::flat_hash_set<std::string_view> files;
  source->ForEachLooseText([&](LooseText kind, std::string_view text) {
    if (ModuleAccess::IsStripped(module, kind)) return;
    if (kind != LooseText::kFileName || files.insert(text).second) {
      leaks.at(kind).Add(text);
    }
  });
  for (const auto& [kind, leak] : leaks) Warn(leak, diagnostics);
}

void WarnOfAttributes(const Module& module, const NameMap& renames,
                      DiagnosticList& diagnostics) {
  IdVector<NameId, bool> is_old(module.names().size());
  for (const Rename& rename : renames) is_old[rename.from] = true;
  Leak leak = {
      "string attribute",
      "each spells an old name, but may mean something to its operator"};
  const auto examine = [&](std::string_view text) {
    if (text.size() >= kLeastTellingBytes &&
        is_old.GetOrDefault(module.names().Find(text))) {
      leak.Add(text);
    }
  };
  for (const AttributeId id : module.attribute_ids()) {
    if (module.is_erased(id)) continue;
    const AttributeValue& value = module.attribute_value(id);
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      examine(*text);
    }
    if (const auto* texts =
            std::get_if<std::vector<std::string_view>>(&value)) {
      for (const std::string_view each : *texts) examine(each);
    }
  }
  Warn(leak, diagnostics);
}

std::vector<std::string_view> OldNames(const Module& module,
                                       const NameMap& renames) {
  std::vector<std::string_view> names;
  IdVector<NameId, bool> listed(module.names().size());
  for (const Rename& rename : renames) {
    const std::string_view name = module.names().text(rename.from);
    if (name.size() < kLeastTellingBytes || listed[rename.from]) continue;
    listed[rename.from] = true;
    names.push_back(name);
  }
  return names;
}

void WarnOfCopies(const Module& module, const NameMap& renames,
                  DiagnosticList& diagnostics) {
  const Source* source = ModuleAccess::source(module);
  if (source == nullptr) return;
  std::optional<NameSearch> search;  // Many formats have no blobs.
  absl::flat_hash_set<std::string> reported;
  source->ForEachBlob([&](std::string_view what, std::string_view bytes) {
    if (reported.contains(what)) return;
    if (!search.has_value()) search.emplace(OldNames(module, renames));
    const std::string_view name = search->FindIn(bytes);
    if (name.empty()) return;
    reported.emplace(what);
    diagnostics.Add(Severity::kWarning, "may-leak", [&] {
      Diagnostic warning;
      warning.name = name;
      warning.message = absl::StrCat("a copy of the old name ", Quote(name),
                                     " remains in ", what);
      warning.advice = "no renaming changes that part of the model";
      return warning;
    });
  });
}

void WarnOfSignatures(const Module& module, const NameMap& renames,
                      DiagnosticList& diagnostics) {
  Leak leak = {
      "signature name",
      "callers rely on these; `namekeep rename --kind signature` changes them"};
  for (const SignatureId id : module.signatures()) {
    if (module.name_id(id).valid() && !renames.empty()) {
      leak.Add(module.name(id));
    }
  }
  Warn(leak, diagnostics);
}

}  // namespace

void WarnOfLeaks(const Module& module, const NameMap& renames,
                 DiagnosticList& diagnostics) {
  WarnOfLooseText(module, diagnostics);
  Leak functions = {"function name",
                    "nodes call a function by its name, which never changes; "
                    "inline it first"};
  for (const GraphId root : module.root_graphs()) {
    if (module.role(root) == GraphRole::kFunction) {
      functions.Add(module.label(root));
    }
  }
  Warn(functions, diagnostics);
  WarnOfAttributes(module, renames, diagnostics);
  WarnOfSignatures(module, renames, diagnostics);
  WarnOfCopies(module, renames, diagnostics);

  Leak weights = {
      "weight name",
      "the model lists these among its inputs, which were to be kept"};
  HolderTable<bool> is_renamed;
  for (const Rename& rename : renames) is_renamed.Set(rename.holder, true);
  for (const ValueId input : module.inputs(module.main_graph())) {
    if (module.data(input).valid() && !module.is_pinned(input) &&
        !is_renamed.Get(Holder(input))) {
      weights.Add(module.name(input));
    }
  }
  Warn(weights, diagnostics);
}

}  // namespace namekeep::internal
