#ifndef NAMEKEEP_LOWERING_TFL_TO_ONNX_H_
#define NAMEKEEP_LOWERING_TFL_TO_ONNX_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

struct TflToOnnxOptions {
  // The key of the signature whose graph is lowered. Absent, the first graph
  // is.
  std::optional<std::string> signature;
  // Gives inputs and outputs the names that the signature has for them.
  bool from_signature = false;
  // Absent, it is the first from 17 on that has what the model needs.
  std::optional<size_t> opset = std::nullopt;
};

// All that `namekeep convert` does between reading TFLite and writing ONNX: it
// keeps one graph, fixes its names, and lowers it in three steps. On failure
// the module may be partly lowered.
class TflToOnnxPass : public Pass {
 public:
  explicit TflToOnnxPass(TflToOnnxOptions options = {})
      : options_(std::move(options)) {}

  std::string_view name() const override { return "tfl-to-onnx"; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  TflToOnnxOptions options_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_LOWERING_TFL_TO_ONNX_H_
