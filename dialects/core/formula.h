// What a quantised or fused operator computes, in plain operators of ONNX.

#ifndef NAMEKEEP_DIALECTS_CORE_FORMULA_H_
#define NAMEKEEP_DIALECTS_CORE_FORMULA_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace namekeep::dialects {

struct FormulaStep {
  enum Sort : uint8_t {
    kOperand,   // The reals that the operand `number` is, or stands for.
    kOperator,  // On the last `number` values; absent ones are left out.
    kAlpha,     // The attribute of that name, as a constant.
    kResult,    // The last value is also the result `number`.
  };

  Sort sort = kOperand;
  size_t number = 0;
  std::string_view op;
  bool takes_attributes = false;
  // The name and the value of one more attribute; may be empty.
  std::pair<std::string_view, std::string_view> text = {"", ""};
};

// Each step comes after those that it reads, and the last gives the first
// result.
using Formula = std::vector<FormulaStep>;

inline Formula In(size_t operand) {
  return {{FormulaStep::kOperand, operand, ""}};
}

inline Formula Alpha() { return {{FormulaStep::kAlpha, 0, ""}}; }

inline Formula Apply(std::string_view op,
                     const std::vector<Formula>& operands) {
  Formula whole;
  for (const Formula& part : operands) {
    whole.insert(whole.end(), part.begin(), part.end());
  }
  whole.push_back({FormulaStep::kOperator, operands.size(), op});
  return whole;
}

inline Formula ApplyWithAttributes(std::string_view op,
                                   const std::vector<Formula>& operands) {
  Formula whole = Apply(op, operands);
  whole.back().takes_attributes = true;
  return whole;
}

inline Formula ApplyWithText(std::string_view op,
                             const std::vector<Formula>& operands,
                             std::string_view attribute,
                             std::string_view text) {
  Formula whole = Apply(op, operands);
  whole.back().text = {attribute, text};
  return whole;
}

inline Formula AlsoResult(size_t result, Formula value) {
  value.push_back({FormulaStep::kResult, result, ""});
  return value;
}

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_CORE_FORMULA_H_
