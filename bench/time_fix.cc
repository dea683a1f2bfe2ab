// Usage: time_fix MODEL.onnx
// Prints the seconds that NameFixPass alone takes.

#include <chrono>
#include <iostream>

#include "absl/status/statusor.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/name_fix.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: time_fix MODEL.onnx\n";
    return 2;
  }
  absl::StatusOr<namekeep::Module> module = namekeep::ReadOnnxFile(argv[1]);
  const auto start = std::chrono::steady_clock::now();
  const absl::Status status =
      module.ok() ? namekeep::NameFixPass().Run(*module).status()
                  : module.status();
  const std::chrono::duration<double> taken =
      std::chrono::steady_clock::now() - start;
  if (!status.ok()) {
    std::cerr << status.message() << "\n";
    return 2;
  }
  std::cout << taken.count() << "\n";
  return 0;
}
