#ifndef NAMEKEEP_PASSES_ANONYMIZE_H_
#define NAMEKEEP_PASSES_ANONYMIZE_H_

#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

struct AnonymizeOptions {
  // Spares the main graph's inputs and outputs, their dimensions and the
  // signatures, but no input that has data of its own.
  bool keep_interface = false;
  // Doc strings, comments, scopes, debug information and the metadata of nodes.
  bool strip_docs = true;
  // All metadata that no runtime needs, the producer, denotations and
  // associated files.
  bool strip_metadata = true;
  // Further diagnostics of the same code are counted, not described.
  size_t max_diagnostics_per_code = 10;
};

// Numbers every name but the pinned ones: values v0, v1, ..., nodes n0, graphs
// g0, dimensions d0, tensors in attributes t0 and signatures s0. No new name is
// an old one, and equal names of a kind stay equal. Functions, classes, their
// members, unused domains, devices and external files get opaque names too. A
// MapRecorder keeps all that is taken, and the result lists what text remains.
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
