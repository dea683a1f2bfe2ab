#include "namekeep/lowering/from_tflite/tfl_operator.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/lowering/nodes/elements.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::lowering {
namespace {

// LiteRT takes wider integers as they are, whatever scales they state.
bool IsNarrow(ElementType element) {
  return IsWhole(element) && ElementBits(element) <= 16;
}

std::pair<double, double> BoundsOf(int64_t activation) {
  if (activation == kFusedReluN1To1) return {-1, 1};
  return {0, activation == kFusedRelu6
                 ? 6
                 : std::numeric_limits<double>::infinity()};
}

bool RangeImplies(int64_t activation, ElementType element,
                  const Quantization& given) {
  if (activation < kFusedRelu || activation > kFusedRelu6 ||
      given.scales.size() != 1) {
    return false;
  }
  const auto level = [&](double real) {
    return std::round(real / given.scales[0]) +
           static_cast<double>(given.zero_points[0]);
  };
  return level(BoundsOf(activation).first) <= RangeOf(element).first &&
         level(BoundsOf(activation).second) >= RangeOf(element).second;
}

}  // namespace

// A move needs no wrapper, but onnxruntime fuses a layer only where each
// quantising is followed by a dequantising, and it removes those around moves.
TflOperator::TflOperator(Module& module, NodeId node,
                         StepwiseInference& inference, Scaling scaling)
    : TermBuilder(module, node, inference), scaling_(scaling) {
  if (scaling != Scaling::kStored && scaling != Scaling::kMoved) return;
  const std::optional<Quantization> given = QuantizationOf(ResultAt(0));
  const ElementType element = ResultElement(0, ElementType::kUnknown);
  const bool wraps = given.has_value() && given->scales.size() == 1 &&
                     IsNarrow(element) &&
                     (scaling == Scaling::kStored ||
                      (ElementBits(element) == 8 && HasOperand(0) &&
                       !module.data(Operand(0)).valid()));
  scaling_ = wraps ? Scaling::kStored : Scaling::kNone;
}

std::optional<Quantization> TflOperator::QuantizationOf(ValueId value) const {
  if (!value.valid() || !module().type(value).valid()) return std::nullopt;
  const Type& type = module().type_info(module().type(value));
  // Old converters gave plain integers a scale of 0.
  const bool has_scales = IsWhole(type.element) &&
                          type.quantization.has_value() &&
                          type.quantization->scales != std::vector<float>{0};
  return has_scales ? type.quantization : std::nullopt;
}

ElementType TflOperator::ResultElement(size_t index,
                                       ElementType fallback) const {
  const TypeId type =
      ResultAt(index).valid() ? module().type(ResultAt(index)) : TypeId();
  const ElementType stated =
      type.valid() ? module().type_info(type).element : ElementType::kUnknown;
  return stated != ElementType::kUnknown ? stated : fallback;
}

Term TflOperator::In(size_t index) {
  const Term stored = Stored(index);
  const ElementType element = stored.element();
  const ElementType result = ResultElement(0, ElementType::kUnknown);
  if (scaling_ == Scaling::kStored && element == result) {
    return Dequantize(stored, *QuantizationOf(ResultAt(0)));
  }
  if (scaling_ != Scaling::kReal) return stored;
  if (element == ElementType::kFloat16 && result == ElementType::kFloat32) {
    return stored.Cast(result);
  }
  const std::optional<Quantization> own = QuantizationOf(stored.id());
  return own.has_value() && IsNarrow(element) ? Dequantize(stored, *own)
                                              : stored;
}

Terms TflOperator::AllIn() {
  Terms all = {In(0)};
  while (all.size() < operand_count()) all.push_back(In(all.size()));
  return all;
}

// Beside floats, LiteRT takes weights to be symmetric, and uint8 to be int8.
Term TflOperator::Weights(size_t index) {
  const Term stored = Stored(index);
  std::optional<Quantization> given = QuantizationOf(stored.id());
  if (!given.has_value() || !IsReal(ResultElement(0, ElementType::kFloat32))) {
    return In(index);
  }
  std::fill(given->zero_points.begin(), given->zero_points.end(), 0);
  return Dequantize(stored.element() == ElementType::kUint8
                        ? stored.Cast(ElementType::kInt8)
                        : stored,
                    *given);
}

// LiteRT adds it to the sum of products as it is, whatever scale it states.
Term TflOperator::Bias(size_t index, size_t input, size_t weights,
                       const Size& channels) {
  Term bias = Stored(index);
  if (!Agree(bias.sizes().Product().dim(), channels.dim())) {
    Fail("the bias ", Describe(bias.id()), " must have ", channels.number(),
         " elements");
  }
  if (bias.rank() != 1) bias = bias.Reshape({-1});
  return IsWhole(bias.element())
             ? Dequantize(bias, ScalesOfProduct(input, weights))
             : bias.Cast(Stored(input).element());
}

Quantization TflOperator::ScalesOfProduct(size_t input, size_t weights) {
  const std::optional<Quantization> of_input = QuantizationOf(Operand(input));
  const std::optional<Quantization> of_weights =
      QuantizationOf(Operand(weights));
  if (!of_input.has_value() || !of_weights.has_value() ||
      of_input->scales.size() != 1) {
    FailOnBoth(weights, "must both have scales, for a bias of integers");
    return {};
  }
  Quantization product;
  for (const float scale : of_weights->scales) {
    product.scales.push_back(scale * of_input->scales[0]);
  }
  product.zero_points.resize(product.scales.size());
  return product;
}

Sizes TflOperator::Elements(size_t index, std::optional<size_t> count) {
  Sizes elements = ElementsOf(Stored(index));
  if (!count.has_value() || elements.size() == *count) return elements;
  Fail(Describe(Operand(index)), " must have ",
       internal::Plural(*count, "element"));
  return Sizes::Repeated(*count, 1);
}

Integers TflOperator::Constants(size_t index, std::optional<size_t> count) {
  const Term given = Stored(index);
  const Sizes elements = IsWhole(given.element())
                             ? Elements(index, count)
                             : Sizes::Repeated(count.value_or(0), 1);
  if (!IsWhole(given.element()) || !elements.is_fixed()) {
    Fail(Describe(given.id()),
         " must be integers that are constant, or follow from fixed shapes");
  }
  Integers numbers;
  for (const Size& element : elements) {
    numbers.push_back(
        std::clamp(element.number(), -kMaxSize - 1, kMaxSize + 1));
  }
  return numbers;
}

int64_t TflOperator::PositiveOption(std::string_view option, int64_t fallback) {
  const int64_t number = Int(option, fallback);
  if (number < 1 || number > kMaxSize) Fail("its ", option, " is ", number);
  return std::clamp<int64_t>(number, 1, kMaxSize);
}

Term TflOperator::Activated(const Term& x) {
  switch (const int64_t activation = Option(kActivationOption)) {
    case kNoActivation:
      return x;
    case kFusedRelu:
      return x.Apply("Relu");
    case kFusedReluN1To1:
    case kFusedRelu6:
      return x.Clamp(BoundsOf(activation).first, BoundsOf(activation).second);
    case kFusedTanh:
      return x.Apply("Tanh");
    default:
      Fail("the fused activation ", activation, " is not supported");
      return x;
  }
}

Term TflOperator::Finish(size_t index, Term x, bool activates) {
  const std::optional<Quantization> to =
      QuantizationOf(ResultAt(scaling_ == Scaling::kStored ? 0 : index));
  if (!to.has_value() || !IsReal(x.element())) {
    return activates ? Activated(x) : x;
  }
  const ElementType element = ResultElement(index, ElementType::kUnknown);
  x = Quantize(x, element, *to);
  const int64_t activation = activates ? Option(kActivationOption) : 0;
  if (activation == kNoActivation || RangeImplies(activation, element, *to)) {
    return x;
  }
  // After quantising, as in LiteRT, which also leaves the layer fit to fuse.
  return Quantize(Activated(Dequantize(x, *to)), element, *to);
}

}  // namespace namekeep::lowering
