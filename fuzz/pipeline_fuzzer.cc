// Runs any sequence of our own passes, and of rules that use all of a Rewriter.

#include <cstdint>
#include <memory>
#include <vector>

#include "examples/fusions/fusions.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/autoname.h"
#include "namekeep/passes/dead_code.h"
#include "namekeep/passes/identity_elimination.h"
#include "namekeep/passes/legalize.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/normalize.h"
#include "namekeep/passes/pipeline.h"
#include "namekeep/passes/rewriter.h"
#include "namekeep/passes/topological_sort.h"
#include "namekeep/testing/pass_fuzzing.h"

namespace namekeep {
namespace {

// They keep types, but not numbers.
std::vector<NodeRule> ChosenRules(Choices& choices) {
  const std::vector<NodeRule> all = {
      {"onnx::Dropout",
       [](Rewriter& edit, NodeRef node) { edit.Replace(node.operand(0)); }},
      {"onnx::Transpose",
       [](Rewriter& edit, NodeRef node) {
         edit.Replace(node.operand(0).producer("onnx::Transpose").operand(0));
       }},
      {"onnx::Sub",
       [](Rewriter& edit, NodeRef node) {
         edit.Replace(edit.Add(
             "onnx::Add",
             {node.operand(0), edit.Add("onnx::Neg", {node.operand(1)})}));
       }},
      {"onnx::Neg",
       [](Rewriter& edit, NodeRef node) {
         if (const auto data = node.operand(0).constant<float>()) {
           edit.Replace(edit.AddConstant("negated", *data));
         }
       }},
      {"onnx::Sigmoid",
       [](Rewriter& edit, NodeRef node) {
         const auto& shape = node.result().type().shape;
         if (!shape.has_value() || !shape->Numbers().has_value()) return;
         edit.Replace(edit.AddConstant(
             "zeros",
             DenseArray<float>{*shape->Numbers(), std::vector<float>(16)}));
       }},
      {"onnx::Relu",
       [](Rewriter& edit, NodeRef node) {
         edit.Add("onnx::Abs", {node.operand(0)});  // It is never used.
         edit.SetKind("onnx::LeakyRelu");
         edit.SetAttribute("alpha", 0.0);
         edit.SetOperands(
             {node.operand(0).sole_producer("onnx::Neg").operand(0)});
       }},
      {"onnx::Loop",
       [](Rewriter& edit, NodeRef node) { edit.Replace(node.operand(2)); }},
      {"example::Step", [](Rewriter& edit, NodeRef node) {
         edit.ImportDialect("other", 1);
         edit.Replace(edit.Add("other::Step", node.operands()));
       }}};
  std::vector<NodeRule> rules;
  for (const NodeRule& rule : all) {
    if (!choices.OneIn(3)) rules.push_back(rule);
  }
  return rules;
}

std::unique_ptr<Pass> ChosenPass(Choices& choices) {
  switch (choices.Between(0, 11)) {
    case 10:
    case 11:
      return std::make_unique<NormalizePass>();
    case 0:
      return std::make_unique<RewritePass>(Fusions());
    case 1:
      return std::make_unique<IdentityEliminationPass>();
    case 2:
      return std::make_unique<DeadCodePass>();
    case 3:
      return std::make_unique<TopologicalSortPass>();
    case 4:
      return std::make_unique<NameFixPass>();
    case 5:
      return std::make_unique<AutonamePass>();
    case 6:
      return std::make_unique<AnonymizePass>();
    case 7: {
      LegalizeOptions options;
      options.profile = *BuiltinProfile("c");
      return std::make_unique<LegalizePass>(options);
    }
    default:
      return std::make_unique<RewritePass>("rules", ChosenRules(choices));
  }
}

}  // namespace

std::unique_ptr<Pass> PassToFuzz(Choices& choices, RandomModuleOptions& model) {
  model.unary_kinds = {"example::Step"};
  model.clashing_names = choices.OneIn(4);
  auto pipeline = std::make_unique<Pipeline>();
  for (int64_t count = choices.Between(1, 5); count > 0; --count) {
    pipeline->Add(ChosenPass(choices));
  }
  return pipeline;
}

}  // namespace namekeep
