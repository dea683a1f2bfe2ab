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
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/ir/source.h"
#include "namekeep/passes/text/loose_text.h"
#include "namekeep/passes/text/symbols.h"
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

void Warn(const Leak& leak, DiagnosticList& diagnostics,
          Severity severity = Severity::kWarning) {
  if (leak.count == 0) return;
  diagnostics.Add(
      severity, severity == Severity::kNote ? "needed-text" : "may-leak", [&] {
        const std::string_view shown =
            TruncateUtf8(leak.sample, kMaxSampleBytes);
        Diagnostic warning;
        warning.message = absl::StrCat(
            "the model still holds ", Plural(leak.count, leak.noun),
            ", such as ", Quote(shown),
            shown.size() < leak.sample.size() ? "..." : "");
        warning.advice = leak.advice;
        return warning;
      });
}

void WarnOfLooseText(const Module& module, DiagnosticList& diagnostics) {
  std::map<LooseText, Leak> leaks = {
      {LooseText::kDocString, {"doc string", "they were to be kept"}},
      {LooseText::kNodeMetadata,
       {"node metadata item", "they were to be kept"}},
      {LooseText::kOtherMetadata,
       {"other metadata item", "they were to be kept"}},
      {LooseText::kFileName,
       {"external file name",
        "a file gets a new name only if it can be read, and so copied"}},
      {LooseText::kEarlierName,
       {"earlier name",
        "another field may refer to each, so no renaming erased it"}},
      {LooseText::kNeededMetadata,
       {"metadata item or path",
        "a runtime reads these, or they share their bytes with what it reads"}},
  };
  const TextEdits& edits = module.text_edits();
  absl::flat_hash_set<std::string_view> files;
  ForEachLooseText(module, [&](LooseText kind, std::string_view text) {
    if (edits.Strips(kind)) return;
    if (kind != LooseText::kFileName ||
        (files.insert(text).second &&
         edits.respelled.table.count({Symbol::kFile, std::string(text)}) ==
             0)) {
      leaks.at(kind).Add(text);
    }
  });
  for (const auto& [kind, leak] : leaks) {
    Warn(leak, diagnostics,
         kind == LooseText::kNeededMetadata ? Severity::kNote
                                            : Severity::kWarning);
  }
}

// What operators need: their kinds, and their attributes' names and strings.
void ListOperatorsText(const Module& module, const NameMap& renames,
                       DiagnosticList& diagnostics) {
  IdVector<NameId, bool> is_old(module.names().size());
  for (const Rename& rename : renames) is_old[rename.from] = true;
  Leak copies = {
      "string attribute",
      "each spells an old name, but may mean something to its operator"};
  Leak strings = {"string attribute", "operators need these"};
  Leak kinds = {"custom operator or function attribute",
                "runtimes and calls find these by name"};
  absl::flat_hash_set<std::string_view> seen;
  const auto examine = [&](std::string_view text) {
    if (text.size() < kLeastTellingBytes || !seen.insert(text).second) return;
    (is_old.GetOrDefault(module.names().Find(text)) ? copies : strings)
        .Add(text);
  };
  absl::flat_hash_set<std::string_view> functions;
  for (const GraphId root : module.root_graphs()) {
    functions.insert(module.function_label(root).first);
  }
  for (const NodeId node : module.node_ids()) {
    if (module.is_erased(node)) continue;
    const bool is_call = functions.contains(module.kind(node));
    if (!is_call && dialects::IsCustom(module, node) &&
        seen.insert(module.kind(node)).second) {
      kinds.Add(module.kind(node));
    }
    for (const AttributeId id : module.attributes(node)) {
      if (is_call && seen.insert(module.attribute_name(id)).second) {
        kinds.Add(module.attribute_name(id));
      }
      const AttributeValue& value = module.attribute_value(id);
      if (const auto* text = std::get_if<std::string_view>(&value);
          text != nullptr && !MemberIn(module, node, id).has_value()) {
        examine(*text);
      }
      if (const auto* texts =
              std::get_if<std::vector<std::string_view>>(&value)) {
        for (const std::string_view each : *texts) examine(each);
      }
    }
  }
  Warn(copies, diagnostics);
  Warn(strings, diagnostics, Severity::kNote);
  Warn(kinds, diagnostics, Severity::kNote);

  size_t tensors = 0;
  for (const TensorId tensor : module.tensor_ids()) {
    const TypeId type = module.tensor(tensor).type;
    if (type.valid() &&
        module.type_info(type).element == ElementType::kString) {
      ++tensors;
    }
  }
  if (tensors == 0) return;
  diagnostics.Add(Severity::kNote, "needed-text", [&] {
    return Note("needed-text", absl::StrCat("the model still holds ",
                                            Plural(tensors, "string tensor"),
                                            ", which it computes with"));
  });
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
  const Source* source = module.source();
  if (source == nullptr) return;
  std::optional<NameSearch> search;  // Many formats have no blobs.
  absl::flat_hash_set<std::string> reported;
  source->ForEachBlob(
      module.text_edits().Strips(LooseText::kOtherMetadata),
      [&](std::string_view what, std::string_view bytes) {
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

}  // namespace

void WarnOfLeaks(const Module& module, const NameMap& renames,
                 DiagnosticList& diagnostics) {
  WarnOfLooseText(module, diagnostics);
  ListOperatorsText(module, renames, diagnostics);
  WarnOfCopies(module, renames, diagnostics);
}

}  // namespace namekeep::internal
