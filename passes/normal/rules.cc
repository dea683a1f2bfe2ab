#include "namekeep/passes/normal/rules.h"

#include <cmath>
#include <string>
#include <variant>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/dialects/core/numbers.h"
#include "namekeep/dialects/onnx_elements.h"
#include "namekeep/support/arrays/erase_if.h"

namespace namekeep::normal {

int64_t Edit::opset() const {
  const Module& module = facts.module();
  return module.dialect_version(module.graph(node.id()), "onnx")
      .value_or(INT64_MAX);
}

bool Edit::GivesReals() const {
  return dialects::IsFloat(node.result().type().element);
}

bool Edit::MayReorder(ValueRef x, ValueRef constant) const {
  constexpr double kGreatest = 1e15;
  constexpr size_t kMaxElements = size_t{1} << 24;
  if (!x || !IsFixed(constant) || facts.NatureOf(x.id()) != Nature::kVarying) {
    return false;
  }
  if (drops_ranges) return true;
  const std::optional<RealValues> reals = facts.RealsOf(constant.id());
  if (!reals.has_value() || reals->size > kMaxElements ||
      constant.type().element == ElementType::kFloat16) {
    return false;
  }
  for (size_t i = 0; i < reals->size; ++i) {
    const double size = std::abs(reals->at(i).value);
    const bool is_moderate = size <= kGreatest && size * kGreatest >= 1;
    if (size != 0 && !is_moderate) {
      return false;
    }
  }
  return true;
}

std::pair<ValueRef, ValueRef> Edit::Parted(NodeRef other) const {
  for (size_t slot = 0; slot < 2 && other.operand_count() == 2; ++slot) {
    if (MayReorder(other.operand(slot), other.operand(1 - slot))) {
      return {other.operand(slot), other.operand(1 - slot)};
    }
  }
  return {};
}

ValueRef Edit::Op(std::string_view op, absl::Span<const ValueRef> operands,
                  Attributes attributes) const {
  return rewriter.Add(absl::StrCat("onnx::", op), operands,
                      std::move(attributes));
}

ValueRef Edit::Like(NodeRef model, absl::Span<const ValueRef> operands,
                    Attributes changes) const {
  std::optional<Attributes> attributes =
      model ? AttributesOf(facts.module(), model.id()) : std::nullopt;
  if (!attributes.has_value()) return {};
  for (auto& change : changes) {
    internal::EraseIf(*attributes, [&](const auto& each) {
      return each.first == change.first;
    });
    attributes->push_back(std::move(change));
  }
  return rewriter.Add(model.kind(), operands, *std::move(attributes));
}

ValueRef Edit::List(std::string_view role, const Ints& integers) const {
  return rewriter.AddConstant(
      role,
      DenseArray<int64_t>{{static_cast<int64_t>(integers.size())}, integers});
}

ValueRef Edit::Number(double number, ValueRef like) const {
  return Cast(
      rewriter.AddConstant("number",
                           DenseArray<float>{{}, {static_cast<float>(number)}}),
      like.type().element);
}

ValueRef Edit::Cast(ValueRef value, ElementType element) const {
  if (element == ElementType::kUnknown) return {};
  if (value.type().element == element) return value;
  return Op("Cast", {value}, {{"to", int64_t{dialects::OnnxCodeOf(element)}}});
}

ValueRef Edit::Clip(ValueRef value, double least, double greatest) const {
  constexpr int64_t kFirstOpsetWithOperands = 11;
  if (opset() < kFirstOpsetWithOperands) {
    return Op("Clip", {value}, {{"min", least}, {"max", greatest}});
  }
  return Op("Clip", {value, Number(least, value), Number(greatest, value)});
}

ValueRef Edit::Along(std::string_view op, ValueRef value, const Ints& axes,
                     Attributes attributes) const {
  const int64_t first_opset_with_operand =
      absl::StartsWith(op, "Reduce") && op != "ReduceSum" ? 18 : 13;
  if (opset() >= first_opset_with_operand) {
    return Op(op, {value, List("axes", axes)}, std::move(attributes));
  }
  attributes.emplace_back("axes", axes);
  return Op(op, {value}, std::move(attributes));
}

void Rules::Add(std::string_view kind, std::function<void(const Edit&)> apply) {
  all.push_back({std::string(kind),
                 [&known = facts, drops = drops_ranges,
                  apply = std::move(apply)](Rewriter& rewriter, NodeRef node) {
                   const Module& module = known.module();
                   if (module.role(module.root_graph(
                           module.graph(node.id()))) != GraphRole::kFunction) {
                     apply({known, rewriter, node, drops});
                   }
                 }});
}

std::optional<Attributes> AttributesOf(const Module& module, NodeId node,
                                       const dialects::Call* call) {
  Attributes attributes;
  for (const AttributeId id : module.attributes(node)) {
    const std::string_view name = module.attribute_name(id);
    const AttributeValue* value =
        dialects::NodeReader(module, node, nullptr, call).Find(name);
    if (value == nullptr) continue;
    if (std::holds_alternative<OpaqueAttribute>(*value) ||
        std::holds_alternative<std::vector<UseId>>(*value)) {
      return std::nullopt;
    }
    attributes.emplace_back(name, *value);
  }
  return attributes;
}

}  // namespace namekeep::normal
