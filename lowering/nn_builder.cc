#include "namekeep/lowering/nn_builder.h"

#include <cstddef>

#include "namekeep/dialects/nn/attributes.h"
#include "namekeep/lowering/nodes/node_checks.h"
#include "namekeep/lowering/nodes/shapes.h"
#include "namekeep/lowering/nodes/values.h"

namespace namekeep {
namespace {

using lowering::Integers;

Integers ListOf(std::array<int64_t, 2> pair) { return {pair[0], pair[1]}; }

Attributes With(const NnWindow& window, Attributes attributes) {
  attributes.emplace_back("strides", ListOf(window.strides));
  attributes.emplace_back(
      "pads", Integers{window.padding_before[0], window.padding_before[1],
                       window.padding_after[0], window.padding_after[1]});
  attributes.emplace_back("layout", std::string_view(window.layout));
  // An operation that has no dilations refuses these.
  if (window.dilations != NnWindow().dilations) {
    attributes.emplace_back("dilations", ListOf(window.dilations));
  }
  return attributes;
}

Attributes Resizing(std::array<int64_t, 2> size, NnAlignment alignment) {
  return {{"size", ListOf(size)},
          {"alignment", dialects::kAlignments[static_cast<size_t>(alignment)]}};
}

}  // namespace

std::vector<ValueId> NnBuilder::Operation(std::string_view op,
                                          absl::Span<const ValueId> operands,
                                          Attributes attributes,
                                          size_t result_count) {
  if (!status_.ok()) return std::vector<ValueId>(result_count);
  const NodeId node =
      nodes_.AddNode(op, operands, std::move(attributes), result_count);
  dialects::StepwiseInference inference(module_);
  status_ = lowering::TypeNewNnNode(module_, node, inference);
  if (!status_.ok()) return std::vector<ValueId>(result_count);
  return {module_.results(node).begin(), module_.results(node).end()};
}

ValueId NnBuilder::Quantize(ValueId x, ElementType to,
                            Quantization quantization) {
  Type type;
  type.element = to;
  type.quantization = std::move(quantization);
  return Make("Quantize", {x}, {{"to", module_.InternType(type)}});
}

ValueId NnBuilder::Input(std::string_view name, const Type& type) {
  return status_.ok() ? module_.AddInput(graph_, name, module_.InternType(type))
                      : ValueId();
}

void NnBuilder::Output(ValueId x) {
  if (!x.valid()) {
    status_.Update(absl::InvalidArgumentError("an output needs a tensor"));
  }
  if (status_.ok()) module_.AddOutput(graph_, x);
}

ValueId NnBuilder::Named(std::string_view name, ValueId x) {
  if (x.valid()) module_.SetName(x, name);
  return x;
}

ValueId NnBuilder::Constant(const Type& type, std::string_view bytes) {
  return Constant(
      module_.AddTensor(Tensor::Dense(module_.InternType(type), bytes)));
}

ValueId NnBuilder::Constant(TensorId data) {
  return Make("Constant", {},
              data.valid() ? Attributes{{"value", data}} : Attributes());
}

ValueId NnBuilder::Clamp(ValueId x, double min, double max) {
  return Make("Clamp", {x}, {{"min", min}, {"max", max}});
}

ValueId NnBuilder::LeakyRelu(ValueId x, double alpha) {
  return Make("LeakyRelu", {x}, {{"alpha", alpha}});
}

ValueId NnBuilder::Softmax(ValueId x, int64_t axis) {
  return Make("Softmax", {x}, {{"axis", axis}});
}

ValueId NnBuilder::Cast(ValueId x, ElementType to) {
  return Make("Cast", {x}, {{"to", ElementTypeName(to)}});
}

ValueId NnBuilder::Conv2D(ValueId x, ValueId filter, const NnWindow& window) {
  return Make("Conv2D", {x, filter}, With(window, {}));
}

ValueId NnBuilder::DepthwiseConv2D(ValueId x, ValueId filter,
                                   const NnWindow& window) {
  return Make("DepthwiseConv2D", {x, filter}, With(window, {}));
}

ValueId NnBuilder::TransposedConv2D(ValueId x, ValueId filter,
                                    const NnWindow& window) {
  return Make("TransposedConv2D", {x, filter}, With(window, {}));
}

ValueId NnBuilder::MaxPool2D(ValueId x, std::array<int64_t, 2> size,
                             const NnWindow& window) {
  return Make("MaxPool2D", {x}, With(window, {{"window", ListOf(size)}}));
}

ValueId NnBuilder::AveragePool2D(ValueId x, std::array<int64_t, 2> size,
                                 const NnWindow& window, bool counts_padding) {
  return Make(
      "AveragePool2D", {x},
      With(window, {{"window", ListOf(size)},
                    {"counts_padding", int64_t{counts_padding ? 1 : 0}}}));
}

ValueId NnBuilder::ResizeNearest(ValueId x, std::array<int64_t, 2> size,
                                 NnAlignment alignment) {
  return Make("ResizeNearest", {x}, Resizing(size, alignment));
}

ValueId NnBuilder::ResizeBilinear(ValueId x, std::array<int64_t, 2> size,
                                  NnAlignment alignment) {
  return Make("ResizeBilinear", {x}, Resizing(size, alignment));
}

ValueId NnBuilder::Concat(absl::Span<const ValueId> parts, int64_t axis) {
  return Make("Concat", parts, {{"axis", axis}});
}

ValueId NnBuilder::Mean(ValueId x, Integers axes, bool keep_dims) {
  return Make(
      "Mean", {x},
      {{"axes", std::move(axes)}, {"keep_dims", int64_t{keep_dims ? 1 : 0}}});
}

ValueId NnBuilder::Reshape(ValueId x, Integers sizes) {
  return Make("Reshape", {x}, {{"shape", std::move(sizes)}});
}

ValueId NnBuilder::Transpose(ValueId x, Integers order) {
  return Make("Transpose", {x}, {{"order", std::move(order)}});
}

ValueId NnBuilder::Pad(ValueId x, Integers before, Integers after) {
  return Make("Pad", {x},
              {{"before", std::move(before)}, {"after", std::move(after)}});
}

ValueId NnBuilder::Slice(ValueId x, Integers begin, Integers end,
                         Integers steps) {
  return Make("Slice", {x},
              {{"begin", std::move(begin)},
               {"end", std::move(end)},
               {"steps", std::move(steps)}});
}

}  // namespace namekeep
