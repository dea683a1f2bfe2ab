#include "namekeep/lowering/tfl_to_nn.h"

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "namekeep/ir/core/module_surgery.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/from_tflite/known_integers.h"
#include "namekeep/lowering/from_tflite/tfl_operators.h"
#include "namekeep/lowering/from_tflite/tfl_support.h"
#include "namekeep/lowering/nn_builder.h"
#include "namekeep/lowering/nodes/node_view.h"
#include "namekeep/lowering/nodes/rewriting.h"
#include "namekeep/lowering/nodes/shapes.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

using lowering::NodeView;
using lowering::Shape;

void NameDynamicSizes(Module& module, GraphId graph) {
  NameAllocator allocator(module.names());
  for (const DimId dim : module.dim_ids()) {
    allocator.Reserve(module.name_id(dim));
  }
  for (const ValueId input : module.inputs(graph)) {
    if (!module.type(input).valid() || module.data(input).valid()) continue;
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
            lowering::CheckData(old.module(), old.module().data(operand));
        !status.ok()) {
      old.Fail("its input ", Quote(old.module().name(operand)),
               " cannot be read: ", status.message());
    }
  }
}

// Old files give the shape of a scalar wherever they do not know it.
void ForgetScalarShape(Module& module, ValueId value) {
  if (!value.valid() || !module.type(value).valid()) return;
  Type type = module.type_info(module.type(value));
  if (!type.shape.has_value() || !type.shape->empty()) return;
  type.shape.reset();
  module.SetType(value, module.InternType(type));
}

ValueId LowerOperator(Module& module, NodeView& old,
                      lowering::KnownIntegers& known) {
  ForgetScalarShape(module, old.Result());
  CheckConstants(old);
  const size_t first = module.node_ids().size();
  NnBuilder builder(module, old.node());
  const ValueId result = lowering::FindTflLowering(module.kind(old.node()))(
      {module, old, builder, known});
  if (!builder.status().ok()) old.Fail(builder.status().message());
  for (size_t node = first; old.ok() && node < module.node_ids().size();
       ++node) {
    known.Evaluate(NodeId(node));
  }
  return result;
}

}  // namespace

absl::StatusOr<PassResult> TflToNnPass::Run(Module& module) {
  NK_RETURN_IF_ERROR(lowering::CheckTflIsSupported(module));
  const uint64_t revision = module.revision();
  const size_t first_new = module.value_ids().size();
  PassResult result;

  lowering::KnownIntegers known(module);
  for (const GraphId graph : module.root_graphs()) {
    NameDynamicSizes(module, graph);
    internal::ModuleSurgery::ScratchToInitializers(
        module, graph,
        [&](ValueId value) { return DataIfEmpty(module, value); });
    NK_RETURN_IF_ERROR(lowering::LowerNodes(
        module, graph, "nn",
        [&](NodeView& old) { return LowerOperator(module, old, known); }));
  }
  lowering::NameIntermediates(module, first_new, "");
  result.changed = module.revision() != revision;
  return result;
}

}  // namespace namekeep
