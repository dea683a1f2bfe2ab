#ifndef NAMEKEEP_LOWERING_FROM_TFLITE_TFL_OPERATOR_H_
#define NAMEKEEP_LOWERING_FROM_TFLITE_TFL_OPERATOR_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/terms/term.h"
#include "namekeep/lowering/terms/term_builder.h"

namespace namekeep::lowering {

// What an operator does with quantised operands.
enum class Scaling : uint8_t {
  kReal,    // It computes with the reals that they stand for.
  kStored,  // It takes their integers to have the scale of its result.
  kMoved,   // It only moves their integers.
  kNone,    // It computes with their integers.
};

// A tfl:: operator that is being replaced. Its rule sees reals and gives reals:
// In and Finish put the dequantising and quantising around it.
class TflOperator : public TermBuilder {
 public:
  TflOperator(Module& module, NodeId node, StepwiseInference& inference,
              Scaling scaling);

  std::string_view name() const { return module().op(node()); }

  Term In(size_t index);
  Terms AllIn();
  // As the file has it.
  Term Stored(size_t index) { return {*this, Operand(index)}; }
  // A layer's, which may be quantised though the layer computes in floats.
  Term Weights(size_t index);
  // The bias of a layer with that input and those weights.
  Term Bias(size_t index, size_t input, size_t weights, const Size& channels);
  Quantization ScalesOfProduct(size_t input, size_t weights);

  // The elements of a small input of integers; `count` of them, if it is given.
  Sizes Elements(size_t index, std::optional<size_t> count = std::nullopt);
  // The same, where they may not depend on the model's data.
  Integers Constants(size_t index, std::optional<size_t> count = std::nullopt);
  int64_t Number(size_t index) { return Constants(index, 1)[0]; }

  // An option that the file leaves out is 0.
  int64_t Option(std::string_view option) { return Int(option, 0); }
  int64_t PositiveOption(std::string_view option, int64_t fallback = 0);
  bool HasAttribute(std::string_view option) const {
    return module().FindAttribute(node(), option) != nullptr;
  }

  // What the file states of that result, else `fallback`.
  ElementType ResultElement(size_t index, ElementType fallback) const;
  // Absent unless the value is integers with scales.
  std::optional<Quantization> QuantizationOf(ValueId value) const;

  // With the fused activation, which may be TANH only in a recurrent layer.
  Term Activated(const Term& x);
  // Makes what a rule gave for that result into what the file states.
  Term Finish(size_t index, Term x, bool activates);

 private:
  ValueId ResultAt(size_t index) const {
    return index < result_count() ? module().results(node())[index] : ValueId();
  }

  Scaling scaling_;
};

// What a rule gives: a tensor for each result of the operator.
struct Results {
  Results() = default;
  // NOLINTBEGIN(google-explicit-constructor): a rule returns its formula.
  Results(const Term& only) : terms({only}) {}
  Results(Terms all) : terms(std::move(all)) {}
  // NOLINTEND(google-explicit-constructor)

  Terms terms;
};

// The values of the option fused_activation_function.
enum Activation : uint8_t {
  kNoActivation,
  kFusedRelu,
  kFusedReluN1To1,
  kFusedRelu6,
  kFusedTanh
};
inline constexpr std::string_view kActivationOption =
    "fused_activation_function";

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_FROM_TFLITE_TFL_OPERATOR_H_
