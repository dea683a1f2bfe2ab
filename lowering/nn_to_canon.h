#ifndef NAMEKEEP_LOWERING_NN_TO_CANON_H_
#define NAMEKEEP_LOWERING_NN_TO_CANON_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

// Lowers every graph from nn:: to canon::, in which layouts, broadcasts and the
// interface are explicit; docs/lowering.md has the table.
//
// Every named tensor keeps its id, name and element type. New values are
// unnamed, but for that of a Pull, which shares its input's name.
//
// An unnamed input or output is refused before any edit. Any other error names
// the operation and the tensor, and leaves the module partly lowered.
class NnToCanonPass : public Pass {
 public:
  std::string_view name() const override { return "nn-to-canon"; }
  absl::StatusOr<PassResult> Run(Module& module) override;
};

}  // namespace namekeep

#endif  // NAMEKEEP_LOWERING_NN_TO_CANON_H_
