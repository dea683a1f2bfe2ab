#include "namekeep/ir/names/stored_texts.h"

#include <cstddef>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/ir/remedy.h"

namespace namekeep::internal {
namespace {

void AddRemovedNotes(const Module& module, const TextEdits& before,
                     std::vector<StoredText>& texts) {
  const auto& removed = module.text_edits().removed_notes;
  if (removed.empty()) return;
  const std::vector<NodeId> nodes = NodesInOrder(module);
  for (size_t i = 0; i < nodes.size(); ++i) {
    const auto found = removed.find(nodes[i]);
    if (found == removed.end() || before.removed_notes.count(nodes[i]) > 0) {
      continue;
    }
    for (const StoredText& note : found->second) {
      texts.emplace_back(note).place = absl::StrCat(i);
    }
  }
}

}  // namespace

std::vector<NodeId> NodesInOrder(const Module& module) {
  std::vector<NodeId> nodes;
  ForEachHolder(module, HolderKind::kNode,
                [&](Holder holder, GraphId /*graph*/) {
                  nodes.push_back(holder.node());
                });
  return nodes;
}

std::vector<StoredText> RecordTexts(const Module& module,
                                    const TextEdits& before) {
  const TextEdits& now = module.text_edits();
  std::vector<StoredText> texts;
  for (const auto& [key, spelling] : now.respelled.table) {
    const std::string_view old = before.respelled.Of(key.first, key.second);
    if (old != spelling) {
      texts.push_back(
          {std::string(kSymbolSorts[static_cast<size_t>(key.first)]), "",
           std::string(old), spelling});
    }
  }
  AddRemovedNotes(module, before, texts);
  if (now.stripped != before.stripped) {
    module.source()->ForEachStrippedFrom(
        module,
        [&](LooseText kind) {
          return now.Strips(kind) && !before.Strips(kind);
        },
        [&](LooseText kind, std::string place, std::string_view bytes) {
          texts.push_back({std::string(kLooseSorts[static_cast<size_t>(kind)]),
                           std::move(place), std::string(bytes), ""});
        });
  }
  for (size_t i = before.reinserted.size(); i < now.reinserted.size(); ++i) {
    texts.push_back(now.reinserted[i]);
  }
  return texts;
}

absl::Status Misplaced(const StoredText& text) {
  return InvalidArgument("the map's text of the sort ", Quote(text.sort),
                         " at ", Quote(text.place), " does not fit the model; ",
                         CiteOption("loose"), " applies the names alone");
}

}  // namespace namekeep::internal
