#include "namekeep/lowering/tfl_to_onnx.h"

#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/lowering/canon_to_onnx.h"
#include "namekeep/lowering/keep_entry.h"
#include "namekeep/lowering/nn_to_canon.h"
#include "namekeep/lowering/tfl_to_nn.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/pipeline.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

// Renames the interface as the signatures call it, and then drops those.
class SignatureNamesPass : public Pass {
 public:
  std::string_view name() const override { return "from-signature"; }

  absl::StatusOr<PassResult> Run(Module& module) override {
    RenameOptions rules;
    rules.from_signature = true;
    absl::StatusOr<PassResult> result = RenamePass(rules).Run(module);
    if (!result.ok() && !module.signatures().empty()) {
      return Failure(
          result.status().code(),
          Say(result.status(), "; ", Cite(Action::kRename, "kind", "signature"),
              " changes a signature's names"));
    }
    if (!result.ok()) return result;
    // Their work is done, so there is no loss to tell of.
    module.KeepOnlySignatures([](SignatureId /*key*/) { return false; });
    result->changed = result->changes_interface = true;
    for (Diagnostic& diagnostic : result->diagnostics) {
      if (diagnostic.code == "ambiguous-signature") {
        diagnostic.SetAdvice(Cite(Action::kRename, "set") +
                             " can give the result another");
      }
    }
    return result;
  }
};

}  // namespace

absl::StatusOr<PassResult> TflToOnnxPass::Run(Module& module) {
  PipelineOptions options;
  options.names_failing_pass = false;  // The caller never asked for them.
#ifdef NDEBUG
  // The steps are ours, so it is enough to verify what goes in and comes out.
  options.verify = false;
#endif
  NK_RETURN_IF_ERROR(Verify(module));
  // Each step makes its nodes anew.
  constexpr size_t kGrowth = 6;
  module.Reserve({0, kGrowth * module.node_ids().size(),
                  kGrowth * module.value_ids().size(),
                  kGrowth * module.use_ids().size(), 0});
  Pipeline pipeline(options);
  pipeline.Add(std::make_unique<KeepEntryPass>(options_.signature))
      .Add(std::make_unique<NameFixPass>());
  if (options_.from_signature) {
    pipeline.Add(std::make_unique<SignatureNamesPass>());
  }
  pipeline.Add(std::make_unique<TflToNnPass>())
      .Add(std::make_unique<NnToCanonPass>())
      .Add(std::make_unique<CanonToOnnxPass>(options_.opset));
  NK_ASSIGN_OR_RETURN(PassResult result, pipeline.Run(module));
  const absl::Status soundness = Verify(module);
  if (soundness.ok()) return result;
  return absl::InternalError(
      absl::StrCat("the lowering broke the module: ", soundness.message()));
}

}  // namespace namekeep
