#include "namekeep/passes/rewriting/overwritten_values.h"

#include <vector>

#include "absl/algorithm/container.h"
#include "absl/types/span.h"
#include "namekeep/dialects/operators.h"

namespace namekeep::internal {

IdVector<ValueId, bool> OverwrittenValues(const Module& module) {
  IdVector<ValueId, bool> is_overwritten;
  IdVector<NodeId, bool> was_followed;
  std::vector<ValueId> waiting;
  const auto mark = [&](ValueId value) {
    if (!value.valid() || is_overwritten.GetOrDefault(value)) return;
    is_overwritten.Grow(value) = true;
    waiting.push_back(value);
  };
  const auto follow = [&](NodeId node) {
    if (!node.valid() || was_followed.GetOrDefault(node)) return;
    was_followed.Grow(node) = true;
    const dialects::Operator& row = dialects::OperatorOf(module, node);
    if (row.Has(dialects::kTakesAnyBlobs)) return;
    for (const ValueId operand : module.operands(node)) mark(operand);
    for (const ValueId result : module.results(node)) mark(result);
  };
  const auto is_written = [&](ValueId value) {
    return module.kind(value) == ValueKind::kResult;
  };
  for (const ValueId value : module.value_ids()) {
    const absl::Span<const ValueId> tied = module.tied_values(value);
    if (!tied.empty() && tied.front() == value &&
        absl::c_any_of(tied, is_written)) {
      absl::c_for_each(tied, mark);
    }
  }
  while (!waiting.empty()) {
    const ValueId value = waiting.back();
    waiting.pop_back();
    follow(module.producer(value));
    for (const UseId use : module.uses(value)) follow(module.user(use));
  }
  return is_overwritten;
}

}  // namespace namekeep::internal
