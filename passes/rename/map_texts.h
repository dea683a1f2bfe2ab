#ifndef NAMEKEEP_PASSES_RENAME_MAP_TEXTS_H_
#define NAMEKEEP_PASSES_RENAME_MAP_TEXTS_H_

#include <vector>

#include "namekeep/ir/module.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/passes/rename/exact_rules.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/passes/report/diagnostic_list.h"

namespace namekeep::internal {

// What `options.map` does to text other than names, in the direction in which
// it is followed. Call it once `rules` have been matched; it marks those that
// stand for text as applied.
std::vector<StoredText> TextsToReplay(const Module& module,
                                      const RenameOptions& options,
                                      ExactRules& rules,
                                      DiagnosticList& diagnostics);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_MAP_TEXTS_H_
