// Usage: make_model SHAPE NODES > model.onnx

#include <cstddef>
#include <iostream>

#include "absl/strings/numbers.h"
#include "namekeep/bench/synthetic_model.h"

int main(int argc, char** argv) {
  size_t nodes = 0;
  if (argc != 3 || !absl::SimpleAtoi(argv[2], &nodes)) {
    std::cerr << "usage: make_model SHAPE NODES > model.onnx\n";
    return 2;
  }
  const absl::StatusOr<std::string> bytes =
      namekeep::bench::MakeSyntheticModel(argv[1], nodes);
  if (!bytes.ok()) std::cerr << bytes.status().message() << "\n";
  return bytes.ok() && std::cout << *bytes << std::flush ? 0 : 2;
}
