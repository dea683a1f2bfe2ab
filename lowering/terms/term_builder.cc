#include "namekeep/lowering/terms/term_builder.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "namekeep/lowering/nodes/elements.h"
#include "namekeep/lowering/nodes/node_checks.h"

namespace namekeep::lowering {

NodeId TermBuilder::AddNode(std::string_view op, const Terms& operands,
                            size_t count, Attributes attributes) {
  if (!ok()) return {};
  Values ids;
  for (const Term& operand : operands) ids.push_back(operand.id());
  return NodeBuilder(module_, graph_, anchor_, "nn::")
      .AddNode(op, ids, std::move(attributes), count);
}

Terms TermBuilder::Finish(NodeId node, size_t count) {
  Terms results(count, Term(*this, ValueId()));
  if (const absl::Status typed =
          ok() ? TypeNewNnNode(module_, node, inference_) : status();
      !typed.ok()) {
    Fail(typed);
    return results;
  }
  for (size_t i = 0; i < count; ++i) {
    results[i] = Term(*this, module_.results(node)[i]);
  }
  return results;
}

Terms TermBuilder::MakeSeveral(std::string_view op, const Terms& operands,
                               size_t count, Attributes attributes) {
  return Finish(AddNode(op, operands, count, std::move(attributes)), count);
}

Term TermBuilder::Constant(ElementType element, const Integers& sizes,
                           absl::Span<const double> numbers) {
  const TensorId data = AddNumbers(module_, element, sizes, numbers);
  return data.valid()
             ? Make("Constant", {}, {{"value", data}})
             : Constant(ElementType::kFloat32, sizes, numbers).Cast(element);
}

Term TermBuilder::Vector(const Sizes& sizes) {
  if (sizes.is_fixed()) {
    return Make("Constant", {},
                {{"value", AddIntegers(module_, SizesOf(sizes.dims()))}});
  }
  Terms parts;
  for (const Size& size : sizes) {
    parts.push_back(size.is_fixed() ? Vector({size})
                                    : Term(*this, size.value()));
  }
  return Concat(parts, 0);
}

Term TermBuilder::Count(const Size& count) {
  return Make("Range", {Scalar(0), Scalar(count), Scalar(1)})
      .Having({count.dim()});
}

Term TermBuilder::Concat(const Terms& parts, size_t axis) {
  return parts.size() == 1
             ? parts[0]
             : Make("Concat", parts, {{"axis", static_cast<int64_t>(axis)}});
}

Sizes TermBuilder::ElementsOf(const Term& integers) {
  const std::optional<Shape> known = inference_.ElementsOf(integers.id());
  if (!known.has_value()) {
    Fail(Describe(integers.id()),
         " must be int32 or int64, of a fixed shape with at most ",
         dialects::kMaxReadElements, " elements");
    return {};
  }
  const Term flat = IsFixed(*known)
                        ? integers
                        : integers.Cast(ElementType::kInt64).Reshape({-1});
  Sizes elements;
  for (const Dim& dim : *known) {
    const auto index = static_cast<int64_t>(elements.size());
    elements.Add(
        dim.size.has_value()
            ? Size(*dim.size)
            : Size(*this, dim, flat.Slice({{0, index, index + 1}}).id()));
  }
  return elements;
}

Shape TermBuilder::Resolved(const Shape& from, const Shape& wanted) {
  return inference_.Reshaped(from, wanted, graph_).value_or(wanted);
}

TypeId TermBuilder::TypeWith(ElementType element,
                             const Quantization& quantization) {
  Type type;
  type.element = element;
  type.quantization = quantization;
  return module_.InternType(type);
}

Term TermBuilder::Dequantize(const Term& integers, const Quantization& as) {
  const ElementType element = integers.element();
  if (!ok() ||
      module_.type_info(module_.type(integers.id())).quantization == as) {
    return integers.Apply("Dequantize");
  }
  return integers.Apply("Dequantize", {{"as", TypeWith(element, as)}});
}

Term TermBuilder::Quantize(const Term& reals, ElementType element,
                           const Quantization& to) {
  return reals.Cast(ElementType::kFloat32)
      .Apply("Quantize", {{"to", TypeWith(element, to)}});
}

Terms TermBuilder::Loop(
    const Size& count, const Terms& state,
    absl::FunctionRef<Terms(const Term&, const Terms&)> body) {
  Terms operands = {Scalar(count), Term(*this, ValueId())};
  operands.insert(operands.end(), state.begin(), state.end());
  const NodeId loop = AddNode("Loop", operands, 0, {});
  if (!ok()) return body(operands[0], state);

  const GraphId outer = std::exchange(graph_, module_.AddRegion(loop, "body"));
  const NodeId anchor = std::exchange(anchor_, NodeId());
  const auto take = [&](ElementType element, const Shape& shape) {
    return Term(
        *this, module_.AddInput(
                   graph_, "", module_.InternType(TensorType(element, shape))));
  };
  const Term step = take(ElementType::kInt64, {});
  module_.AddOutput(graph_, take(ElementType::kBool, {}).id());
  Terms carried;
  for (const Term& each : state) {
    carried.push_back(take(each.element(), each.shape()));
  }
  Terms results = body(step, carried);
  for (const Term& result : results) module_.AddOutput(graph_, result.id());
  graph_ = outer;
  anchor_ = anchor;

  module_.AddResults(loop, results.size());
  results = Finish(loop, results.size());
  for (size_t i = state.size(); i < results.size(); ++i) {
    results[i].Having({count.dim()});
  }
  return results;
}

void TermBuilder::State(ValueId value, const Shape& shape) {
  Shape known = ShapeOf(value);
  if (!ok()) return;
  for (size_t i = 0; i < known.size() && i < shape.size(); ++i) {
    if (known[i] == Dim() && shape[i].size != -1) known[i] = shape[i];
  }
  module_.SetType(value,
                  module_.InternType(TensorType(ElementOf(value), known)));
  ShapeOf(value);
}

}  // namespace namekeep::lowering
