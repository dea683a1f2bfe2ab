#include "namekeep/lowering/from_tflite/tfl_rules.h"

#include <string_view>
#include <utility>

#include "namekeep/lowering/nodes/node_checks.h"
#include "namekeep/lowering/nodes/rule_table.h"

namespace namekeep::lowering {
namespace {

// Its options are the operation's attributes.
Results PassThrough(TflOperator& op) {
  const NnOperation& operation = *dialects::FindOperationOfTfl(op.name());
  Attributes attributes;
  for (const auto& [name, sort] : operation.attributes) {
    const AttributeValue* given = op.module().FindAttribute(op.node(), name);
    attributes.emplace_back(name, given != nullptr ? *given : 0);
  }
  return op.Make(operation.name, op.AllIn(), std::move(attributes));
}

}  // namespace

const TflRule* FindTflRule(const Module& module, NodeId node) {
  static const auto* const kRules = new RuleTable<TflRule>(
      {ArithmeticRules(), ReductionRules(), LayerRules(), RecurrentRules(),
       LayoutRules(), IndexingRules(), SignalRules()});
  static constexpr TflRule kPassThrough = {"", PassThrough};
  if (module.dialect(node) != "tfl") return nullptr;
  return dialects::FindOperationOfTfl(module.op(node)) != nullptr
             ? &kPassThrough
             : kRules->Find(module.op(node));
}

}  // namespace namekeep::lowering
