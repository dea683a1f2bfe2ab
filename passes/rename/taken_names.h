#ifndef NAMEKEEP_PASSES_RENAME_TAKEN_NAMES_H_
#define NAMEKEEP_PASSES_RENAME_TAKEN_NAMES_H_

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"

namespace namekeep::internal {

// An allocator whose names differ from every name of `module`, of any kind.
inline NameAllocator AllocatorBesideAllNames(Module& module) {
  NameAllocator allocator(module.names(), module.rules().suffix_separator);
  for (const HolderKind kind : kHolderKinds) {
    ForEachHolder(module, kind, [&](Holder holder, GraphId /*graph*/) {
      allocator.Reserve(NameOf(module, holder));
    });
  }
  return allocator;
}

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_TAKEN_NAMES_H_
