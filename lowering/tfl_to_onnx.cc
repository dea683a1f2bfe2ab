#include "namekeep/lowering/tfl_to_onnx.h"

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/core/module_surgery.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/lowering/canon_to_onnx.h"
#include "namekeep/lowering/keep_entry.h"
#include "namekeep/lowering/nn_to_canon.h"
#include "namekeep/lowering/tfl_to_nn.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/passes/report/accumulate.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {

absl::StatusOr<PassResult> TflToOnnxPass::Run(Module& module) {
  PassResult total;
  // Not a Pipeline, whose messages would name steps that the caller never asked
  // for.
  const auto run = [&](Pass&& pass) -> absl::Status {
    NK_ASSIGN_OR_RETURN(PassResult result, pass.Run(module));
    internal::Accumulate(module, std::move(result), total);
    return absl::OkStatus();
  };
  NK_RETURN_IF_ERROR(run(KeepEntryPass(options_.signature)));
  NK_RETURN_IF_ERROR(run(NameFixPass()));
  if (options_.from_signature) {
    RenameOptions rules;
    rules.from_signature = true;
    if (const absl::Status status = run(RenamePass(rules)); !status.ok()) {
      return absl::Status(
          status.code(),
          absl::StrCat(status.message(),
                       module.signatures().empty()
                           ? ""
                           : "; " + Cite(Action::kRename, "kind", "signature") +
                                 " changes a signature's names"));
    }
    // Their work is done, so there is no loss to tell of.
    internal::ModuleSurgery::KeepOnlySignatures(
        module, [](SignatureId /*key*/) { return false; });
    for (Diagnostic& diagnostic : total.diagnostics) {
      if (diagnostic.code == "ambiguous-signature") {
        diagnostic.advice =
            Cite(Action::kRename, "set") + " can give the result another";
      }
    }
  }
  NK_RETURN_IF_ERROR(run(TflToNnPass()));
  NK_RETURN_IF_ERROR(run(NnToCanonPass()));
  NK_RETURN_IF_ERROR(run(CanonToOnnxPass()));
  return total;
}

}  // namespace namekeep
