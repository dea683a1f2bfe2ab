#include "namekeep/passes/interface/new_shadows.h"

#include <variant>
#include <vector>

#include "namekeep/ir/name_allocator.h"
#include "namekeep/passes/check/definition_faults.h"
#include "namekeep/passes/check/fault.h"
#include "namekeep/support/arrays/erase_if.h"

namespace namekeep::internal {
namespace {

std::vector<ValueId> ShadowingResults(const Module& module) {
  std::vector<ValueId> values;
  if (module.graph_ids().size() == module.root_graphs().size()) return values;
  Findings findings;
  FindDefinitionFaultsOfValues(module, findings);
  for (const Fault& fault : findings.faults) {
    if (fault.kind == FaultKind::kShadowsEarlier ||
        fault.kind == FaultKind::kShadowsSortedAhead) {
      values.push_back(std::get<ValueId>(fault.subject));
    }
  }
  return values;
}

}  // namespace

NewShadows::NewShadows(const Module& module) {
  for (const ValueId value : ShadowingResults(module)) {
    was_error_.Grow(value) = true;
  }
}

void NewShadows::Rename(Module& module) const {
  std::vector<ValueId> shadows = ShadowingResults(module);
  EraseIf(shadows,
          [&](ValueId value) { return was_error_.GetOrDefault(value); });
  if (shadows.empty()) return;
  NameAllocator names(module.names(), module.rules().suffix_separator);
  for (const ValueId value : module.value_ids()) {
    names.Reserve(module.name_id(value));
  }
  for (const ValueId value : shadows) {
    module.SetName(value, names.Allocate(module.name_id(value)));
  }
}

}  // namespace namekeep::internal
