#ifndef NAMEKEEP_PASSES_CUT_H_
#define NAMEKEEP_PASSES_CUT_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/interface.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

struct CutOptions : BoundaryOptions {
  // They come first, and then those of the graph's own that are still needed.
  std::vector<std::string> inputs;
  // With none, the graph's own stay.
  std::vector<std::string> outputs;
};

// Keeps what the outputs need, and stops at the inputs. What writes a variable
// that is still read stays too. Functions and subgraphs that are no longer
// called go, and so do training graphs. The graph's signatures follow its new
// interface, and those of other graphs stay whole.
//
// A value may lie in a branch of a conditional: that branch then takes the
// conditional's place. New inputs and outputs get their inferred types. If the
// pass refuses, nothing has changed.
class CutPass : public Pass {
 public:
  explicit CutPass(CutOptions options) : options_(std::move(options)) {}

  std::string_view name() const override { return "cut"; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  CutOptions options_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_CUT_H_
