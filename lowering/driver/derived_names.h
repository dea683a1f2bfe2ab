#ifndef NAMEKEEP_LOWERING_DRIVER_DERIVED_NAMES_H_
#define NAMEKEEP_LOWERING_DRIVER_DERIVED_NAMES_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_allocator.h"

namespace namekeep::lowering {

// One that hands out no name of a value of the module.
NameAllocator FreeValueNames(Module& module);

// Names each unnamed value that `is_due` for the named value that it leads to
// and for its own operator, as in "block1/Conv2D". One that leads to no such
// value gets `fallback` in its place, or with none stays unnamed.
void NameIntermediates(Module& module, absl::FunctionRef<bool(ValueId)> is_due,
                       std::string_view fallback);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_DRIVER_DERIVED_NAMES_H_
