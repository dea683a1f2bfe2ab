#include "namekeep/lowering/tfl_to_nn.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/lowering/driver/conversion.h"
#include "namekeep/lowering/driver/derived_names.h"
#include "namekeep/lowering/from_tflite/tfl_rules.h"
#include "namekeep/lowering/from_tflite/unsupported.h"
#include "namekeep/lowering/from_tflite/variables.h"
#include "namekeep/lowering/nodes/node_checks.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

using lowering::NodeView;
using lowering::Shape;
using lowering::Values;

void NameDynamicSizes(Module& module, GraphId graph) {
  NameAllocator allocator(module.names());
  for (const DimId dim : module.dim_ids()) {
    allocator.Reserve(module.name_id(dim));
  }
  for (const ValueId input : module.inputs(graph)) {
    if (!module.type(input).valid()) continue;
    Type type = module.type_info(module.type(input));
    for (size_t i = 0; type.shape.has_value() && i < type.shape->size(); ++i) {
      Dim& dim = (*type.shape)[i];
      if (!(dim == Dim())) continue;
      // Nothing in the file says that two of them are equal.
      const NameId name =
          allocator.Allocate(module.names().Intern(i == 0 ? "batch" : "size"));
      dim.symbol = module.AddDim(graph, module.names().text(name));
    }
    module.SetType(input, module.InternType(type));
  }
}

// A constant with no elements, such as a scalar's shape, has no buffer in a
// file.
TensorId DataIfEmpty(Module& module, ValueId value) {
  const TypeId type = module.type(value);
  if (!type.valid()) return {};
  const std::optional<Shape>& shape = module.type_info(type).shape;
  const bool is_empty = shape.has_value() && lowering::IsFixed(*shape) &&
                        lowering::ProductOfFixed(*shape) == 0;
  return is_empty ? module.AddTensor(Tensor::Dense(type, "")) : TensorId();
}

void CheckConstants(NodeView& old) {
  for (const ValueId operand : old.module().operands(old.node())) {
    if (!operand.valid() || !old.module().data(operand).valid()) continue;
    if (const absl::Status status =
            dialects::CheckData(old.module(), old.module().data(operand));
        !status.ok()) {
      old.Fail("its input ", Quote(old.module().name(operand)),
               " cannot be read: ", status.message());
    }
  }
}

// Drops what files are known to state wrongly. An old one gives the shape of a
// scalar wherever it does not know it, and one that has no signature for a
// tensor gives 1, or any size, for what is dynamic.
void Distrust(Module& module, ValueId value, const Shape& inferred) {
  if (!value.valid() || !module.type(value).valid()) return;
  const Type& stated = module.type_info(module.type(value));
  const bool is_complex = stated.element == ElementType::kComplex64;
  if (!is_complex && !inferred.empty() && stated.shape == inferred) return;
  Type type = is_complex ? Type() : stated;
  if (type.shape.has_value() && type.shape->empty()) type.shape.reset();
  if (type.shape.has_value() && lowering::IsFixed(*type.shape) &&
      lowering::Agree(*type.shape, inferred)) {
    for (size_t i = 0; i < inferred.size(); ++i) {
      if (!inferred[i].size.has_value()) (*type.shape)[i] = Dim();
    }
  }
  module.SetType(value, module.InternType(type));
}

// A file may state the first size of an axis that grows with each step.
void OpenGrowingAxes(const Module& module, ValueId carried, Shape& shape) {
  for (const UseId use : module.uses(carried)) {
    if (!module.user(use).valid() ||
        module.op(module.user(use)) != "CONCATENATION") {
      continue;
    }
    NodeView concatenation(module, module.user(use));
    const size_t axis =
        concatenation.Axis(concatenation.Int("axis", 0), shape.size());
    if (concatenation.ok()) shape[axis] = Dim();
  }
}

// What a loop carries has the sizes that it starts with and that the body
// states too. What it only hands on stays known.
void TypeLoopInputs(Module& module, NodeView& loop,
                    lowering::StepwiseInference& inference) {
  const std::vector<ValueId> outputs =
      module.outputs(module.regions(loop.node())[0]);
  const Values inputs =
      lowering::Copied(module.inputs(module.regions(loop.node())[0]));
  for (size_t i = 2; i < inputs.size() && loop.ok(); ++i) {
    const ValueId start = loop.Operand(i);
    Type type = module.type(inputs[i]).valid()
                    ? module.type_info(module.type(inputs[i]))
                    : Type();
    Shape shape = loop.ShapeOf(start);
    for (size_t axis = 0;
         type.shape.has_value() && type.shape->size() == shape.size() &&
         axis < shape.size();
         ++axis) {
      if (!shape[axis].size.has_value() ||
          !(shape[axis] == (*type.shape)[axis])) {
        shape[axis] = Dim();
      }
    }
    OpenGrowingAxes(module, inputs[i], shape);
    if (i <= outputs.size() && outputs[i - 1] == inputs[i]) {
      shape = loop.ShapeOf(start);
      inference.Alias(inputs[i], start);
    }
    if (type.element == ElementType::kUnknown) {
      type.element = loop.ElementOf(start);
    }
    type.shape = shape;
    module.SetType(inputs[i], module.InternType(type));
  }
}

// Where the body's result does not show that it has the size which the file
// states, the model is to fail as it runs and not to go on with another.
void PinCarriedSizes(Module& module, NodeView& loop,
                     lowering::StepwiseInference& inference) {
  const GraphId body = module.regions(loop.node())[0];
  for (size_t i = 2; i < module.inputs(body).size() && loop.ok(); ++i) {
    const UseId output = module.output_uses(body)[i - 1];
    lowering::TermBuilder end(module, loop.node(), inference, body);
    const lowering::Term next(end, module.value(output));
    const Shape stated = loop.ShapeOf(module.inputs(body)[i]);
    lowering::Sizes sizes;
    for (const Dim& dim : stated) {
      sizes.Add(dim.size.has_value() ? *dim.size : next.size(sizes.size()));
    }
    if (sizes.dims() == next.shape()) continue;
    const ValueId pinned = next.Reshape(sizes).id();
    end.ok() ? module.SetUse(output, pinned) : loop.Fail(end.status());
  }
}

class OperatorLowering {
 public:
  explicit OperatorLowering(Module& module)
      : module_(module), inference_(module) {}

  void Enter(NodeView& old) { TypeLoopInputs(module_, old, inference_); }

  Values Lower(NodeView& old) {
    CheckConstants(old);
    if (module_.dialect(old.node()) != "nn") return Rewrite(old);
    const std::vector<Type> types = CheckNode(
        old, *dialects::FindNnOperation(module_.op(old.node())), inference_);
    if (old.ok() && module_.op(old.node()) == "Loop") {
      PinCarriedSizes(module_, old, inference_);
    }
    for (size_t i = 0; i < types.size(); ++i) {
      Distrust(module_, module_.results(old.node())[i], *types[i].shape);
    }
    TypeNnNode(module_, old, inference_);
    return {};
  }

  // The next step must be free to move the wrapper, and so these stay unnamed.
  bool IsWrapped(ValueId value) const {
    return is_wrapped_.GetOrDefault(value);
  }

 private:
  Values Rewrite(NodeView& old) {
    const lowering::TflRule& rule = *lowering::FindTflRule(module_, old.node());
    const size_t first = module_.value_ids().size();
    lowering::TflOperator op(module_, old.node(), inference_, rule.scaling);
    if (!module_.regions(old.node()).empty()) op.Fail("it may have no blocks");
    const lowering::Terms terms =
        old.ok() ? rule.lower(op).terms : lowering::Terms();
    Values fresh;
    absl::flat_hash_set<ValueId> given;
    for (size_t i = 0; i < terms.size(); ++i) {
      lowering::Term term = op.Finish(i, terms[i], rule.state_count == 0);
      if (term.id().index() < first || !given.insert(term.id()).second) {
        term = term.Apply("Identity");
      }
      if (i < op.result_count()) {
        Distrust(module_, module_.results(old.node())[i], term.shape());
      }
      fresh.push_back(term.id());
    }
    if (!op.ok()) old.Fail(op.status());
    MarkIfWrapped(first);
    return fresh;
  }

  void MarkIfWrapped(size_t first) {
    bool is_wrapped = false;
    for (size_t i = first; i < module_.value_ids().size(); ++i) {
      const NodeId node = module_.is_erased(ValueId(i))
                              ? NodeId()
                              : module_.producer(ValueId(i));
      is_wrapped |= node.valid() && (module_.op(node) == "Quantize" ||
                                     module_.op(node) == "Dequantize");
    }
    for (size_t i = first; is_wrapped && i < module_.value_ids().size(); ++i) {
      is_wrapped_.Grow(ValueId(i)) = true;
    }
  }

  Module& module_;
  lowering::StepwiseInference inference_;
  IdVector<ValueId, bool> is_wrapped_;
};

}  // namespace

absl::StatusOr<PassResult> TflToNnPass::Run(Module& module) {
  NK_RETURN_IF_ERROR(lowering::CheckTflIsSupported(module));
  const uint64_t revision = module.revision();
  const size_t first_new = module.value_ids().size();
  for (const GraphId graph : module.graph_ids()) {
    if (module.is_erased(graph)) continue;
    module.MakeInitializers(
        graph, [&](ValueId value) { return DataIfEmpty(module, value); });
  }
  OperatorLowering operators(module);
  for (const GraphId root : module.root_graphs()) {
    NK_RETURN_IF_ERROR(lowering::MakeStateExplicit(module, root));
    NameDynamicSizes(module, root);
    NK_RETURN_IF_ERROR(lowering::Convert(
        module, root,
        {"nn::Identity", [&](NodeView& old) { operators.Enter(old); },
         [&](NodeView& old) { return operators.Lower(old); }}));
  }
  lowering::NameIntermediates(
      module,
      [&](ValueId value) {
        return value.index() >= first_new && !operators.IsWrapped(value);
      },
      "");
  PassResult result;
  result.changed = module.revision() != revision;
  return result;
}

}  // namespace namekeep
