#ifndef NAMEKEEP_PASSES_PIPELINE_H_
#define NAMEKEEP_PASSES_PIPELINE_H_

#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_history.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

struct PipelineOptions {
  // Verifies the input, and the module after each pass that changed it. Fails a
  // pass that made a cycle, made an edit but reported none, or lost the name of
  // an input, an output or a signature without saying so in its result.
  bool verify = true;
  // If set, it is called after each pass that succeeds, with the pass's own
  // time.
  std::function<void(const Pass&, const Module&, double seconds)> after_pass =
      nullptr;
  // Without this, a pass's own error comes back as it is.
  bool names_failing_pass = true;
  // If set, it hears what each pass that succeeds did to the names before it.
  std::function<void(const Pass&, const NameTally&)> on_names = nullptr;
};

// Runs one pass, as a Pipeline would. Its result has all that it renamed.
absl::StatusOr<PassResult> RunChecked(Pass& pass, Module& module,
                                      const PipelineOptions& options = {});

// Runs passes in order and stops at the first that fails, naming it. The edits
// made up to then remain. The result's map leads from the names before the
// first pass to those after the last.
class Pipeline : public Pass {
 public:
  explicit Pipeline(PipelineOptions options = {})
      : options_(std::move(options)) {}

  Pipeline& Add(std::unique_ptr<Pass> pass) {
    passes_.push_back(std::move(pass));
    return *this;
  }

  std::string_view name() const override { return "pipeline"; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  PipelineOptions options_;
  std::vector<std::unique_ptr<Pass>> passes_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_PIPELINE_H_
