// Passes that bring ONNX models to one spelling, so that two which compute the
// same also look the same. See docs/comparing.md.

#ifndef NAMEKEEP_PASSES_NORMALIZE_H_
#define NAMEKEEP_PASSES_NORMALIZE_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/rewriter.h"

namespace namekeep {

// All but the last keep what a model computes, but for rounding.
enum class Normalization : uint8_t {
  kInlineCalls,
  kSpellOut,        // Fused and quantised operators become plain ones.
  kStripRounding,   // What is quantised or narrowed, and widened again.
  kFoldConstants,   // Small ones. What changes nothing goes too.
  kSinkTransposes,  // Towards the outputs, where most of them cancel.
  kFoldNorms,       // Paddings, factors and summands go into their layers.
  kFoldGains,       // The factors and summands before a MatMul go into it too.
  // As kStripRounding, but it does not clip to the range of the integers. This
  // one changes results, since a quantiser may have left a Relu to that range.
  kDropRanges,
};

inline constexpr Normalization kFaithfulNormalizations[] = {
    Normalization::kInlineCalls,    Normalization::kSpellOut,
    Normalization::kStripRounding,  Normalization::kFoldConstants,
    Normalization::kSinkTransposes, Normalization::kFoldNorms,
    Normalization::kFoldGains};

// Such as "spell-out".
std::string_view NormalizationName(Normalization step);

class NormalizePass : public Pass {
 public:
  explicit NormalizePass(
      absl::Span<const Normalization> steps = kFaithfulNormalizations,
      RewriteOptions options = {})
      : steps_(steps.begin(), steps.end()), options_(options) {}

  std::string_view name() const override {
    return steps_.size() == 1 ? NormalizationName(steps_[0]) : "normalize";
  }
  absl::StatusOr<PassResult> Run(Module& module) override;

 private:
  std::vector<Normalization> steps_;
  RewriteOptions options_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_NORMALIZE_H_
