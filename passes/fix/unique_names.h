#ifndef NAMEKEEP_PASSES_FIX_UNIQUE_NAMES_H_
#define NAMEKEEP_PASSES_FIX_UNIQUE_NAMES_H_

#include "absl/types/span.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/passes/name_generator.h"

namespace namekeep::internal {

struct UniqueNameRules {
  bool across_model = false;
  bool keep_unnamed = false;
  // Values that give up their names whatever their claim, unless pinned.
  absl::Span<const ValueId> yielding;
};

// The renaming part of NameFixPass: settles who keeps each name, and gives
// every other holder one that is new to the whole module. A null `generator`
// means DefaultNameGenerator.
NameMap MakeNamesUnique(Module& module, UniqueNameRules rules,
                        NameGenerator* generator);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_FIX_UNIQUE_NAMES_H_
