#include "namekeep/dialects/quantization/scaled_values.h"

#include <deque>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "namekeep/dialects/compounds.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/operators.h"

namespace namekeep::dialects {
namespace {

// Whether one scale serves for the whole tensor. A computed one does.
bool IsUniform(const Module& module, const Scaling& scaling) {
  if (scaling.block_size != 0 || scaling.form == Scaling::kSums) return false;
  const TensorId data = ConstantData(module, scaling.scale);
  const TypeId type = data.valid() ? module.tensor(data).type : TypeId();
  return type.valid() ? ElementCount(module.type_info(type)) == 1
                      : scaling.scale.valid();
}

// The operands and results between which the node only moves elements.
std::vector<ValueId> MovedBy(const Module& module, NodeId node) {
  const Operator& row = OperatorOf(module, node);
  if (!row.Has(kMoves)) return {};
  const auto operands =
      module.operands(node).subspan(0, row.Has(kJoins) ? SIZE_MAX : 1);
  const auto results =
      module.results(node).subspan(0, row.Has(kSplits) ? SIZE_MAX : 1);
  std::vector<ValueId> values(operands.begin(), operands.end());
  values.insert(values.end(), results.begin(), results.end());
  return values;
}

}  // namespace

absl::flat_hash_map<ValueId, ScaledValue> FindScaledValues(
    const Module& module) {
  absl::flat_hash_map<ValueId, ScaledValue> found;
  std::deque<ValueId> queue;
  for (const NodeId node : module.node_ids()) {
    if (module.is_erased(node)) continue;
    for (const Scaling& scaling : ScalingsOf(module, node)) {
      if (!scaling.integers.valid()) continue;
      const auto [entry, is_new] = found.try_emplace(scaling.integers);
      if (is_new) queue.push_back(scaling.integers);
      if (is_new || module.producer(scaling.integers) == node) {
        entry->second = {scaling, node};
      }
    }
  }
  absl::flat_hash_set<NodeId> crossed;
  for (; !queue.empty(); queue.pop_front()) {
    const ValueId value = queue.front();
    const ScaledValue known = found[value];
    if (!IsUniform(module, known.scaling)) continue;
    const auto cross = [&](NodeId node) {
      if (!node.valid() || crossed.contains(node)) return;
      const std::vector<ValueId> moved = MovedBy(module, node);
      if (moved.empty() || absl::c_linear_search(moved, value)) {
        crossed.insert(node);
      }
      if (!crossed.contains(node)) return;
      for (const ValueId other : moved) {
        if (other.valid() && found.emplace(other, known).second) {
          queue.push_back(other);
        }
      }
    };
    cross(module.producer(value));
    for (const UseId use : module.uses(value)) {
      if (module.kind(use) == UseKind::kOperand) cross(module.user(use));
    }
  }
  return found;
}

}  // namespace namekeep::dialects
