// Usage: tidy_model IN OUT
// Removes the Dropout nodes of an ONNX model, then repairs its names.

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/walk.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/name_generator.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/pipeline.h"

namespace {

using namekeep::Module;
using namekeep::NodeId;
using namekeep::PassResult;

class RemoveDropout : public namekeep::Pass {
 public:
  std::string_view name() const override { return "remove-dropout"; }

  absl::StatusOr<PassResult> Run(Module& module) override {
    PassResult result;
    for (const namekeep::WalkStep& step : namekeep::Walk(module)) {
      if (step.event != namekeep::WalkStep::kLeaveNode ||
          !PassesItsOperandOn(module, step.node)) {
        continue;
      }
      // Refused, changing nothing, where an input's and an output's names meet.
      const absl::Status bypassed = module.ReplaceAllUses(
          module.results(step.node)[0], module.operands(step.node)[0]);
      if (!bypassed.ok()) continue;
      result.changed = true;
      if (absl::Status erased = module.EraseNode(step.node); !erased.ok()) {
        return erased;
      }
    }
    return result;
  }

 private:
  // With a second result it gives a mask; with a third operand it may train.
  static bool PassesItsOperandOn(const Module& module, NodeId node) {
    const size_t operands = module.operands(node).size();
    return module.kind(node) == "onnx::Dropout" &&
           module.results(node).size() == 1 && (operands == 1 || operands == 2);
  }
};

// Asked only about what is unnamed or has to give up its name.
class LayerNames : public namekeep::DefaultNameGenerator {
 public:
  std::string GenerateNodeName(const Module& module, NodeId node) override {
    return "layer_" + std::string(module.op(node));
  }
};

absl::Status Tidy(const std::string& from, const std::string& to) {
  absl::StatusOr<Module> module = namekeep::ReadOnnxFile(from);
  if (!module.ok()) return module.status();

  namekeep::NameFixOptions options;
  options.generator = std::make_shared<LayerNames>();
  namekeep::Pipeline pipeline;
  pipeline.Add(std::make_unique<RemoveDropout>())
      .Add(std::make_unique<namekeep::NameFixPass>(options));
  const absl::StatusOr<PassResult> result = pipeline.Run(*module);
  if (!result.ok()) return result.status();

  for (const NodeId node : module->nodes(module->main_graph())) {
    std::cout << namekeep::Escape(module->name(node)) << "\n";
  }
  return namekeep::WriteOnnxFile(*module, to).status();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "Usage: tidy_model IN OUT\n";
    return 2;
  }
  // `bazel run` starts a program elsewhere than where the command was typed.
  const char* typed_in = std::getenv("BUILD_WORKING_DIRECTORY");
  const std::filesystem::path folder = typed_in != nullptr ? typed_in : "";
  const absl::Status status = Tidy(folder / argv[1], folder / argv[2]);
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 2;
}
