// Writes duplicate_names.onnx to standard output:
//
//   ./bazelw run //examples:make_duplicate_names >
//   examples/duplicate_names.onnx
//
// The model applies one block twice, and both copies use the same names.

#include <iostream>
#include <string>
#include <string_view>

#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/module.h"

namespace {

using namekeep::Module;
using namekeep::NodeId;
using namekeep::ValueId;

ValueId AddStep(Module& module, std::string_view kind,
                std::string_view node_name, absl::Span<const ValueId> operands,
                std::string_view result_name) {
  const NodeId node = module.AddNode(module.main_graph(), kind, operands);
  const ValueId result = module.results(node).front();
  module.SetName(node, node_name);
  module.SetName(result, result_name);
  return result;
}

Module MakeModel() {
  Module module = namekeep::NewOnnxModule(/*opset=*/18);
  const namekeep::GraphId graph = module.main_graph();
  module.SetName(graph, "two_blocks");
  const namekeep::TypeId type = module.InternType(
      namekeep::Type::Dense(namekeep::ElementType::kFloat32, {4}));

  ValueId value = module.AddInput(graph, "x", type);
  for (const std::string_view block_output : {"h", "y"}) {
    const ValueId gate =
        AddStep(module, "onnx::Sigmoid", "act", {value}, "gate");
    value = AddStep(module, "onnx::Mul", "mul_" + std::string(block_output),
                    {value, gate}, block_output);
  }
  module.SetType(value, type);
  module.AddOutput(graph, value);
  return module;
}

}  // namespace

int main() {
  const absl::StatusOr<std::string> bytes = namekeep::WriteOnnx(MakeModel());
  if (!bytes.ok()) {
    std::cerr << bytes.status().message() << "\n";
    return 1;
  }
  return std::cout << *bytes << std::flush ? 0 : 1;
}
