#ifndef NAMEKEEP_PASSES_DEAD_CODE_H_
#define NAMEKEEP_PASSES_DEAD_CODE_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

struct DeadCodeOptions {
  // Takes no node for one with effects because of its kind alone.
  bool assume_pure = false;
};

// Erases the nodes and initializers that no output needs, in every graph, in
// linear time. No name changes, and inputs and functions stay.
//
// A node stays if it may have effects: it has no result, touches a variable or
// a tied or pinned value, or is of a kind that its format does not promise to
// be pure, as with TorchScript's and Caffe2's.
class DeadCodePass : public Pass {
 public:
  explicit DeadCodePass(DeadCodeOptions options = {}) : options_(options) {}

  std::string_view name() const override { return "dce"; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  DeadCodeOptions options_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_DEAD_CODE_H_
