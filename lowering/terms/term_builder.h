#ifndef NAMEKEEP_LOWERING_TERMS_TERM_BUILDER_H_
#define NAMEKEEP_LOWERING_TERMS_TERM_BUILDER_H_

#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/node_checks.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/values.h"
#include "namekeep/lowering/terms/sizes.h"
#include "namekeep/lowering/terms/term.h"

namespace namekeep::lowering {

// A node that is being replaced, and the means to build nn:: before it.
class TermBuilder : public NodeView {
 public:
  TermBuilder(Module& module, NodeId node, StepwiseInference& inference)
      : NodeView(module, node),
        module_(module),
        inference_(inference),
        graph_(module.graph(node)),
        anchor_(node) {}
  // Builds at the end of one of the node's regions.
  TermBuilder(Module& module, NodeId node, StepwiseInference& inference,
              GraphId region)
      : NodeView(module, node),
        module_(module),
        inference_(inference),
        graph_(region) {}

  Terms MakeSeveral(std::string_view op, const Terms& operands, size_t count,
                    Attributes attributes = {});
  Term Make(std::string_view op, const Terms& operands,
            Attributes attributes = {}) {
    return MakeSeveral(op, operands, 1, std::move(attributes))[0];
  }

  Term Constant(ElementType element, const Integers& sizes,
                absl::Span<const double> numbers);
  // Of int64.
  Term Vector(const Sizes& sizes);
  Term Scalar(const Size& size) { return Vector({size}).Reshape({}); }
  // The int64 from 0 up to `count`.
  Term Count(const Size& count);
  Term Concat(const Terms& parts, size_t axis);

  // Those of a small tensor of integers.
  Sizes ElementsOf(const Term& integers);

  // Between float32 and integers. `as` stands in for the tensor's own scales.
  Term Dequantize(const Term& integers, const Quantization& as);
  Term Quantize(const Term& reals, ElementType element, const Quantization& to);

  // Runs `body` `count` times. It takes the step and the state, and returns the
  // next state and further tensors, which come out stacked.
  Terms Loop(const Size& count, const Terms& state,
             absl::FunctionRef<Terms(const Term&, const Terms&)> body);

  // `wanted`, with what is known of its -1, for a reshape of `from`.
  Shape Resolved(const Shape& from, const Shape& wanted);

  // For Term::Having.
  void State(ValueId value, const Shape& shape);

 private:
  NodeId AddNode(std::string_view op, const Terms& operands, size_t count,
                 Attributes attributes);
  Terms Finish(NodeId node, size_t count);
  TypeId TypeWith(ElementType element, const Quantization& quantization);

  Module& module_;
  StepwiseInference& inference_;
  GraphId graph_;
  NodeId anchor_;
};

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_TERMS_TERM_BUILDER_H_
