#include "namekeep/dialects/compounds.h"

#include <cstddef>
#include <string_view>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "namekeep/dialects/core/node_reader.h"
#include "namekeep/dialects/operators.h"

namespace namekeep::dialects {

Formula FormulaOf(const Module& module, NodeId node) {
  const Operator& row = OperatorOf(module, node);
  NodeReader op(module, node, &row);
  return row.formula != nullptr ? row.formula(op) : Formula();
}

Scalings ScalingsOf(const Module& module, NodeId node) {
  const Operator& row = OperatorOf(module, node);
  NodeReader op(module, node, &row);
  return row.scalings != nullptr ? row.scalings(op) : Scalings();
}

Scalings ScalingsByValues(const Module& module) {
  Scalings all;
  for (const NodeId node : module.nodes(module.main_graph())) {
    for (const Scaling& each : ScalingsOf(module, node)) {
      if (each.integers.valid() && each.form != Scaling::kBias &&
          each.form != Scaling::kSums) {
        all.push_back(each);
      }
    }
  }
  return all;
}

std::string_view FirstOperator(const Formula& formula) {
  for (const FormulaStep& step : formula) {
    if (step.sort == FormulaStep::kOperator) return step.op;
  }
  return "";
}

std::string_view OperandRole(const Formula& formula, size_t index) {
  for (size_t i = 0;
       i < formula.size() && formula[i].sort == FormulaStep::kOperand; ++i) {
    if (formula[i].number == index) {
      return OperatorNamed("onnx", FirstOperator(formula)).OperandRole(i);
    }
  }
  return "";
}

bool HasQuantizedOperators(const Module& module) {
  absl::flat_hash_set<KindId> seen;
  for (const NodeId node : module.nodes(module.main_graph())) {
    if (!seen.insert(module.kind_id(node)).second) continue;
    const Operator& row = OperatorOf(module, node);
    if (row.Rounds() || row.scalings != nullptr) return true;
  }
  return false;
}

bool IsIncidental(std::string_view op, std::string_view attribute) {
  constexpr std::string_view kAlways[] = {
      "activation",        "activation_alpha",   "activation_beta",
      "activation_params", "allowzero",          "asymmetric_quantize_inputs",
      "channels_last",     "operator_version",   "opset",
      "pot_scale_int16",   "quantized_bias_type"};
  return absl::c_linear_search(kAlways, attribute) ||
         (attribute == "kernel_shape" && absl::StartsWith(op, "Conv"));
}

}  // namespace namekeep::dialects
