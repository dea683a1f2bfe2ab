#include "namekeep/lowering/to_onnx/canon_node.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/dialects/onnx_elements.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/lowering/nodes/elements.h"
#include "namekeep/lowering/nodes/node_checks.h"
#include "namekeep/lowering/nodes/rule_table.h"

namespace namekeep::lowering {
namespace {

// onnxruntime computes on few types of integers, and on no booleans.
std::optional<ElementType> WiderElement(NodeView& old,
                                        const NnOperation& operation) {
  if (operation.domain == dialects::Domain::kAny) return std::nullopt;
  const ElementType element = old.ElementOf(old.Operand(
      operation.signature.OperandSlot(0) == dialects::Slot::kCommon ? 0 : 1));
  if (element == ElementType::kUint32 || element == ElementType::kUint64) {
    return ElementType::kInt64;
  }
  if (element == ElementType::kBool ||
      (IsWhole(element) && ElementBits(element) < 32)) {
    return ElementType::kInt32;
  }
  return std::nullopt;
}

Values PassThrough(const CanonNode& op) {
  const size_t count = CheckNode(op.view, *op.operation, op.inference).size();
  if (!op.view.ok()) return {};
  if (!op.module.regions(op.view.node()).empty()) {
    op.module.SetKind(op.view.node(),
                      absl::StrCat("onnx::", op.operation->onnx));
    return {};
  }
  Values operands = op.AllIn();
  Attributes attributes = PassedAttributes(op.view, *op.operation);
  if (!attributes.empty() && attributes[0].first == "axes") {
    operands.push_back(op.Constant(op.view.Ints("axes")));
    attributes.clear();
  }
  if (count == 1 && attributes.empty()) {
    return {op.Become(op.operation->onnx, operands)};
  }
  return Copied(op.module.results(op.maker().AddNode(
      op.operation->onnx, operands, std::move(attributes), count)));
}

}  // namespace

ValueId CanonNode::In(size_t index) const {
  const ValueId operand = view.Operand(index);
  return wide.has_value() && operation->signature.OperandSlot(index) ==
                                 dialects::Slot::kCommon
             ? Cast(operand, *wide)
             : operand;
}

Values CanonNode::AllIn() const {
  Values all;
  while (all.size() < view.operand_count()) all.push_back(In(all.size()));
  return all;
}

ValueId CanonNode::Become(std::string_view op, const Values& operands) const {
  const NodeId node = view.node();
  if (module.operands(node) != absl::MakeConstSpan(operands) ||
      !module.attributes(node).empty()) {
    return Add(op, operands);
  }
  if (view.Result().valid() && view.ok()) {
    module.SetKind(node, absl::StrCat("onnx::", op));
  }
  return {};
}

ValueId CanonNode::Constant(const Integers& numbers) const {
  return Constant(AddIntegers(module, numbers));
}

ValueId CanonNode::Constant(ElementType type, const Integers& sizes,
                            absl::Span<const double> numbers) const {
  const TensorId data = AddNumbers(module, type, sizes, numbers);
  return data.valid()
             ? Constant(data)
             : Cast(Constant(ElementType::kFloat32, sizes, numbers), type);
}

ValueId CanonNode::Cast(ValueId x, ElementType to) const {
  return Add("Cast", {x},
             {{"to", static_cast<int64_t>(dialects::OnnxCodeOf(to))}});
}

ValueId CanonNode::Transposed(ValueId x, const Integers& order) const {
  return std::is_sorted(order.begin(), order.end())
             ? x
             : Add("Transpose", {x}, {{"perm", order}});
}

NodeId CanonNode::SourceOf(size_t index) const {
  constexpr int kMaxSteps = 16;
  NodeId node =
      view.HasOperand(index) ? module.producer(view.Operand(index)) : NodeId();
  for (int step = 0;
       step < kMaxSteps && node.valid() && IsMove(module.op(node)); ++step) {
    node = module.producer(module.operands(node)[0]);
  }
  return node;
}

ValueId CanonNode::Shielded(size_t index) const {
  return Add("Min",
             {In(index), Constant(element(), {},
                                  {std::numeric_limits<double>::infinity()})});
}

bool IsMove(std::string_view op) {
  constexpr std::string_view kMoves[] = {"Cast",      "Identity", "MaxPool",
                                         "Reshape",   "Slice",    "Squeeze",
                                         "Transpose", "Unsqueeze"};
  return std::count(std::begin(kMoves), std::end(kMoves), op) > 0;
}

int64_t FirstOpsetFor(const Module& module, NodeId node) {
  for (const ValueId result : module.results(node)) {
    if (result.valid() && module.type(result).valid() &&
        ElementBits(module.type_info(module.type(result)).element) == 4) {
      return kWideQuantizationOpset;
    }
  }
  const auto* reduction =
      std::get_if<std::string_view>(module.FindAttribute(node, "reduction"));
  if (reduction != nullptr && (*reduction == "max" || *reduction == "min")) {
    return 18;
  }
  const NnOperation* operation = dialects::FindCanonOperation(module.op(node));
  return operation != nullptr ? operation->first_opset : 0;
}

Values LowerCanonNode(Module& module, NodeView& old, OnnxTarget& target,
                      StepwiseInference& inference) {
  static const auto* const kRules = new RuleTable<CanonRule>(
      {OnnxLayerRules(), OnnxQuantizationRules(), OnnxTensorRules()});
  const CanonRule* rule = kRules->Find(module.op(old.node()));
  CanonNode op = {module,
                  old,
                  target,
                  inference,
                  dialects::FindCanonOperation(module.op(old.node())),
                  rule != nullptr ? rule->layout : ""};
  if (rule == nullptr && op.operation == nullptr) {
    old.Fail("the canon:: dialect has no such node");
  }
  if (rule != nullptr && !module.regions(old.node()).empty()) {
    old.Fail("it may have no blocks");
  }
  if (const int64_t first = FirstOpsetFor(module, old.node());
      first > target.opset) {
    old.Fail("it needs opset ", first, " or later, and ", CiteOption("opset"),
             " is ", target.opset);
  }
  if (!old.ok()) return {};
  if (op.operation != nullptr) op.wide = WiderElement(old, *op.operation);
  Values fresh = rule != nullptr ? Values{rule->lower(op)} : PassThrough(op);
  if (!old.ok() || fresh.empty() || !fresh[0].valid()) return {};
  if (op.wide.has_value() &&
      op.operation->signature.ResultSlot(0) == dialects::Slot::kCommon) {
    fresh[0] = op.Cast(fresh[0], old.ElementOf(module.results(old.node())[0]));
  }
  return fresh;
}

}  // namespace namekeep::lowering
