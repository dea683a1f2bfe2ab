#include "namekeep/ir/verify/name_rules.h"

#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::internal {
namespace {

absl::Status VerifyTies(const Module& module) {
  for (const ValueId value : module.value_ids()) {
    const auto tied = module.tied_values(value);
    if (tied.empty() || module.name_id(tied.front()) == module.name_id(value)) {
      continue;
    }
    return absl::FailedPreconditionError(absl::StrCat(
        Locator(module).Describe(value), ": is named ",
        Quote(module.name(value)), " but is tied to a value named ",
        Quote(module.name(tied.front()))));
  }
  return absl::OkStatus();
}

bool HasLongSpelling(const NameTable& names) {
  for (const NameId name : IdRange<NameId>(names.size())) {
    if (names.text(name).size() > kMaxNameBytes) return true;
  }
  return false;
}

template <typename Tag>
absl::Status VerifyNameLengths(const Module& module, IdRange<Id<Tag>> ids) {
  for (const Id<Tag> id : ids) {
    if (module.name(id).size() <= kMaxNameBytes) continue;
    return absl::FailedPreconditionError(
        absl::StrCat("the name ", Quote(module.name(id)),
                     " is longer than the limit of ", kMaxNameBytes, " bytes"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status VerifyNames(const Module& module) {
  NK_RETURN_IF_ERROR(VerifyTies(module));
  if (!HasLongSpelling(module.names())) return absl::OkStatus();
  NK_RETURN_IF_ERROR(VerifyNameLengths(module, module.value_ids()));
  NK_RETURN_IF_ERROR(VerifyNameLengths(module, module.node_ids()));
  NK_RETURN_IF_ERROR(VerifyNameLengths(module, module.graph_ids()));
  NK_RETURN_IF_ERROR(VerifyNameLengths(module, module.dim_ids()));
  NK_RETURN_IF_ERROR(VerifyNameLengths(module, module.signature_ids()));
  return VerifyNameLengths(module, module.tensor_ids());
}

}  // namespace namekeep::internal
