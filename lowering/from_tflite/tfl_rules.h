#ifndef NAMEKEEP_LOWERING_FROM_TFLITE_TFL_RULES_H_
#define NAMEKEEP_LOWERING_FROM_TFLITE_TFL_RULES_H_

#include <cstddef>
#include <string_view>

#include "absl/types/span.h"
#include "namekeep/lowering/from_tflite/tfl_operator.h"

namespace namekeep::lowering {

struct TflRule {
  std::string_view op;
  Results (*lower)(TflOperator&);
  Scaling scaling = Scaling::kReal;
  // The operands that a recurrent layer changes in place. Its rule gives their
  // next values after its results, and applies the fused activation itself.
  size_t state_count = 0;
  size_t first_state = 0;
  size_t state_stride = 1;

  size_t StateOperand(size_t index) const {
    return first_state + index * state_stride;
  }
};

// Null if the node cannot be lowered. An operator that is one operation of nn::
// has its row in the table of those, and needs none here.
const TflRule* FindTflRule(const Module& module, NodeId node);

// Each is in the file of its name.
absl::Span<const TflRule> ArithmeticRules();
absl::Span<const TflRule> ReductionRules();
absl::Span<const TflRule> LayerRules();
absl::Span<const TflRule> RecurrentRules();
absl::Span<const TflRule> LayoutRules();
absl::Span<const TflRule> IndexingRules();
absl::Span<const TflRule> SignalRules();

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_FROM_TFLITE_TFL_RULES_H_
