#include "namekeep/passes/rename/leaks.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/dialects/caffe2.h"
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
#include "namekeep/support/text/text_runs.h"
#include "namekeep/support/text/utf8.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::internal {
namespace {

// A shorter name would match by chance.
constexpr size_t kLeastTellingBytes = 3;

// Texts of one sort.
struct Leak {
  Severity severity;  // A note is for what the model needs.
  std::string_view noun;
  std::string_view advice;
  // NOLINTBEGIN(readability-redundant-member-init): so they may be left out.
  std::string place = {};
  std::vector<std::string_view> texts = {};
  // NOLINTEND(readability-redundant-member-init)
};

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

class LeakFinder {
 public:
  LeakFinder(const Module& module, const NameMap& renames, size_t most_quoted,
             DiagnosticList& diagnostics)
      : module_(module),
        renames_(renames),
        most_quoted_(most_quoted),
        diagnostics_(diagnostics) {}

  void Run() {
    ListLooseText();
    ListOperators();
    ListAttributeText();
    CountStringTensors();
    ListBlobs();
  }

 private:
  void AddOnce(Leak& leak, std::string_view text) {
    if (listed_.insert(text).second) leak.texts.push_back(text);
  }

  void Tell(const Leak& leak, size_t most_quoted) {
    constexpr size_t kMaxQuotedBytes = 100;
    constexpr size_t kMaxQuoted = 1000;
    if (leak.texts.empty()) return;
    const std::string_view code =
        leak.severity == Severity::kNote ? "needed-text" : "may-leak";
    diagnostics_.Add(leak.severity, code, [&] {
      const size_t count =
          std::min({leak.texts.size(), most_quoted, kMaxQuoted});
      Diagnostic remark;
      remark.message = absl::StrCat(
          "the model still holds ", Plural(leak.texts.size(), leak.noun),
          leak.place, count < leak.texts.size() ? ", such as " : ": ");
      for (size_t i = 0; i < count; ++i) {
        const std::string_view shown =
            TruncateUtf8(leak.texts[i], kMaxQuotedBytes);
        absl::StrAppend(&remark.message, i > 0 ? ", " : "", Quote(shown),
                        shown.size() < leak.texts[i].size() ? "..." : "");
      }
      remark.advice = leak.advice;
      return remark;
    });
  }

  void ListLooseText() {
    constexpr std::string_view kChosen = "they were to be kept";
    constexpr Severity kWarning = Severity::kWarning;
    std::map<LooseText, Leak> leaks = {
        {LooseText::kDocString, {kWarning, "doc string", kChosen}},
        {LooseText::kNodeMetadata, {kWarning, "node metadata item", kChosen}},
        {LooseText::kOtherMetadata, {kWarning, "other metadata item", kChosen}},
        {LooseText::kExtraEntry, {kWarning, "extra item", kChosen}},
        {LooseText::kFileName,
         {kWarning, "external file name",
          "a file gets a new name only if it can be read, and so copied"}},
        {LooseText::kEarlierName,
         {kWarning, "earlier name",
          "another field may refer to each, so no renaming erased it"}},
        {LooseText::kNeededMetadata,
         {Severity::kNote, "text",
          "a runtime reads these, or they share their bytes with what it "
          "reads",
          " in metadata or paths"}},
    };
    const TextEdits& edits = module_.text_edits();
    ForEachLooseText(module_, [&](LooseText kind, std::string_view text) {
      if (edits.Strips(kind)) return;
      Leak& leak = leaks.at(kind);
      if (leak.advice == kChosen) {
        leak.texts.push_back(text);
      } else if (kind != LooseText::kFileName ||
                 edits.respelled.table.count(
                     {Symbol::kFile, std::string(text)}) == 0) {
        AddOnce(leak, text);
      }
    });
    for (const auto& [kind, leak] : leaks) {
      Tell(leak, leak.advice == kChosen ? 1 : most_quoted_);
    }
  }

  // Only the vendors' own operators, and the attributes that their schemas
  // allow, are known to tell nothing.
  void ListOperators() {
    Leak words = {Severity::kNote, "name",
                  "runtimes and calls find these by name",
                  " of custom operators, types or attributes"};
    absl::flat_hash_set<std::string_view> functions;
    for (const GraphId root : module_.root_graphs()) {
      if (module_.role(root) != GraphRole::kFunction) continue;
      functions.insert(module_.function_label(root).first);
      if (!LooksOpaque(module_.function_label(root).first)) {
        AddOnce(words, module_.label(root));
      }
    }
    for (const NodeId node : module_.node_ids()) {
      if (module_.is_erased(node)) continue;
      const bool is_call = functions.contains(module_.kind(node));
      const bool is_custom = !is_call && dialects::MayBeAuthors(module_, node);
      if (is_custom) {
        AddOnce(words, module_.kind(node));
        listed_.insert(absl::StripPrefix(module_.op(node), "CUSTOM:"));
      }
      if (module_.attributes(node).empty() && module_.regions(node).empty()) {
        continue;
      }
      const bool has_own_words = is_call || !dialects::HasSchema(module_, node);
      for (const AttributeId id : module_.attributes(node)) {
        const std::string_view name = module_.attribute_name(id);
        // A checker lets any attribute pass whose name starts with "__".
        if (absl::StartsWith(name, "_") ||
            (has_own_words && name != "value" && name != "name")) {
          AddOnce(words, name);
        }
      }
      for (const GraphId region : module_.regions(node)) {
        if (has_own_words && !module_.label(region).empty()) {
          AddOnce(words, module_.label(region));
        }
      }
    }
    for (const TypeId id : module_.type_ids()) {
      // Other spellings have only PyTorch's own words, and renamed classes.
      const std::string& spelling = module_.type_info(id).spelling;
      if (absl::StrContains(spelling, "NamedTuple")) AddOnce(words, spelling);
    }
    Tell(words, most_quoted_);
  }

  void ListAttributeText() {
    IdVector<NameId, bool> is_old(module_.names().size());
    for (const Rename& rename : renames_) is_old[rename.from] = true;
    Leak copies = {
        Severity::kWarning, "string attribute",
        "each spells an old name, but may mean something to its operator"};
    Leak strings = {Severity::kNote, "string attribute",
                    "operators need these"};
    const auto examine = [&](std::string_view text) {
      if (text.size() < kLeastTellingBytes) return;
      AddOnce(
          is_old.GetOrDefault(module_.names().Find(text)) ? copies : strings,
          text);
    };
    for (const NodeId node : module_.node_ids()) {
      if (module_.is_erased(node)) continue;
      for (const AttributeId id : module_.attributes(node)) {
        const AttributeValue& value = module_.attribute_value(id);
        if (const auto* text = std::get_if<std::string_view>(&value);
            text != nullptr && !MemberIn(module_, node, id).has_value()) {
          examine(*text);
        }
        if (const auto* texts =
                std::get_if<std::vector<std::string_view>>(&value)) {
          for (const std::string_view each : *texts) examine(each);
        }
        if (const auto* literal = std::get_if<TextAttribute>(&value)) {
          ForEachTextRun(literal->text, examine);
        }
      }
    }
    Tell(copies, most_quoted_);
    Tell(strings, most_quoted_);
  }

  void CountStringTensors() {
    size_t tensors = 0;
    for (const TensorId tensor : module_.tensor_ids()) {
      const TypeId type = module_.tensor(tensor).type;
      if (type.valid() &&
          module_.type_info(type).element == ElementType::kString) {
        ++tensors;
      }
    }
    if (tensors == 0) return;
    diagnostics_.Add(Severity::kNote, "needed-text", [&] {
      return Note("needed-text", absl::StrCat("the model still holds ",
                                              Plural(tensors, "string tensor"),
                                              ", which it computes with"));
    });
  }

  void WarnOfCopy(std::string_view name, std::string_view what) {
    diagnostics_.Add(Severity::kWarning, "may-leak", [&] {
      Diagnostic warning;
      warning.name = name;
      warning.message = absl::StrCat("a copy of the old name ", Quote(name),
                                     " remains in ", what);
      warning.advice = kBeyondRenaming;
      return warning;
    });
  }

  // Those of the source, and those that the IR carries along.
  void ForEachBlob(
      absl::FunctionRef<void(std::string_view, std::string_view)> visit) const {
    if (module_.source() != nullptr) {
      module_.source()->ForEachBlob(
          module_.text_edits().Strips(LooseText::kOtherMetadata), visit);
    }
    const auto visit_fields = [&](std::string_view fields, bool is_node) {
      for (const wire::Field& field : wire::Fields(fields)) {
        if (wire::TypeOf(field.tag) != wire::kBytes ||
            (is_node && field.tag == dialects::kDebugInfoTag)) {
          continue;
        }
        visit("a net's own arguments or another field that is only copied",
              field.payload);
      }
    };
    for (const GraphId graph : module_.graph_ids()) {
      visit_fields(module_.unmodelled(graph), /*is_node=*/false);
    }
    for (const NodeId node : module_.node_ids()) {
      if (module_.is_erased(node)) continue;
      visit_fields(module_.note(node, NodeNote::kUnmodelled), /*is_node=*/true);
      // ONNX's source has looked into those, field by field.
      if (module_.rules().format == "onnx") continue;
      for (const AttributeId id : module_.attributes(node)) {
        const AttributeValue& value = module_.attribute_value(id);
        if (const auto* opaque = std::get_if<OpaqueAttribute>(&value)) {
          visit("an operator's options", opaque->bytes);
        }
      }
    }
  }

  void ListBlobs() {
    std::optional<NameSearch> search;  // Most models have no blobs.
    absl::flat_hash_set<std::string> with_copies;
    std::map<std::string, Leak, std::less<>> leaks;
    ForEachBlob([&](std::string_view what, std::string_view bytes) {
      Leak& leak =
          leaks
              .try_emplace(std::string(what),
                           Leak{Severity::kWarning, "text", kBeyondRenaming,
                                absl::StrCat(" in ", what)})
              .first->second;
      if (!search.has_value()) search.emplace(OldNames(module_, renames_));
      const std::string_view name =
          with_copies.contains(what) ? "" : search->FindIn(bytes);
      if (!name.empty()) {
        with_copies.emplace(what);
        listed_.insert(name);
        WarnOfCopy(name, what);
      }
      ForEachTextRun(bytes, [&](std::string_view run) { AddOnce(leak, run); });
    });
    for (const auto& [what, leak] : leaks) Tell(leak, most_quoted_);
  }

  static constexpr std::string_view kBeyondRenaming =
      "no renaming changes that part of the model";

  const Module& module_;
  const NameMap& renames_;
  size_t most_quoted_;
  DiagnosticList& diagnostics_;
  absl::flat_hash_set<std::string_view> listed_;
};

}  // namespace

void WarnOfLeaks(const Module& module, const NameMap& renames,
                 size_t most_quoted, DiagnosticList& diagnostics) {
  LeakFinder(module, renames, std::max<size_t>(most_quoted, 1), diagnostics)
      .Run();
}

}  // namespace namekeep::internal
