#include "namekeep/lowering/from_tflite/unsupported.h"

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/walk.h"
#include "namekeep/lowering/from_tflite/tfl_rules.h"
#include "namekeep/lowering/from_tflite/variables.h"
#include "namekeep/lowering/nodes/elements.h"
#include "namekeep/lowering/nodes/node_checks.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::lowering {
namespace {

constexpr size_t kListedTensors = 5;

bool IsOneOf(std::string_view op, std::initializer_list<std::string_view> ops) {
  return std::find(ops.begin(), ops.end(), op) != ops.end();
}

// For these LiteRT has only a quantised kernel, which then takes 0 for a scale.
bool LacksScales(const Module& module, NodeId node) {
  const auto operands = module.operands(node);
  if (operands.empty() || !operands[0].valid() ||
      !module.type(operands[0]).valid()) {
    return false;
  }
  const Type& type = module.type_info(module.type(operands[0]));
  const int bits = ElementBits(type.element);
  const std::string_view op = module.op(node);
  const bool has_scales = type.quantization.has_value() &&
                          type.quantization->scales != std::vector<float>{0};
  if (!IsWhole(type.element) || bits > 16 || has_scales) return false;
  return op == (bits == 16 ? "NOT_EQUAL" : "MUL") ||
         absl::StartsWith(op, "RELU") || absl::EndsWith(op, "POOL_2D") ||
         IsOneOf(op, {"BATCH_MATMUL", "DIV", "MEAN", "RESIZE_BILINEAR", "SUM"});
}

bool WidensProducts(NodeView& view) {
  const auto element = [&](ValueId value) {
    const TypeId type = value.valid() ? view.module().type(value) : TypeId();
    return type.valid() ? view.module().type_info(type).element
                        : ElementType::kUnknown;
  };
  return IsOneOf(view.module().op(view.node()),
                 {"BATCH_MATMUL", "FULLY_CONNECTED"}) &&
         element(view.Operand(0)) == ElementType::kInt8 &&
         IsWhole(element(view.Result())) &&
         ElementBits(element(view.Result())) > 8;
}

// What follows the operator's name in the message. Absent if it is supported.
std::optional<std::string_view> WhyNot(const Module& module, NodeId node) {
  const std::string_view op = module.op(node);
  if (module.dialect(node) == "nn" ? dialects::FindNnOperation(op) != nullptr
                                   : IsVariableOperator(module, node)) {
    return std::nullopt;
  }
  if (IsOneOf(op, {"CALL_ONCE", "IF", "STABLEHLO_COMPOSITE", "WHILE"})) {
    return " before the pass keep-entry";
  }
  const TflRule* rule = FindTflRule(module, node);
  if (rule == nullptr) return "";
  NodeView view(module, node);
  const auto has = [&](std::string_view option) {
    return view.Int(option, 0) != 0;
  };
  // The file asks for it, and LiteRT's kernels ignore it.
  if (rule->state_count == 0 && view.Int(kActivationOption, 0) == kFusedTanh) {
    return " with a fused TANH";
  }
  if (LacksScales(module, node)) return " on narrow integers without scales";
  if (WidensProducts(view)) return " from int8 to wider integers";
  if (has("weights_format")) return " with shuffled weights";
  if (has("align_corners") && has("half_pixel_centers")) {
    return " with both align_corners and half_pixel_centers";
  }
  if (has("kernel_type")) return " with the BASIC kernel";
  if (module.FindAttribute(node, "quant_spec") != nullptr) {
    return " with a quant_spec";
  }
  if (absl::StartsWith(op, "BIDIRECTIONAL") &&
      view.HasOperand(rule->StateOperand(rule->state_count - 1) + 1)) {
    return " with an auxiliary input";
  }
  return std::nullopt;
}

bool IsOnlyASpectrum(const Module& module, ValueId value) {
  const NodeId producer = module.producer(value);
  if (!producer.valid() ||
      !IsOneOf(module.op(producer), {"RFFT2D", "RESHAPE", "SQUEEZE"})) {
    return false;
  }
  for (const UseId use : module.uses(value)) {
    const NodeId user = module.user(use);
    if (!user.valid() ||
        !IsOneOf(module.op(user),
                 {"COMPLEX_ABS", "IMAG", "REAL", "RESHAPE", "SQUEEZE"})) {
      return false;
    }
  }
  return true;
}

// Empty for a tensor that is supported.
std::string WhatIsUnsupported(const Module& module, ValueId value) {
  if (module.kind(value) == ValueKind::kScratch && module.uses(value).empty()) {
    return "";
  }
  if (const auto tied = module.tied_values(value);
      !tied.empty() && tied.front() == value) {
    return "twice-written tensor";
  }
  if (module.kind(value) == ValueKind::kVariable &&
      module.is_interface(value)) {
    return "returned variable";
  }
  if (!module.type(value).valid()) return "";
  const Type& type = module.type_info(module.type(value));
  if (type.kind != TypeKind::kTensor) {
    return module.is_interface(value) ? "exposed resource or variant tensor"
                                      : "";
  }
  if (type.quantization.has_value() && !type.quantization->is_known()) {
    return "custom-quantised tensor";
  }
  const ElementType element = type.element;
  if (element == ElementType::kUnknown || element == ElementType::kBool ||
      IsReal(element) || (IsWhole(element) && ElementBits(element) >= 4) ||
      (element == ElementType::kComplex64 && IsOnlyASpectrum(module, value))) {
    return "";
  }
  return absl::StrCat(ElementTypeName(element), " tensor");
}

}  // namespace

absl::Status CheckTflIsSupported(const Module& module) {
  std::map<std::string, size_t> operators;
  std::map<std::string, std::vector<ValueId>> tensors;
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kEnterNode) {
      if (const auto why = WhyNot(module, step.node)) {
        ++operators[absl::StrCat(
            Escape(absl::StripPrefix(module.kind(step.node), "tfl::")), *why)];
      }
    } else if (step.event == WalkStep::kEnterGraph) {
      ForEachDefinition(module, step.graph, [&](ValueId value) {
        if (std::string what = WhatIsUnsupported(module, value);
            !what.empty()) {
          tensors[std::move(what)].push_back(value);
        }
      });
    }
  }
  std::vector<std::string> parts;
  if (module.output_uses(module.main_graph()).empty()) {
    parts.emplace_back(
        "a graph without outputs, which onnxruntime cannot load");
  }
  if (!operators.empty()) {
    parts.push_back(absl::StrCat(
        operators.size() == 1 ? "the operator " : "the operators ",
        absl::StrJoin(operators, ", ", [](std::string* out, const auto& entry) {
          *out += entry.first;
          if (entry.second > 1) {
            absl::StrAppend(out, " (", entry.second, " times)");
          }
        })));
  }
  for (const auto& [what, values] : tensors) {
    parts.push_back(absl::StrCat(
        internal::Plural(values.size(), what), ": ",
        absl::StrJoin(absl::MakeConstSpan(values).subspan(0, kListedTensors),
                      ", ",
                      [&](std::string* out, ValueId value) {
                        *out += Quote(module.name(value));
                      }),
        values.size() > kListedTensors ? ", ..." : ""));
  }
  return parts.empty() ? absl::OkStatus()
                       : absl::UnimplementedError("not supported: " +
                                                  absl::StrJoin(parts, "; "));
}

}  // namespace namekeep::lowering
