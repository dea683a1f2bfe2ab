// Takes text that is no name out of a module, and puts it back.

#ifndef NAMEKEEP_PASSES_TEXT_LOOSE_TEXT_H_
#define NAMEKEEP_PASSES_TEXT_LOOSE_TEXT_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/text_edits.h"

namespace namekeep::internal {

// Visits what the file has, stripped or not, and what the nodes carry along.
void ForEachLooseText(
    const Module& module,
    absl::FunctionRef<void(LooseText, std::string_view)> visit);

// Takes out all text of those kinds, in such a way that a map can record it.
// Changes nothing in a module that has none.
void StripText(Module& module, absl::Span<const LooseText> kinds);

// Refuses what the module has no place for. The writer may still refuse what
// its file has none for.
absl::Status CheckTexts(const Module& module,
                        absl::Span<const StoredText> texts);

// Does again what was recorded, which must have passed CheckTexts.
void ReplayTexts(Module& module, absl::Span<const StoredText> texts);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_TEXT_LOOSE_TEXT_H_
