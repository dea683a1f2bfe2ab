#include "namekeep/lowering/keep_entry.h"

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_history.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/report/remarks.h"
#include "namekeep/lowering/entry/calls.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/plural.h"

namespace namekeep {
namespace {

// As in `"a", "b"`.
std::string ListOf(const Module& module, const std::vector<SignatureId>& keys) {
  return absl::StrJoin(keys, ", ", [&](std::string* out, SignatureId key) {
    *out += Quote(module.name(key));
  });
}

}  // namespace

absl::StatusOr<PassResult> KeepEntryPass::Run(Module& module) {
  SignatureId chosen;
  std::vector<SignatureId> others;
  for (const SignatureId id : module.signatures()) {
    if (module.role(id) != SignatureRole::kKey) continue;
    if (!chosen.valid() && signature_ == module.name(id)) {
      chosen = id;
    } else if (signature_.has_value() ||
               module.graph(id) != module.main_graph()) {
      others.push_back(id);
    }
  }
  if (signature_.has_value() && !chosen.valid()) {
    return absl::NotFoundError(absl::StrCat(
        "there is no signature ", Quote(*signature_), "; the model has ",
        others.empty() ? "none" : ListOf(module, others)));
  }
  for (const GraphId root : module.root_graphs()) {
    if (module.role(root) == GraphRole::kFunction) {
      return absl::FailedPreconditionError(
          "the module has functions, which its graph may call");
    }
  }
  const NameHistory history(module);
  PassResult result;
  result.changes_interface = true;
  const uint64_t revision = module.revision();
  const std::string other_keys = ListOf(module, others);
  if (chosen.valid()) {
    module.KeepOnlySignatures([&](SignatureId key) { return key == chosen; });
  }
  NK_ASSIGN_OR_RETURN(
      const size_t count,
      lowering::KeepWithCallees(
          module, chosen.valid() ? module.graph(chosen) : module.main_graph()));
  if (count > 0 && !chosen.valid()) {
    Diagnostic& warning = result.diagnostics.emplace_back(internal::NotKept(
        absl::StrCat("only the first graph is kept, and not the ",
                     internal::Plural(count, "other"))));
    if (!others.empty()) {
      warning.SetAdvice(CiteOption("signature", "KEY") +
                        " chooses another: " + other_keys);
    }
  }
  result.renames = history.Renames();
  result.changed = module.revision() != revision;
  return result;
}

}  // namespace namekeep
