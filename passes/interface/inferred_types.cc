#include "namekeep/passes/interface/inferred_types.h"

#include <algorithm>

#include "namekeep/dialects/onnx_types.h"
#include "namekeep/dialects/operators.h"

namespace namekeep::internal {
namespace {

constexpr int kMaxCallDepth = 64;
// A function is gone through once for each list of types that it is called on.
constexpr size_t kStepsForEachValue = 64;

// The item of `items` that is as far from the end as `index` is among `count`.
ValueId CountedFromEnd(absl::Span<const ValueId> items, size_t index,
                       size_t count) {
  const size_t from_end = count - index;
  return from_end <= items.size() ? items[items.size() - from_end] : ValueId();
}

}  // namespace

bool IsWholeType(const Module& module, TypeId type) {
  return type.valid() &&
         (module.type_info(type).kind != TypeKind::kTensor ||
          module.type_info(type).element != ElementType::kUnknown);
}

InferredTypes::InferredTypes(Module& module)
    : module_(module),
      steps_left_(kStepsForEachValue * module.value_ids().size()) {
  for (const GraphId root : module.root_graphs()) {
    if (module.role(root) == GraphRole::kFunction) {
      functions_.emplace(module.function_label(root).first, root);
    }
  }
}

// Loops pass their last operands to their body, and take its last outputs.
std::vector<ValueId> InferredTypes::SourcesOf(ValueId value) const {
  const GraphId graph = module_.graph(value);
  const NodeId node = module_.producer(value);
  if (const NodeId owner = module_.parent_node(graph);
      owner.valid() && module_.kind(value) == ValueKind::kInput &&
      !dialects::IsCustom(module_, owner)) {
    const auto inputs = module_.inputs(graph);
    const auto index = static_cast<size_t>(
        std::find(inputs.begin(), inputs.end(), value) - inputs.begin());
    return {CountedFromEnd(module_.operands(owner), index, inputs.size())};
  }
  if (!node.valid()) return {};
  if (module_.regions(node).empty() ||
      functions_.contains(module_.kind(node))) {
    return {module_.operands(node).begin(), module_.operands(node).end()};
  }
  const auto outputs = module_.output_uses(module_.regions(node).front());
  const size_t from_end =
      module_.results(node).size() - module_.result_index(value);
  if (module_.dialect(node) != "onnx" || from_end > outputs.size()) return {};
  return {module_.value(outputs[outputs.size() - from_end])};
}

TypeId InferredTypes::Derive(ValueId value, const Types& sources, int depth) {
  const NodeId node = module_.producer(value);
  if (node.valid()) {
    const size_t index = module_.result_index(value);
    if (const auto found = functions_.find(module_.kind(node));
        found != functions_.end()) {
      const Types& results = ResultsOfCall(found->second, sources, depth + 1);
      return index < results.size() ? results[index] : TypeId();
    }
    if (module_.regions(node).empty()) {
      return dialects::InferResultType(module_, node, index, sources);
    }
  }
  if (sources.empty() || !sources.front().valid()) return {};
  // Another branch, or another turn of the loop, may give another shape.
  Type type = module_.type_info(sources.front());
  type.shape.reset();
  return module_.InternType(type);
}

const InferredTypes::Types& InferredTypes::ResultsOfCall(GraphId function,
                                                         const Types& operands,
                                                         int depth) {
  const auto [call, is_new] = calls_.try_emplace({function, operands});
  if (!is_new || depth > kMaxCallDepth) return call->second;
  Known known;
  const auto inputs = module_.inputs(function);
  for (size_t i = 0; i < std::min(inputs.size(), operands.size()); ++i) {
    known[inputs[i]] = operands[i];
  }
  Types results;
  for (const ValueId output : module_.outputs(function)) {
    results.push_back(Resolve(output, known, depth));
  }
  return call->second = std::move(results);
}

TypeId InferredTypes::Resolve(ValueId wanted, Known& known, int depth) {
  // Each value comes up twice: to ask for its sources, and once they are known.
  std::vector<std::pair<ValueId, bool>> stack = {{wanted, false}};
  while (!stack.empty() && steps_left_ > 0) {
    const auto [value, has_sources] = stack.back();
    stack.pop_back();
    if (has_sources) {
      --steps_left_;
      Types sources;
      for (const ValueId each : SourcesOf(value)) {
        sources.push_back(known[each]);
      }
      const TypeId type = Derive(value, sources, depth);
      known[value] = type;
    } else if (known.try_emplace(value).second && value.valid()) {
      if (IsWholeType(module_, module_.type(value))) {
        known[value] = module_.type(value);
        continue;
      }
      stack.emplace_back(value, true);
      for (const ValueId each : SourcesOf(value)) {
        stack.emplace_back(each, false);
      }
    }
  }
  return known[wanted];
}

}  // namespace namekeep::internal
