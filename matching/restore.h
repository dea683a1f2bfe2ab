#ifndef NAMEKEEP_MATCHING_RESTORE_H_
#define NAMEKEEP_MATCHING_RESTORE_H_

#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

struct RestoreOptions {
  // Further diagnostics of the same code are counted, not described.
  size_t max_diagnostics_per_code = 10;
};

// Copies names of every kind from a reference that the module was made from.
//
// Where the structure is the same, all come back, even if the weights have
// changed. After an optimiser, a value gets a name only on evidence that it
// holds the same tensor. Across formats, it may be in another layout. Notes
// list what is ambiguous or unmatched. Such a holder keeps its name, with a
// suffix if a restored one needs it. Pinned names never change.
class RestorePass : public Pass {
 public:
  // `reference` must outlive the pass.
  explicit RestorePass(const Module& reference, RestoreOptions options = {})
      : reference_(reference), options_(options) {}

  std::string_view name() const override { return "restore"; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  const Module& reference_;
  RestoreOptions options_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_MATCHING_RESTORE_H_
