#ifndef NAMEKEEP_LOWERING_CANON_TO_ONNX_H_
#define NAMEKEEP_LOWERING_CANON_TO_ONNX_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep {

// The version of ONNX's standard operators that the result imports, unless the
// model needs a later one or the caller chooses.
inline constexpr int64_t kLoweredOnnxOpset = 17;
inline constexpr size_t kFirstOnnxOpset = 14;
inline constexpr size_t kLastOnnxOpset = 23;

// Lowers a module of one canon:: graph to one that WriteOnnx takes.
//
// Every named tensor keeps its id, name, shape and layout. Other values are
// named after the tensor that they lead to, and each node after its result.
// Signatures and unused tensors without data go, with a warning.
//
// Names must be unique. An error names the node and the tensor, and may leave
// the module partly lowered.
class CanonToOnnxPass : public Pass {
 public:
  explicit CanonToOnnxPass(std::optional<size_t> opset = std::nullopt)
      : opset_(opset) {}

  std::string_view name() const override { return "canon-to-onnx"; }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  std::optional<size_t> opset_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_LOWERING_CANON_TO_ONNX_H_
