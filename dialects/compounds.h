// Quantised and fused operators, as their rows describe them.

#ifndef NAMEKEEP_DIALECTS_COMPOUNDS_H_
#define NAMEKEEP_DIALECTS_COMPOUNDS_H_

#include <cstddef>
#include <string_view>

#include "namekeep/dialects/core/formula.h"
#include "namekeep/dialects/core/scaling.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::dialects {

// Empty for any other operator.
Formula FormulaOf(const Module& module, NodeId node);
Scalings ScalingsOf(const Module& module, NodeId node);
// Those of the main graph's nodes whose scale is a value of its own.
Scalings ScalingsByValues(const Module& module);

// The first plain operator in a formula, and what it calls the node's operand.
std::string_view FirstOperator(const Formula& formula);
std::string_view OperandRole(const Formula& formula, size_t index);

// Whether a node of the main graph makes or reads integers that stand for
// reals.
bool HasQuantizedOperators(const Module& module);

// Whether the attribute says only how an operator is stored or run, or what its
// operands already show.
bool IsIncidental(std::string_view op, std::string_view attribute);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_COMPOUNDS_H_
