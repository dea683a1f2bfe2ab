// Usage: fix_names IN.onnx OUT.onnx

#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/passes/name_fix.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  absl::StatusOr<namekeep::Module> module = namekeep::ReadOnnxFile(argv[1]);
  if (!module.ok()) return 2;  // module.status() says why.
  if (!namekeep::NameFixPass().Run(*module).ok()) return 2;
  return namekeep::WriteOnnxFile(*module, argv[2]).ok() ? 0 : 2;
}
