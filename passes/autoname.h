#ifndef NAMEKEEP_PASSES_AUTONAME_H_
#define NAMEKEEP_PASSES_AUTONAME_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

struct AutonameOptions {
  // Further diagnostics of the same code are counted, not described.
  size_t max_diagnostics_per_code = 10;
};

// Replaces the names of values and nodes that are mere serial numbers, such as
// "17", "val_12" and "onnx::MatMul_636", with ones derived from their
// neighbours, and so those that PyTorch's dynamo exporter made up. Of a name
// such as "a;b;c" it keeps one part. The interface, pinned names and all other
// names stay; so do duplicates, as duplicates. A second run changes nothing.
class AutonamePass : public Pass {
 public:
  explicit AutonamePass(AutonameOptions options = {}) : options_(options) {}

  std::string_view name() const override { return "autoname"; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  AutonameOptions options_;
};

// For each node, the PyTorch module that its result came from, such as
// "layer2.0.bn1". It is empty unless the exporter's metadata or names tell.
IdVector<NodeId, std::string> ModulePathsOf(const Module& module);

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_AUTONAME_H_
