#include "namekeep/converters/tflite/write/memory_plan.h"

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/converters/tflite/write/structure_edits.h"
#include "namekeep/ir/escape.h"

namespace namekeep::tflite_format {
namespace {

// In words: a version, a subgraph, a count, and then an offset for each tensor
// of every subgraph.
constexpr size_t kCountAt = size_t{2} * kWord;
constexpr size_t kOffsetsAt = size_t{3} * kWord;
constexpr int32_t kPlacedAtRunTime = -1;

// By the new numbers. An input lives from the start, and an output to the end.
std::vector<bool> OutgrownTensors(const Module& module, const Module& before,
                                  const Survivors& survivors, GraphId graph) {
  const Survivors::Subgraph& parts = survivors.subgraphs[graph.index()];
  std::vector<bool> outgrown;
  outgrown.reserve(parts.tensors.size());
  for (const ValueId value : parts.tensors) {
    outgrown.push_back(module.type(value) !=
                       before.type(ValueAsRead(module, before, value)));
  }
  const auto mark_new = [&](absl::Span<const ValueId> ends,
                            absl::Span<const ValueId> old_ends,
                            absl::Span<const ValueId> live_there) {
    absl::flat_hash_set<ValueId> as_long(old_ends.begin(), old_ends.end());
    as_long.insert(live_there.begin(), live_there.end());
    for (const ValueId end : ends) {
      if (!end.valid() || as_long.contains(end)) continue;
      outgrown[static_cast<size_t>(survivors.tensor_numbers[end])] = true;
    }
  };
  const bool is_empty = parts.operators.empty();
  mark_new(module.inputs(graph), before.inputs(graph),
           is_empty ? absl::Span<const ValueId>()
                    : module.operands(parts.operators.front().first));
  mark_new(module.outputs(graph), before.outputs(graph),
           is_empty ? absl::Span<const ValueId>()
                    : module.results(parts.operators.back().first));
  return outgrown;
}

// One that Vela has compiled, for instance, has the addresses built in.
bool IsOfCustomOperator(const Module& module, ValueId value) {
  const auto is_custom = [&](NodeId node) {
    return node.valid() && absl::StartsWith(module.op(node), "CUSTOM:");
  };
  for (const UseId use : module.uses(value)) {
    if (is_custom(module.user(use))) return true;
  }
  return is_custom(module.producer(value));
}

}  // namespace

absl::StatusOr<std::string> RevisedMemoryPlan(std::string_view data,
                                              const Module& module,
                                              const Module& before,
                                              const Survivors& survivors) {
  size_t old_count = 0;
  size_t count = 0;
  for (const Survivors::Subgraph& parts : survivors.subgraphs) {
    old_count += parts.numbers.size();
    count += parts.tensors.size();
  }
  if (data.size() < kOffsetsAt + old_count * kWord ||
      Load<uint32_t>(data, kCountAt) != old_count) {
    return absl::InvalidArgumentError("is no plan for the model's tensors");
  }
  const TfliteSource& source = *TfliteSource::Of(before);
  std::string plan(data.substr(0, kCountAt));
  AppendNumber(plan, static_cast<uint32_t>(count));
  std::string_view offsets = data.substr(kOffsetsAt);
  for (const GraphId graph : module.root_graphs()) {
    const Survivors::Subgraph& parts = survivors.subgraphs[graph.index()];
    const std::vector<bool> outgrown =
        OutgrownTensors(module, before, survivors, graph);
    for (size_t i = 0; i < parts.tensors.size(); ++i) {
      const ValueId value = parts.tensors[i];
      const size_t old_number =
          source.value_numbers[ValueAsRead(module, before, value)];
      const auto offset = Load<int32_t>(offsets, old_number * kWord);
      if (outgrown[i] && offset != kPlacedAtRunTime &&
          IsOfCustomOperator(module, value)) {
        return absl::FailedPreconditionError(
            "would have to give " + Quote(module.name(value)) +
            " another place, but a custom operator may rely on this one; edit "
            "the model before you compile it");
      }
      AppendNumber(plan, outgrown[i] ? kPlacedAtRunTime : offset);
    }
    offsets.remove_prefix(parts.numbers.size() * kWord);
  }
  return plan;
}

}  // namespace namekeep::tflite_format
