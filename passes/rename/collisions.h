// Says why new names cannot be given.

#ifndef NAMEKEEP_PASSES_RENAME_COLLISIONS_H_
#define NAMEKEEP_PASSES_RENAME_COLLISIONS_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep::internal {

// What is to become of a holder.
struct Fate {
  NameId name;
  bool must_stand_alone = false;
};

// Fails, naming both, if two holders of `kind` whose names differ would share
// one where they can meet, and either must stand alone. Values meet in a graph
// and in all that it encloses, nodes in a graph, dimensions below a root graph,
// graphs and signature keys anywhere, a signature's inputs (or outputs) among
// themselves, and tensors nowhere.
absl::Status CheckCollisions(const Module& module, HolderKind kind,
                             absl::FunctionRef<Fate(Holder)> fate);

// The error for a new name of over kMaxNameBytes.
absl::Status NameTooLong(const Module& module, Holder holder);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_RENAME_COLLISIONS_H_
