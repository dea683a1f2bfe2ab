#include "namekeep/ir/names/stored_texts.h"

#include <cstddef>
#include <string>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"

namespace namekeep::internal {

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
  for (const auto list : {&TextEdits::removed, &TextEdits::reinserted}) {
    const auto added =
        absl::MakeConstSpan(now.*list).subspan((before.*list).size());
    texts.insert(texts.end(), added.begin(), added.end());
  }
  return texts;
}

absl::Status Misplaced(const StoredText& text) {
  return InvalidArgument("the map's text of the sort ", Quote(text.sort),
                         " at ", Quote(text.place), " does not fit the model; ",
                         CiteOption("loose"), " applies the names alone");
}

}  // namespace namekeep::internal
