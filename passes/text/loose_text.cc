#include "namekeep/passes/text/loose_text.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "namekeep/dialects/caffe2.h"
#include "namekeep/ir/names/digests.h"
#include "namekeep/ir/names/stored_texts.h"
#include "namekeep/passes/text/symbols.h"
#include "namekeep/support/arrays/erase_if.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::internal {
namespace {

template <typename Enum, size_t kSize>
std::optional<Enum> SortNamed(const std::array<std::string_view, kSize>& names,
                              std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

// A node's notes go with the doc strings.
LooseText KindOf(const StoredText& text) {
  return SortNamed<LooseText>(kLooseSorts, text.sort)
      .value_or(LooseText::kDocString);
}

void StripNotes(Module& module) {
  for (const NodeId node : NodesInOrder(module)) {
    for (const NodeNote kind :
         {NodeNote::kScope, NodeNote::kComment, NodeNote::kUnmodelled}) {
      const std::string_view note = module.note(node, kind);
      if (note.empty()) continue;
      const bool is_fields = kind == NodeNote::kUnmodelled;
      std::string taken =
          is_fields ? dialects::DebugInfoIn(note) : std::string(note);
      if (taken.empty()) continue;
      module.SetNote(node, kind,
                     is_fields ? dialects::WithoutDebugInfo(note) : "");
      module.EditText().removed_notes[node].push_back(
          {std::string(kNoteSorts[static_cast<size_t>(kind)]), "",
           std::move(taken), ""});
    }
  }
}

size_t NodeNumberOf(const StoredText& note) {
  size_t number = 0;
  return absl::SimpleAtoi(note.place, &number) ? number : SIZE_MAX;
}

bool CanBeNote(NodeNote kind, std::string_view text) {
  if (kind == NodeNote::kUnmodelled) return dialects::DebugInfoIn(text) == text;
  return text.find_first_of("\r\n") == std::string_view::npos &&
         (kind == NodeNote::kComment ? absl::StartsWith(text, "#")
                                     : !absl::StrContains(text, '#'));
}

void PutBack(Module& module, absl::Span<const NodeId> nodes,
             const StoredText& text) {
  TextEdits& edits = module.EditText();
  if (edits.reinserted.empty()) edits.reinserted_order = OrderDigest(module);
  edits.reinserted.push_back(text);
  const auto note = SortNamed<NodeNote>(kNoteSorts, text.sort);
  if (!note.has_value()) return;
  const NodeId node = nodes[NodeNumberOf(text)];
  const std::string others =
      note == NodeNote::kUnmodelled
          ? dialects::WithoutDebugInfo(module.note(node, *note))
          : "";
  module.SetNote(node, *note, others + text.new_text);
}

}  // namespace

void ForEachLooseText(
    const Module& module,
    absl::FunctionRef<void(LooseText, std::string_view)> visit) {
  if (const Source* source = module.source()) {
    source->ForEachLooseText(visit);
  }
  for (const NodeId node : module.node_ids()) {
    if (module.is_erased(node)) continue;
    for (const NodeNote kind : {NodeNote::kScope, NodeNote::kComment}) {
      const std::string_view note = module.note(node, kind);
      if (!note.empty()) visit(LooseText::kDocString, note);
    }
    for (const wire::Field& field :
         wire::Fields(module.note(node, NodeNote::kUnmodelled))) {
      if (field.tag == dialects::kDebugInfoTag && !field.payload.empty()) {
        visit(LooseText::kDocString, field.payload);
      }
    }
  }
}

void StripText(Module& module, absl::Span<const LooseText> kinds) {
  const auto is_new = [&,
                       earlier = module.text_edits().stripped](LooseText kind) {
    return (earlier & TextEdits::BitOf(kind)) == 0 &&
           absl::c_linear_search(kinds, kind);
  };
  // What a map has put back is in no source.
  const auto goes_again = [&](const StoredText& text) {
    return absl::c_linear_search(kinds, KindOf(text));
  };
  if (absl::c_any_of(module.text_edits().reinserted, goes_again)) {
    EraseIf(module.EditText().reinserted, goes_again);
  }
  if (is_new(LooseText::kDocString)) StripNotes(module);
  const Source* source = module.source();
  if (source == nullptr || kinds.empty()) return;
  source->ForEachStripped(
      is_new, [&](LooseText kind, const std::string& /*place*/,
                  std::string_view /*bytes*/) {
        module.EditText().stripped |= TextEdits::BitOf(kind);
      });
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
  Respelling respelling;
  std::set<LooseText> to_strip;
  std::vector<const StoredText*> to_put_back;
  for (const StoredText& text : texts) {
    if (const auto symbol = SortNamed<Symbol>(kSymbolSorts, text.sort)) {
      respelling.table[{*symbol, text.old_text}] = text.new_text;
    } else if (text.new_text.empty()) {
      to_strip.insert(KindOf(text));
    } else {
      to_put_back.push_back(&text);
    }
  }
  Respell(module, respelling);
  StripText(module, std::vector(to_strip.begin(), to_strip.end()));
  const std::vector<NodeId> nodes = NodesInOrder(module);
  for (const StoredText* text : to_put_back) PutBack(module, nodes, *text);
}

}  // namespace namekeep::internal
