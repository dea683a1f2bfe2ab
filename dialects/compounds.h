#ifndef NAMEKEEP_DIALECTS_COMPOUNDS_H_
#define NAMEKEEP_DIALECTS_COMPOUNDS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::dialects {

// A word of a formula, which is read from left to right on a stack.
struct FormulaWord {
  enum Sort : uint8_t {
    kOperand,
    kScaledOperand,   // Integers, whose scale and zero point are the next two.
    kBias,            // Integers at the product of the first two scales.
    kFactor,          // Integers whose scale is applied to the result later.
    kPackedWeights,   // A matrix in blocks, before its scales and zero points.
    kOperator,        // On the top `number` items; absent ones are left out.
    kAlpha,           // The attribute of that name, as a constant.
    kScaledResult,    // The result is integers, with its scale at `number`.
    kUnscaledResult,  // The result is a sum of products of kFactor operands.
    kFurtherResult,   // The top item is the result `number`.
  };

  bool is_integer_operand() const {
    return sort > kOperand && sort < kOperator;
  }

  Sort sort = kOperand;
  size_t number = 0;
  std::string_view op;
  bool takes_attributes = false;
};

// What a quantised or fused operator computes, in plain operators on reals.
// Empty for any other.
std::vector<FormulaWord> FormulaOf(const Module& module, NodeId node);

// The plain forms of a division by a number, and of one of 1.
inline constexpr std::string_view kMultiplication = "onnx::Mul";
inline constexpr std::string_view kReciprocal = "onnx::Reciprocal";

// A split into parts of size 1, each then squeezed, is a gather of each.
inline constexpr std::string_view kSplit = "onnx::Split";
inline constexpr std::string_view kSqueeze = "onnx::Squeeze";
inline constexpr std::string_view kGather = "onnx::Gather";

// The first plain operator in a formula, and what it calls the node's operand.
std::string_view FirstOperator(const std::vector<FormulaWord>& formula);
std::string_view OperandRole(const std::vector<FormulaWord>& formula,
                             size_t index);

// For a node with kFactor operands, the scale of the second; may be invalid.
ValueId ScaleOfSecondFactor(const Module& module, NodeId node);

// Whether a node of the main graph makes or reads integers that stand for
// reals.
bool HasQuantizedOperators(const Module& module);

// Whether the attribute says only how an operator is stored or run, or what its
// operands already show.
bool IsIncidental(std::string_view op, std::string_view attribute);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_COMPOUNDS_H_
