#ifndef NAMEKEEP_PASSES_IDENTITY_ELIMINATION_H_
#define NAMEKEEP_PASSES_IDENTITY_ELIMINATION_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

// Erases onnx::Identity, nn::Identity and canon::Forward nodes in every graph.
//
// The operand keeps its name, unless the result's is the interface's or pinned:
// then the operand takes that one. Either way, the map leads from both. A node
// stays where NodeReplacer would need a copy.
class IdentityEliminationPass : public Pass {
 public:
  std::string_view name() const override { return "eliminate-identities"; }
  absl::StatusOr<PassResult> Run(Module& module) override;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_IDENTITY_ELIMINATION_H_
