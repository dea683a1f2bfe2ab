#include "namekeep/passes/fix/last_constant.h"

#include <variant>

#include "absl/container/flat_hash_map.h"

namespace namekeep::internal {

std::vector<ValueId> LetLastConstantsWin(Module& module,
                                         absl::Span<const Fault> faults) {
  // Each fault pairs a constant with the one before it, so go from the back.
  absl::flat_hash_map<ValueId, ValueId> winners;
  std::vector<ValueId> overridden;
  for (auto fault = faults.rbegin(); fault != faults.rend(); ++fault) {
    const bool conflicts = fault->kind == FaultKind::kConflictingConstants;
    if (!conflicts && fault->kind != FaultKind::kDuplicateConstant) continue;
    const auto earlier = std::get<ValueId>(fault->other);
    const auto later = std::get<ValueId>(fault->subject);
    const auto found = winners.find(later);
    if (!conflicts && found == winners.end()) continue;
    const ValueId winner = found != winners.end() ? found->second : later;
    winners[earlier] = winner;
    overridden.push_back(earlier);

    std::vector<UseId> reads;
    for (const UseId use : module.uses(earlier)) {
      if (IsRead(module.kind(use))) reads.push_back(use);
    }
    for (const UseId use : reads) module.SetUse(use, winner);
  }
  return overridden;
}

}  // namespace namekeep::internal
