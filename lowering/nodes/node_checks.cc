#include "namekeep/lowering/nodes/node_checks.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/lowering/nodes/elements.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::lowering {
namespace {

using dialects::Domain;
using dialects::PassedAttribute;
using dialects::Signature;
using dialects::Slot;

void CheckArity(NodeView& op, const Signature& signature) {
  const size_t least = signature.operands.size() -
                       (signature.tail == Signature::kOptionalOperand ? 1 : 0);
  if (op.operand_count() < least ||
      (op.operand_count() > 0 &&
       !signature.OperandSlot(op.operand_count() - 1).has_value())) {
    op.Fail("it must have ", internal::Plural(least, "input"));
  }
  const size_t due = signature.results.size();
  if (op.result_count() == 0 ||
      (op.result_count() != due && signature.tail != Signature::kMoreResults)) {
    op.Fail("it must have ", internal::Plural(due, "output"));
  }
  if (!op.module().regions(op.node()).empty()) op.Fail("it may have no blocks");
}

void CheckOperands(NodeView& op, const NnOperation& operation) {
  ValueId first;
  for (size_t i = 0; i < op.operand_count() && op.ok(); ++i) {
    const ValueId operand = op.Operand(i);
    const Slot slot = *operation.signature.OperandSlot(i);
    const bool is_common = slot == Slot::kCommon;
    if (is_common && !first.valid()) first = operand;
    const ElementType due =
        is_common ? op.ElementOf(first) : dialects::ElementOf(slot);
    if (op.CheckShape(operand) && op.ElementOf(operand) == due) continue;
    is_common
        ? op.Fail(op.Describe(first), " and ", op.Describe(operand),
                  " differ in their element type")
        : op.Fail(op.Describe(operand), " must be ", ElementTypeName(due));
  }
  if (!first.valid()) return;
  const ElementType element = op.ElementOf(first);
  const Domain allowed = operation.domain;
  if (allowed != Domain::kAny && !IsReal(element) &&
      (allowed == Domain::kReals || !IsWhole(element)) &&
      (allowed != Domain::kValues || element != ElementType::kBool)) {
    op.Fail(op.Describe(first), allowed == Domain::kReals
                                    ? " must be float16, float32 or float64"
                                    : " must be numbers");
  }
}

// A Quantize or a Constant has the scales of its result in its attribute.
std::optional<Quantization> ScalesInAttribute(const NodeView& op) {
  const Module& module = op.module();
  const auto* data = std::get_if<TensorId>(op.Find("value"));
  const auto* type = data != nullptr ? &module.tensor(*data).type
                                     : std::get_if<TypeId>(op.Find("to"));
  return type != nullptr && type->valid() ? module.type_info(*type).quantization
                                          : std::nullopt;
}

}  // namespace

Attributes PassedAttributes(NodeView& op, const NnOperation& operation) {
  Attributes passed;
  for (const auto& [name, sort] : operation.attributes) {
    switch (sort) {
      case PassedAttribute::kWhole:
        passed.emplace_back(name, op.Int(name));
        break;
      case PassedAttribute::kAxis:
        passed.emplace_back(
            name, static_cast<int64_t>(
                      op.Axis(op.Int(name), op.ShapeOf(op.Operand(0)).size())));
        break;
      case PassedAttribute::kReal:
        passed.emplace_back(name, op.Real(name));
        break;
      case PassedAttribute::kText:
        passed.emplace_back(name, op.Text(name));
        break;
      case PassedAttribute::kList:
        passed.emplace_back(name, op.Ints(name));
    }
  }
  return passed;
}

std::vector<Type> CheckNode(NodeView& op, const NnOperation& operation,
                            StepwiseInference& inference) {
  const std::vector<Slot>& results = operation.signature.results;
  if (!results.empty()) {
    CheckArity(op, operation.signature);
    CheckOperands(op, operation);
    PassedAttributes(op, operation);
  }
  if (!op.ok()) return {};
  absl::StatusOr<std::vector<Type>> types =
      inference.Infer(op.node(), *operation.row);
  if (!types.ok()) {
    op.Fail(types.status());
    return {};
  }
  if (!results.empty() && results[0] == Slot::kByAttribute) {
    types->front().quantization = ScalesInAttribute(op);
  }
  return *std::move(types);
}

void RefineType(Module& module, NodeView& op, ValueId result, Type inferred) {
  if (module.type(result).valid()) {
    const Type& declared = module.type_info(module.type(result));
    if (declared.kind != inferred.kind ||
        (declared.element != ElementType::kUnknown &&
         declared.element != inferred.element) ||
        (declared.shape.has_value() &&
         !Agree(*declared.shape, *inferred.shape))) {
      const TypeId id = module.InternType(inferred);
      return op.Fail("its inputs give a tensor of ", TypeText(module, id),
                     ShapeText(module, id), ", but its output is ",
                     op.Describe(result));
    }
    for (size_t i = 0; declared.shape.has_value() && i < declared.shape->size();
         ++i) {
      Dim& dim = (*inferred.shape)[i];
      if (dim == Dim() || (*declared.shape)[i].size.has_value()) {
        dim = (*declared.shape)[i];
      }
    }
    if (declared.quantization.has_value()) {
      inferred.quantization = declared.quantization;
    }
  }
  module.SetType(result, module.InternType(inferred));
  op.CheckShape(result);
}

const NnOperation* TypeNnNode(Module& module, NodeView& op,
                              StepwiseInference& inference) {
  const NnOperation* operation =
      module.dialect(op.node()) == "nn"
          ? dialects::FindNnOperation(module.op(op.node()))
          : nullptr;
  if (operation == nullptr) {
    op.Fail("the nn:: dialect has no such operation");
    return nullptr;
  }
  std::vector<Type> types = CheckNode(op, *operation, inference);
  for (size_t i = 0; i < types.size() && op.ok(); ++i) {
    const ValueId result = module.results(op.node())[i];
    result.valid() ? RefineType(module, op, result, std::move(types[i]))
                   : op.Fail("it has no output ", i);
  }
  return op.ok() ? operation : nullptr;
}

absl::Status TypeNewNnNode(Module& module, NodeId node,
                           StepwiseInference& inference) {
  NodeView view(module, node);
  if (TypeNnNode(module, view, inference) != nullptr) return absl::OkStatus();
  const std::string_view op = module.op(node);
  module.EraseNode(node).IgnoreError();
  return absl::InvalidArgumentError(
      absl::StrCat("in ", op, ", ", view.status().message()));
}

}  // namespace namekeep::lowering
