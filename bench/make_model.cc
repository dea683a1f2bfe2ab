// Usage: make_model SHAPE NODES OUT.onnx
//        make_model weights MEBIBYTES OUT.onnx

#include <cstddef>
#include <iostream>
#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "namekeep/bench/shapes.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/module.h"

namespace namekeep::bench {
namespace {

std::optional<Module> Build(std::string_view name, std::string_view size_text) {
  size_t size = 0;
  if (!absl::SimpleAtoi(size_text, &size)) return std::nullopt;
  if (name == "weights") return BuildWeights(size << 20);
  for (const Shape& shape : Shapes()) {
    if (shape.name == name) return BuildShape(shape, size);
  }
  return std::nullopt;
}

}  // namespace
}  // namespace namekeep::bench

int main(int argc, char** argv) {
  namespace bench = namekeep::bench;
  const std::optional<namekeep::Module> module =
      argc == 4 ? bench::Build(argv[1], argv[2]) : std::nullopt;
  if (!module.has_value()) {
    std::cerr << "usage: make_model SHAPE SIZE OUT.onnx\nshapes: weights";
    for (const bench::Shape& shape : bench::Shapes()) {
      std::cerr << ", " << shape.name;
    }
    std::cerr << "\n";
    return 2;
  }
  const absl::Status status = WriteOnnxFile(*module, argv[3]).status();
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 2;
}
