#ifndef NAMEKEEP_PASSES_ANONYMIZE_H_
#define NAMEKEEP_PASSES_ANONYMIZE_H_

#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

struct AnonymizeOptions {
  // Spares the main graph's inputs and outputs, and their dimensions.
  bool keep_interface = false;

  // Each removes text for good: no map brings it back.
  bool strip_docs = false;      // Doc strings and the metadata of nodes.
  bool strip_metadata = false;  // All metadata, which a program may rely on.

  // Further diagnostics of the same code are counted, not described.
  size_t max_diagnostics_per_code = 10;
};

// Numbers every name but the pinned ones and those of signatures: values v0,
// v1,
// ..., nodes n0, graphs g0, dimensions d0, and tensors in attributes t0. No new
// name is an old one. Equal names of a kind stay equal. Warns of other text
// that may give the old names away.
class AnonymizePass : public Pass {
 public:
  explicit AnonymizePass(AnonymizeOptions options = {}) : options_(options) {}

  std::string_view name() const override { return "anonymize"; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  AnonymizeOptions options_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_ANONYMIZE_H_
