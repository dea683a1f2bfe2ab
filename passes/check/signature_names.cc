#include "namekeep/passes/check/signature_names.h"

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/naming_rules.h"
#include "namekeep/ir/remedy.h"

namespace namekeep::internal {

SignatureScope ScopeOf(const Module& module, SignatureId id) {
  const SignatureRole role = module.role(id);
  return {role == SignatureRole::kKey ? SignatureId() : module.key(id), role};
}

void FindSignatureFaults(const Module& module, Findings& findings) {
  absl::flat_hash_map<std::pair<SignatureScope, NameId>, SignatureId> firsts;
  for (const SignatureId id : module.signatures()) {
    const bool is_key = module.role(id) == SignatureRole::kKey;
    const NameId name = module.name_id(id);
    if (!name.valid()) {
      findings.faults.push_back({is_key ? FaultKind::kUnnamedSignature
                                        : FaultKind::kUnnamedSignatureEnd,
                                 is_key,
                                 Reading::kInOrder,
                                 name,
                                 id,
                                 {}});
      continue;
    }
    const auto [first, added] =
        firsts.try_emplace(std::pair(ScopeOf(module, id), name), id);
    if (added) continue;
    findings.faults.push_back({is_key ? FaultKind::kDuplicateSignature
                                      : FaultKind::kDuplicateSignatureName,
                               false, Reading::kInOrder, name, id,
                               first->second});
  }
}

std::vector<Holder> SignatureEndsOf(const Module& module, ValueId value,
                                    SignatureRole role) {
  std::vector<Holder> ends;
  for (const SignatureId id : module.signatures()) {
    if (module.role(id) == role && module.value(id) == value) {
      ends.emplace_back(id);
    }
  }
  return ends;
}

IdVector<ValueId, Exposure> FindExposures(const Module& module) {
  IdVector<ValueId, Exposure> exposures(module.value_ids().size());
  const auto head_of = [&](ValueId value) {
    return module.tied_values(value).empty()
               ? value
               : module.tied_values(value).front();
  };
  for (const SignatureId id : module.signatures()) {
    if (!module.value(id).valid() || !module.name_id(id).valid()) continue;
    Exposure& exposure = exposures[head_of(module.value(id))];
    if (!exposure.first.valid()) exposure.first = id;
    if (module.name_id(id) != module.name_id(exposure.first)) {
      exposure.rival = id;
    }
  }
  for (const ValueId value : module.value_ids()) {
    if (value != head_of(value)) {
      exposures[value].first = exposures[head_of(value)].first;
    }
  }
  return exposures;
}

Diagnostic DescribeRivalry(const Module& module, Exposure exposure,
                           Locator& locator) {
  Diagnostic warning;
  warning.name = module.name(module.value(exposure.first));
  warning.message = absl::StrCat("value ", Quote(warning.name), " is both ",
                                 Quote(module.name(exposure.first)), " and ",
                                 Quote(module.name(exposure.rival)),
                                 " in the signatures, and takes the first");
  warning.places.emplace_back(locator.Locate(exposure.first)).label = "first";
  warning.places.emplace_back(locator.Locate(exposure.rival)).label = "again";
  warning.SetAdvice("add " + CiteOption("set", "OLD=NEW") +
                    " to choose another");
  return warning;
}

}  // namespace namekeep::internal
