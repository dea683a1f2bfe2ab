#include "namekeep/matching/plain/weights.h"

#include <optional>
#include <utility>

namespace namekeep::matching {

double PrecisionOf(ElementType element) {
  if (element == ElementType::kBfloat16) return 1.0 / (1 << 7);
  if (element == ElementType::kFloat16) return 1.0 / (1 << 10);
  // More than its last bit, since two exporters fold the same constants.
  return element == ElementType::kFloat32 || element == ElementType::kFloat64
             ? 1.0 / (1 << 19)
             : 0;
}

std::optional<Weights> WeightsOf(Contents& contents, ValueId constant) {
  std::optional<RealValues> reals = contents.quantization().RealsOf(constant);
  if (!reals.has_value()) return std::nullopt;
  const ElementType element =
      contents.module().type_info(contents.TypeOf(constant)).element;
  // Reals of 8 bits without a scale are no other model's weights.
  if (PrecisionOf(element) == 0 && reals->at(0).step == 0 &&
      dialects::IsFloat(element)) {
    return std::nullopt;
  }
  return Weights{*std::move(reals), PrecisionOf(element)};
}

}  // namespace namekeep::matching
