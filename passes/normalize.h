// Passes that bring ONNX models to one spelling, so that two which compute the
// same also look the same. See docs/comparing.md.

#ifndef NAMEKEEP_PASSES_NORMALIZE_H_
#define NAMEKEEP_PASSES_NORMALIZE_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/rewriter.h"

namespace namekeep {

// Each keeps what a model computes, but for rounding.
enum class Normalization : uint8_t {
  kInlineCalls,
  kSpellOut,        // Fused and quantised operators become plain ones.
  kStripRounding,   // What is quantised or narrowed, and widened again.
  kFoldConstants,   // Small ones. What changes nothing goes too.
  kSinkTransposes,  // Towards the outputs, where most of them cancel.
  kFoldNorms,       // Paddings, factors and summands go into their layers.
  kFoldGains,       // The factors and summands before a MatMul go into it too.
};

struct NormalizeOptions {
  std::vector<Normalization> steps = {
      Normalization::kInlineCalls,    Normalization::kSpellOut,
      Normalization::kStripRounding,  Normalization::kFoldConstants,
      Normalization::kSinkTransposes, Normalization::kFoldNorms,
      Normalization::kFoldGains};
  // Acts as if no type had a least or a greatest number. That changes results,
  // since a quantiser may have left a Relu to the range of its integers.
  bool drops_ranges = false;
  RewriteOptions rewriting;
};

// Such as "spell-out".
std::string_view NormalizationName(Normalization step);

class NormalizePass : public Pass {
 public:
  explicit NormalizePass(NormalizeOptions options = {})
      : options_(std::move(options)) {}

  std::string_view name() const override {
    return options_.steps.size() == 1 ? NormalizationName(options_.steps[0])
                                      : "normalize";
  }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  NormalizeOptions options_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_NORMALIZE_H_
