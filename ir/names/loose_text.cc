#include "namekeep/ir/names/loose_text.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/core/module_access.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/names/symbols.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::internal {
namespace {

// As saved maps have them, in the order of their enums.
constexpr std::array<std::string_view, 3> kLooseSorts = {"doc", "node-metadata",
                                                         "metadata"};
constexpr std::array<std::string_view, 7> kSymbolSorts = {
    "dialect", "function", "overload", "class", "member", "file", "literal"};
constexpr std::array<std::string_view, kNodeNoteCount> kNoteSorts = {
    "scope", "comment", "debug-info"};

constexpr uint32_t kDebugInfoTag = wire::Tag(10, wire::kBytes);

template <typename Enum, size_t kSize>
std::optional<Enum> SortNamed(const std::array<std::string_view, kSize>& names,
                              std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

std::string FieldsOf(std::string_view fields, bool debug_info) {
  std::string chosen;
  for (const wire::Field& field : wire::Fields(fields)) {
    if ((field.tag == kDebugInfoTag) == debug_info) chosen += field.whole;
  }
  return chosen;
}

std::vector<NodeId> NodesInOrder(const Module& module) {
  std::vector<NodeId> nodes;
  ForEachHolder(module, HolderKind::kNode,
                [&](Holder holder, GraphId /*graph*/) {
                  nodes.push_back(holder.node());
                });
  return nodes;
}

void StripNotes(Module& module) {
  const std::vector<NodeId> nodes = NodesInOrder(module);
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (const NodeNote kind :
         {NodeNote::kScope, NodeNote::kComment, NodeNote::kForeignFields}) {
      const std::string_view note = ModuleAccess::Note(module, nodes[i], kind);
      if (note.empty()) continue;
      const bool is_fields = kind == NodeNote::kForeignFields;
      std::string taken = is_fields ? FieldsOf(note, true) : std::string(note);
      if (taken.empty()) continue;
      ModuleAccess::SetNote(module, nodes[i], kind,
                            is_fields ? WithoutDebugInfo(note) : "");
      ModuleAccess::EditText(module).removed.push_back(
          {std::string(kNoteSorts[static_cast<size_t>(kind)]), absl::StrCat(i),
           std::move(taken), ""});
    }
  }
}

size_t NodeNumberOf(const StoredText& note) {
  size_t number = 0;
  return absl::SimpleAtoi(note.place, &number) ? number : SIZE_MAX;
}

bool CanBeNote(NodeNote kind, std::string_view text) {
  if (kind == NodeNote::kForeignFields) return FieldsOf(text, true) == text;
  return text.find_first_of("\r\n") == std::string_view::npos &&
         (kind == NodeNote::kComment ? absl::StartsWith(text, "#")
                                     : !absl::StrContains(text, '#'));
}

}  // namespace

absl::Status Misplaced(const StoredText& text) {
  return absl::InvalidArgumentError(
      absl::StrCat("the map's text of the sort ", Quote(text.sort), " at ",
                   Quote(text.place),
                   " does not fit the model; --loose applies the names alone"));
}

std::string WithoutDebugInfo(std::string_view fields) {
  return FieldsOf(fields, false);
}

void ForEachLooseText(
    const Module& module,
    absl::FunctionRef<void(LooseText, std::string_view)> visit) {
  if (const Source* source = ModuleAccess::source(module)) {
    source->ForEachLooseText(visit);
  }
  for (const NodeId node : module.node_ids()) {
    if (module.is_erased(node)) continue;
    for (const NodeNote kind : {NodeNote::kScope, NodeNote::kComment}) {
      const std::string_view note = ModuleAccess::Note(module, node, kind);
      if (!note.empty()) visit(LooseText::kDocString, note);
    }
    for (const wire::Field& field : wire::Fields(
             ModuleAccess::Note(module, node, NodeNote::kForeignFields))) {
      if (field.tag == kDebugInfoTag && !field.payload.empty()) {
        visit(LooseText::kDocString, field.payload);
      }
    }
  }
}

void StripText(Module& module, absl::Span<const LooseText> kinds) {
  const auto is_new =
      [&, earlier = ModuleAccess::text_edits(module).stripped](LooseText kind) {
        return (earlier & TextEdits::BitOf(kind)) == 0 &&
               std::count(kinds.begin(), kinds.end(), kind) > 0;
      };
  if (is_new(LooseText::kDocString)) StripNotes(module);
  const Source* source = ModuleAccess::source(module);
  if (source == nullptr || kinds.empty()) return;
  source->ForEachStripped(
      is_new, [&](LooseText kind, std::string place, std::string_view bytes) {
        TextEdits& edits = ModuleAccess::EditText(module);
        edits.stripped |= TextEdits::BitOf(kind);
        edits.removed.push_back(
            {std::string(kLooseSorts[static_cast<size_t>(kind)]),
             std::move(place), std::string(bytes), ""});
      });
}

std::vector<StoredText> RecordTexts(const Module& module,
                                    const TextEdits& before) {
  const TextEdits& now = ModuleAccess::text_edits(module);
  std::vector<StoredText> texts;
  for (const auto& [key, spelling] : now.respelled.table) {
    const std::string_view old = before.respelled.Of(key.first, key.second);
    if (old != spelling) {
      texts.push_back(
          {std::string(kSymbolSorts[static_cast<size_t>(key.first)]), "",
           std::string(old), spelling});
    }
  }
  for (const auto list : {&TextEdits::removed, &TextEdits::reinserted}) {
    const auto added =
        absl::MakeConstSpan(now.*list).subspan((before.*list).size());
    texts.insert(texts.end(), added.begin(), added.end());
  }
  return texts;
}

absl::Status CheckTexts(const Module& module,
                        absl::Span<const StoredText> texts) {
  const size_t node_count = texts.empty() ? 0 : NodesInOrder(module).size();
  for (const StoredText& text : texts) {
    bool fits = SortNamed<LooseText>(kLooseSorts, text.sort).has_value();
    if (SortNamed<Symbol>(kSymbolSorts, text.sort).has_value()) {
      fits = !text.old_text.empty() && !text.new_text.empty();
    } else if (const auto note = SortNamed<NodeNote>(kNoteSorts, text.sort)) {
      fits = text.new_text.empty() || (NodeNumberOf(text) < node_count &&
                                       CanBeNote(*note, text.new_text));
    }
    if (!fits) return Misplaced(text);
  }
  return absl::OkStatus();
}

void ReplayTexts(Module& module, absl::Span<const StoredText> texts) {
  if (texts.empty()) return;
  const std::vector<NodeId> nodes = NodesInOrder(module);
  Respelling respelling;
  std::set<LooseText> to_strip;
  for (const StoredText& text : texts) {
    if (const auto symbol = SortNamed<Symbol>(kSymbolSorts, text.sort)) {
      respelling.table[{*symbol, text.old_text}] = text.new_text;
      continue;
    }
    if (text.new_text.empty()) {
      to_strip.insert(SortNamed<LooseText>(kLooseSorts, text.sort)
                          .value_or(LooseText::kDocString));
      continue;
    }
    ModuleAccess::EditText(module).reinserted.push_back(text);
    if (const auto note = SortNamed<NodeNote>(kNoteSorts, text.sort)) {
      const NodeId node = nodes[NodeNumberOf(text)];
      const std::string others =
          note == NodeNote::kForeignFields
              ? WithoutDebugInfo(ModuleAccess::Note(module, node, *note))
              : "";
      ModuleAccess::SetNote(module, node, *note, others + text.new_text);
    }
  }
  Respell(module, respelling);
  StripText(module, std::vector(to_strip.begin(), to_strip.end()));
}

}  // namespace namekeep::internal
