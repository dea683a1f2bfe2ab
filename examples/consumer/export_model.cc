// Usage: export_model OUT
// Writes Relu, Dropout, Relu, Neg; both Relus and their results share names.

#include <iostream>
#include <string_view>

#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/module.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "Usage: export_model OUT\n";
    return 2;
  }
  namekeep::Module module = namekeep::NewOnnxModule(/*opset=*/18);
  const namekeep::GraphId graph = module.main_graph();
  module.SetName(graph, "net");
  const namekeep::TypeId type = module.InternType(
      namekeep::Type::Dense(namekeep::ElementType::kFloat32, {4}));

  namekeep::ValueId value = module.AddInput(graph, "x", type);
  const auto append = [&](std::string_view kind, std::string_view name) {
    const namekeep::NodeId node = module.AddNode(graph, kind, {value});
    value = module.results(node).front();
    module.SetName(node, name);
    module.SetName(value, name);
  };
  append("onnx::Relu", "act");
  append("onnx::Dropout", "drop");
  append("onnx::Relu", "act");
  append("onnx::Neg", "y");
  module.SetType(value, type);
  module.AddOutput(graph, value);

  // A faulty model is written only if its names still link it as its edges do.
  const auto written = namekeep::WriteOnnxFile(module, argv[1]);
  if (!written.ok()) std::cerr << written.status().message() << "\n";
  return written.ok() ? 0 : 2;
}
