// Renames by rules. Every rule looks at the old names and all take effect at
// once, so swaps and cycles work.

#ifndef NAMEKEEP_PASSES_RENAME_H_
#define NAMEKEEP_PASSES_RENAME_H_

#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/rename_rules.h"

namespace namekeep {

// Fails, changing no name, if a rule matches nothing, or if two holders whose
// names differ would share one where they can meet. Duplicates that were there
// before may stay. Two dimensions may merge if rules for names name both.
//
// A pinned name changes only by a rule for its name or position, with its own
// graph among the scopes, or by the recorded map of such a change.
class RenamePass : public Pass {
 public:
  explicit RenamePass(RenameOptions options) : options_(std::move(options)) {}

  std::string_view name() const override { return "rename"; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  RenameOptions options_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_RENAME_H_
