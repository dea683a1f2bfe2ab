#include "namekeep/dialects/inference/stepwise.h"

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/rules/moves.h"

namespace namekeep::dialects {

InferredType StepwiseInference::TypeOf(ValueId value) {
  if (!value.valid()) return {};
  InferredType type = stated_.Of(module_.type(value));
  if (type.element != ElementType::kInt32 &&
      type.element != ElementType::kInt64) {
    return type;
  }
  const InferredType* known = nullptr;
  if (const auto found = results_.find(module_.producer(value));
      found != results_.end()) {
    known = &found->second;
  } else if (const auto alias = inputs_.find(value); alias != inputs_.end()) {
    known = &alias->second;
  }
  if (known != nullptr) {
    type.data = known->data;
    type.elements = known->elements;
  } else if (module_.kind(value) == ValueKind::kInitializer) {
    type.data = module_.data(value);
  }
  return type;
}

std::vector<Dim> StepwiseInference::DimsOf(const Sizes& sizes,
                                           GraphId graph) const {
  std::vector<Dim> dims;
  dims.reserve(sizes.size());
  for (const Size size : sizes) {
    dims.push_back(stated_.KnownDim(size, module_.root_graph(graph)));
  }
  return dims;
}

Types StepwiseInference::Run(GraphId graph, const Types& /*inputs*/,
                             bool /*is_reached*/) {
  Types outputs;
  for (const ValueId value : module_.outputs(graph)) {
    outputs.push_back(TypeOf(value));
  }
  return outputs;
}

absl::StatusOr<std::vector<Type>> StepwiseInference::Infer(
    NodeId node, const Operator& row) {
  Types given;
  for (const ValueId value : module_.operands(node)) {
    given.push_back(TypeOf(value));
  }
  NodeFacts::Operands operands;
  for (const InferredType& type : given) operands.push_back(&type);
  NodeFacts op(NodeReader(module_, node, &row), this, std::move(operands));
  op.ApplyRules(/*with_elements=*/true);
  if (op.is_unsound()) return op.status();
  std::vector<Type> types;
  for (InferredType& result : op.results()) {
    if (!result.shape.has_value()) {
      return absl::InvalidArgumentError(
          "the rank of its result does not follow from its inputs");
    }
    Type& type = types.emplace_back();
    type.element = result.element;
    type.shape = DimsOf(*result.shape, module_.graph(node));
    if (op.result_count() == 1 && IsWhole(result.element) &&
        (result.data.valid() || result.elements != nullptr)) {
      results_[node] = std::move(result);
    }
  }
  return types;
}

std::optional<std::vector<Dim>> StepwiseInference::ElementsOf(ValueId value) {
  const InferredType type = TypeOf(value);
  const bool are_integers = type.element == ElementType::kInt32 ||
                            type.element == ElementType::kInt64;
  if (!are_integers || !type.shape.has_value() ||
      !type.shape->Numbers().has_value()) {
    return std::nullopt;
  }
  const auto count =
      static_cast<size_t>(type.shape->Product().number().value_or(-1));
  if (count > kMaxReadElements) return std::nullopt;
  const Elements elements = type.elements != nullptr
                                ? *type.elements
                                : ElementsIn(module_, type.data);
  Sizes sizes = Sizes::Repeated(count);
  for (size_t i = 0; elements.size() == count && i < count; ++i) {
    sizes.Set(i, elements[i].whole);
  }
  return DimsOf(sizes, module_.graph(value));
}

std::optional<std::vector<Dim>> StepwiseInference::Reshaped(
    const std::vector<Dim>& from, const std::vector<Dim>& wanted,
    GraphId graph) {
  const auto sizes_of = [&](const std::vector<Dim>& dims) {
    Sizes sizes;
    for (const Dim& dim : dims) {
      sizes.Add(dim.size == -1 ? -1 : stated_.Of(dim));
    }
    return sizes;
  };
  const std::optional<Sizes> shape =
      dialects::Reshaped(sizes_of(from), sizes_of(wanted));
  return shape.has_value() ? std::optional(DimsOf(*shape, graph))
                           : std::nullopt;
}

}  // namespace namekeep::dialects
