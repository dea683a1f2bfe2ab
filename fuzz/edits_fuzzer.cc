// Edits a random model through the public calls of Module, in any order.

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/walk.h"
#include "namekeep/passes/pass.h"
#include "namekeep/testing/pass_fuzzing.h"

namespace namekeep {
namespace {

class Editor {
 public:
  Editor(Module& module, Choices& choices)
      : module_(module), choices_(choices) {}

  void EditOnce(PassResult& result) {
    std::vector<NodeId> nodes;
    for (const WalkStep& step : Walk(module_)) {
      if (step.event == WalkStep::kEnterNode &&
          !module_.results(step.node).empty() &&
          module_.results(step.node)[0].valid()) {
        nodes.push_back(step.node);
      }
    }
    if (nodes.empty()) return;
    const NodeId node = choices_.OneOf(nodes);
    const ValueId value = module_.results(node)[0];
    const ValueId earlier = EarlierThan(node);
    const GraphId main = module_.main_graph();
    switch (choices_.Between(0, 11)) {
      case 0:
        return Bypass(value, earlier);
      case 1:
        return Bypass(value, Before(node, earlier));
      case 2:
        return Succeed(node, Before(node, earlier));
      case 3:
        return module_.EraseNode(node).IgnoreError();
      case 4:
        if (module_.regions(node).empty()) module_.SetKind(node, "onnx::Sum");
        return;
      case 5:
        return module_.SetOperands(node, {earlier, ValueId(), earlier});
      case 6:
        return module_.AddResults(node, 1);
      case 7:
        result.changes_interface |= module_.is_interface(value);
        return module_.SetName(value, module_.name_id(earlier));
      case 8:
        module_.SetAttribute(node, "alpha", 0.5);
        return module_.SetName(node, choices_.OneIn(2) ? "y" : "");
      case 9:
        if (module_.graph(value) != main) return;
        module_.MakeInitializer(value, module_.AddTensor(Tensor::Dense(
                                           Scalar(), std::string(4, '\0'))));
        return module_.EraseNode(node).IgnoreError();
      case 10:
        if (module_.graph(value) != main) return;
        if (!module_.type(value).valid()) module_.SetType(value, Scalar());
        return choices_.OneIn(2) ? module_.MakeInputs(main, {value})
                                 : void(module_.AddOutput(main, value));
      default:
        module_.OrderInputs(main, {1});
        module_.OrderOutputs(main, {module_.output_uses(main).size() - 1});
    }
  }

 private:
  TypeId Scalar() {
    return module_.InternType(Type::Dense(ElementType::kFloat32, {}));
  }

  // One that the node can read with no cycle.
  ValueId EarlierThan(NodeId node) {
    const auto inputs = module_.inputs(module_.main_graph());
    std::vector<ValueId> values(inputs.begin(), inputs.end());
    for (const NodeId other : module_.nodes(module_.graph(node))) {
      if (other == node) break;
      for (const ValueId result : module_.results(other)) {
        if (result.valid()) values.push_back(result);
      }
    }
    return choices_.OneOf(values);
  }

  ValueId Before(NodeId node, ValueId operand) {
    return module_.results(
        module_.InsertNodeBefore(node, "onnx::Abs", {operand}))[0];
  }

  void Bypass(ValueId value, ValueId replacement) {
    ReplaceOptions options;
    if (choices_.OneIn(2)) options.handover = NameHandover::kOnlyIfNeeded;
    if (module_.ReplaceAllUses(value, replacement, options).ok() &&
        !choices_.OneIn(4)) {
      module_.EraseNode(module_.producer(value)).IgnoreError();
    }
  }

  void Succeed(NodeId node, ValueId fresh) {
    module_.Inherit(module_.producer(fresh), node);
    module_.SwapResults(module_.results(node)[0], fresh);
    module_.EraseNode(node).IgnoreError();
  }

  Module& module_;
  Choices& choices_;
};

class ArbitraryEdits : public Pass {
 public:
  explicit ArbitraryEdits(Choices& choices) : choices_(choices) {}

  std::string_view name() const override { return "arbitrary-edits"; }

  absl::StatusOr<PassResult> Run(Module& module) override {
    PassResult result;
    result.changed = true;
    for (int64_t count = choices_.Between(1, 12); count > 0; --count) {
      Editor(module, choices_).EditOnce(result);
    }
    return result;
  }

 private:
  Choices& choices_;
};

}  // namespace

std::unique_ptr<Pass> PassToFuzz(Choices& choices,
                                 RandomModuleOptions& /*model*/) {
  return std::make_unique<ArbitraryEdits>(choices);
}

}  // namespace namekeep
