#ifndef NAMEKEEP_LOWERING_TFL_TO_NN_H_
#define NAMEKEEP_LOWERING_TFL_TO_NN_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

// Lowers every graph from tfl:: to nn::; docs/lowering.md lists the operators.
//
// Where an operator becomes several, the last result is the tensor itself, with
// its id and name, and new ones are named after it, as in "conv1/Add".
// Constants keep their names. A dynamic size of an input gets a symbol, such as
// "batch". A quantised operator computes between a Dequantize and a Quantize,
// in values that have no names. Variables become inputs and outputs.
//
// What is not supported is refused in one message, before any edit. Any other
// error names the operator and the tensor, and leaves the module partly
// lowered.
class TflToNnPass : public Pass {
 public:
  std::string_view name() const override { return "tfl-to-nn"; }
  absl::StatusOr<PassResult> Run(Module& module) override;
};

}  // namespace namekeep

#endif  // NAMEKEEP_LOWERING_TFL_TO_NN_H_
