#include "namekeep/lowering/nodes/inference.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/lowering/nodes/elements.h"
#include "namekeep/lowering/nodes/shape_rules.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::lowering {
namespace {

ElementType FixedElement(char sort) {
  return sort == 'B'   ? ElementType::kBool
         : sort == 'I' ? ElementType::kInt64
                       : ElementType::kFloat32;
}

void CheckArity(NodeView& op, const Operation& operation) {
  const std::string_view letters =
      operation.signature.substr(0, operation.signature.find('>'));
  const size_t least =
      std::count_if(letters.begin(), letters.end(), absl::ascii_isupper);
  if (op.operand_count() < least ||
      (op.operand_count() > 0 &&
       operation.OperandSort(op.operand_count() - 1) == '\0')) {
    op.Fail("it must have ", internal::Plural(least, "input"));
  }
  const size_t results = op.module().results(op.node()).size();
  const size_t due = operation.signature.size() - letters.size() - 1;
  if (results == 0 || (results != due && operation.signature.back() != '*')) {
    op.Fail("it must have ", internal::Plural(due, "output"));
  }
  if (!op.module().regions(op.node()).empty()) op.Fail("it may have no blocks");
}

ElementType CommonElement(NodeView& op, const Operation& operation) {
  ValueId first;
  for (size_t i = 0; i < op.operand_count(); ++i) {
    const ValueId operand = op.Operand(i);
    const char sort = operation.OperandSort(i);
    if (sort == 'T' && !first.valid()) first = operand;
    const ElementType due =
        sort == 'T' ? op.ElementOf(first) : FixedElement(sort);
    if (op.ElementOf(operand) == due) continue;
    sort == 'T'
        ? op.Fail(op.Describe(first), " and ", op.Describe(operand),
                  " differ in their element type")
        : op.Fail(op.Describe(operand), " must be ", ElementTypeName(due));
  }
  if (!first.valid()) return ElementType::kUnknown;
  const ElementType element = op.ElementOf(first);
  const Elements allowed = operation.elements;
  if (allowed != Elements::kAny && !IsReal(element) &&
      (allowed == Elements::kReals || !IsWhole(element)) &&
      (allowed != Elements::kValues || element != ElementType::kBool)) {
    op.Fail(op.Describe(first), allowed == Elements::kReals
                                    ? " must be float16, float32 or float64"
                                    : " must be numbers");
  }
  return element;
}

Type TypeFromAttribute(NodeView& op, const Operation& operation) {
  if (operation.names.nn == "Cast") return TensorType(CastTarget(op), {});
  if (operation.names.nn == "Quantize") return QuantizedType(op);
  return op.module().type_info(op.module().tensor(op.Data("value")).type);
}

Type TypeOfValue(NodeView& op, ValueId value) {
  return TensorType(op.ElementOf(value), op.ShapeOf(value));
}

// What two tensors have in common, of which either may be the result.
Type EitherOf(NodeView& op, ValueId a, ValueId b) {
  Type type = TypeOfValue(op, a);
  if (type.element != op.ElementOf(b) ||
      type.shape->size() != op.ShapeOf(b).size()) {
    op.Fail("its branches give ", op.Describe(a), " and ", op.Describe(b),
            ", which differ in their element type or rank");
  }
  const Shape other = op.ShapeOf(b, type.shape->size());
  for (size_t i = 0; i < other.size(); ++i) {
    if (!((*type.shape)[i] == other[i])) (*type.shape)[i] = Dim();
  }
  return type;
}

void CheckSingle(NodeView& op, ValueId value, ElementType element) {
  if (op.ElementOf(value) != element ||
      ProductOfFixed(op.ShapeOf(value)) != 1) {
    op.Fail(op.Describe(value), " must be a single ", ElementTypeName(element));
  }
}

std::vector<Type> IfTypes(NodeView& op) {
  const Module& module = op.module();
  const auto regions = module.regions(op.node());
  const size_t count = module.results(op.node()).size();
  const auto is_branch = [&](size_t i, std::string_view label) {
    return module.label(regions[i]) == label &&
           module.inputs(regions[i]).empty() &&
           module.output_uses(regions[i]).size() == count;
  };
  if (op.operand_count() != 1 || regions.size() != 2 ||
      !is_branch(0, "then_branch") || !is_branch(1, "else_branch")) {
    op.Fail(
        "it must have a condition, a then_branch and an else_branch, which "
        "take nothing and give all its outputs");
    return {};
  }
  CheckSingle(op, op.Operand(0), ElementType::kBool);
  std::vector<Type> types;
  types.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    types.push_back(EitherOf(op,
                             module.value(module.output_uses(regions[0])[i]),
                             module.value(module.output_uses(regions[1])[i])));
  }
  return types;
}

// As ONNX's: a count and a condition, of which one may be omitted, and what it
// carries. Further outputs of the body are stacked.
std::vector<Type> LoopTypes(NodeView& op) {
  const Module& module = op.module();
  const auto regions = module.regions(op.node());
  const size_t count = module.results(op.node()).size();
  if (regions.size() != 1 || module.label(regions[0]) != "body" ||
      op.operand_count() < 2 || op.operand_count() > count + 2 ||
      module.inputs(regions[0]).size() != op.operand_count() ||
      module.output_uses(regions[0]).size() != count + 1) {
    op.Fail(
        "it must have a body that takes all its inputs, and gives a condition "
        "and all its outputs");
    return {};
  }
  const auto inputs = module.inputs(regions[0]);
  const std::vector<ValueId> outputs = module.outputs(regions[0]);
  if (op.HasOperand(0)) CheckSingle(op, op.Operand(0), ElementType::kInt64);
  if (op.HasOperand(1)) CheckSingle(op, op.Operand(1), ElementType::kBool);
  CheckSingle(op, outputs[0], ElementType::kBool);
  std::vector<Type> types;
  for (size_t i = 1; i <= count; ++i) {
    if (i + 1 >= inputs.size()) {
      Shape& shape = *types.emplace_back(TypeOfValue(op, outputs[i])).shape;
      shape.insert(shape.begin(), Dim());
      continue;
    }
    const ValueId carried = inputs[i + 1];
    types.push_back(TypeOfValue(op, carried));
    for (const ValueId given : {op.Operand(i + 1), outputs[i]}) {
      if (op.ElementOf(given) != types.back().element ||
          !Agree(op.ShapeOf(given), *types.back().shape)) {
        op.Fail("its body takes ", op.Describe(carried), ", but is given ",
                op.Describe(given));
      }
    }
  }
  return types;
}

}  // namespace

Attributes PassedAttributes(NodeView& op, const Operation& operation) {
  Attributes passed;
  for (const std::string_view name :
       absl::StrSplit(operation.attributes, ' ', absl::SkipEmpty())) {
    if (name == "alpha" || name == "beta" || name == "bias") {
      passed.emplace_back(name, op.Real(name));
    } else if (name == "mode" || name == "reduction") {
      passed.emplace_back(name, op.Text(name));
    } else if (name == "axes" || name == "strides" || name == "dilations") {
      passed.emplace_back(name, op.Ints(name));
    } else if (name == "axis") {
      passed.emplace_back(name, static_cast<int64_t>(op.Axis(
                                    op.Int(name), SameShape(op).size())));
    } else {
      passed.emplace_back(name, op.Int(name));
    }
  }
  return passed;
}

std::vector<Type> InferTypes(NodeView& op, const Operation& operation) {
  if (operation.infer == nullptr) {
    return operation.names.nn == "If" ? IfTypes(op) : LoopTypes(op);
  }
  CheckArity(op, operation);
  const ElementType element = CommonElement(op, operation);
  PassedAttributes(op, operation);
  const Shape shape = operation.infer(op);
  std::vector<Type> types;
  while (op.ok() && types.size() < op.module().results(op.node()).size()) {
    const char sort = operation.ResultSort(types.size());
    Type& type = types.emplace_back(
        sort == 'A'
            ? TypeFromAttribute(op, operation)
            : TensorType(sort == 'T' ? element : FixedElement(sort), {}));
    type.shape = shape;
  }
  return types;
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

const Operation* TypeNnNode(Module& module, NodeView& op) {
  const Operation* operation = module.dialect(op.node()) == "nn"
                                   ? FindNnOperation(module.op(op.node()))
                                   : nullptr;
  if (operation == nullptr) {
    op.Fail("the nn:: dialect has no such operation");
    return nullptr;
  }
  std::vector<Type> types = InferTypes(op, *operation);
  for (size_t i = 0; i < types.size() && op.ok(); ++i) {
    const ValueId result = module.results(op.node())[i];
    result.valid() ? RefineType(module, op, result, std::move(types[i]))
                   : op.Fail("it has no output ", i);
  }
  return op.ok() ? operation : nullptr;
}

absl::Status TypeNewNnNode(Module& module, NodeId node) {
  NodeView view(module, node);
  if (TypeNnNode(module, view) != nullptr) return absl::OkStatus();
  const std::string_view op = module.op(node);
  module.EraseNode(node).IgnoreError();
  return absl::InvalidArgumentError(
      absl::StrCat("in ", op, ", ", view.status().message()));
}

}  // namespace namekeep::lowering
