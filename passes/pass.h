#ifndef NAMEKEEP_PASSES_PASS_H_
#define NAMEKEEP_PASSES_PASS_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep {

struct PassResult {
  // False only if the pass made no edit at all.
  bool changed = false;
  // A pipeline finds these by itself. It needs to be told only of the inputs
  // and outputs that the pass renamed on purpose.
  NameMap renames;
  // Warnings and notes. A pass that cannot go on returns an error instead.
  std::vector<Diagnostic> diagnostics;
  // Whether the pass means to remove or rename inputs, outputs or signatures.
  bool changes_interface = false;
};

// A transformation of a module, whatever format the module came from.
class Pass {
 public:
  virtual ~Pass() = default;

  // Identifies the pass in messages, such as "name-fix".
  virtual std::string_view name() const = 0;

  virtual absl::StatusOr<PassResult> Run(Module& module) = 0;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_PASS_H_
