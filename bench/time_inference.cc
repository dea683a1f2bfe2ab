// Usage: time_inference MODEL.onnx
// Prints the seconds that it takes to read the model and infer its types.

#include <chrono>
#include <iostream>

#include "absl/status/statusor.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/dialects/inference.h"
#include "namekeep/ir/module.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: time_inference MODEL.onnx\n";
    return 2;
  }
  const auto start = std::chrono::steady_clock::now();
  const absl::StatusOr<namekeep::Module> module =
      namekeep::ReadOnnxFile(argv[1]);
  if (!module.ok()) {
    std::cerr << module.status().message() << "\n";
    return 2;
  }
  const namekeep::InferredTypes types(*module);
  const std::chrono::duration<double> taken =
      std::chrono::steady_clock::now() - start;
  for (const namekeep::ValueId output : module->outputs(module->main_graph())) {
    if (types.Of(output).shape.has_value()) continue;
    std::cerr << "the shape of an output is not known\n";
    return 1;
  }
  std::cout << taken.count() << "\n";
  return 0;
}
