#include "namekeep/bench/synthetic_model.h"

#include <algorithm>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/module.h"

namespace namekeep::bench {
namespace {

constexpr size_t kNodesPerBlock = 16;
constexpr size_t kCollidingNodeNames = 1000;
constexpr size_t kNodesPerBranch = 4;

std::string PathOf(size_t index) {
  return absl::StrCat("/encoder/block.", index / kNodesPerBlock, "/unit.",
                      index % kNodesPerBlock, "/Add");
}

ValueId AddNode(Module& module, GraphId graph, std::string_view kind,
                absl::Span<const ValueId> operands, std::string_view node_name,
                std::string_view value_stem) {
  const NodeId node = module.AddNode(graph, kind, operands);
  module.SetName(node, node_name);
  module.SetName(module.results(node).front(),
                 absl::StrCat(value_stem, "_output_0"));
  return module.results(node).front();
}

void AddChain(Module& module, std::string_view shape, size_t count,
              std::vector<ValueId>& values) {
  for (size_t i = 0; i < count; ++i) {
    const size_t node_number = shape == "collide" ? i % kCollidingNodeNames : i;
    // Nothing reads a value this old any more, so the wiring stays as it is.
    const bool redefines = shape == "collide" && i % 10 == 9;
    const ValueId skip =
        values[values.size() - std::min<size_t>(values.size(), 3)];
    values.push_back(AddNode(module, module.main_graph(), "onnx::Add",
                             {values.back(), skip},
                             PathOf(shape == "same" ? 0 : node_number),
                             PathOf(redefines ? i / 2 : i)));
  }
}

void AddBranch(Module& module, NodeId owner, std::string_view label,
               ValueId value, ValueId captured) {
  const GraphId branch = module.AddRegion(owner, label);
  module.SetName(branch, label);
  const TypeId type = module.type(module.inputs(module.main_graph()).front());
  for (size_t i = 0; i < kNodesPerBranch; ++i) {
    const std::string name =
        absl::StrCat("/encoder/gate/expert/unit.", i, "/Add");
    value = AddNode(module, branch, "onnx::Add", {value, captured}, name, name);
  }
  module.SetType(value, type);
  module.AddOutput(branch, value);
}

void AddConditionals(Module& module, size_t count,
                     std::vector<ValueId>& values) {
  const GraphId main = module.main_graph();
  const ValueId condition =
      module.AddInput(main, "condition",
                      module.InternType(Type::Dense(ElementType::kBool, {})));
  const size_t outer_count = values.size();
  for (size_t i = 0; i < count; ++i) {
    const std::string name = absl::StrCat("/encoder/gate.", i, "/If");
    const ValueId result =
        AddNode(module, main, "onnx::If", {condition}, name, name);
    // Strides that scatter the captures over the outer values.
    AddBranch(module, module.producer(result), "then_branch", values.back(),
              values[i * 7919 % outer_count]);
    AddBranch(module, module.producer(result), "else_branch", values.back(),
              values[i * 104729 % outer_count]);
    values.push_back(result);
  }
}

}  // namespace

absl::StatusOr<std::string> MakeSyntheticModel(std::string_view shape,
                                               size_t nodes) {
  if (std::find(kShapes.begin(), kShapes.end(), shape) == kShapes.end()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the shapes are: ", absl::StrJoin(kShapes, ", ")));
  }
  Module module = NewOnnxModule(/*opset=*/18);
  const GraphId main = module.main_graph();
  module.SetName(main, shape);
  const TypeId type =
      module.InternType(Type::Dense(ElementType::kFloat32, {8, 8}));
  std::vector<ValueId> values = {module.AddInput(main, "features", type)};
  const size_t chain = shape == "scopes" ? nodes / 10 : nodes;
  AddChain(module, shape, chain, values);
  if (chain < nodes) {
    AddConditionals(module, (nodes - chain) / (1 + 2 * kNodesPerBranch),
                    values);
  }
  module.SetType(values.back(), type);
  module.AddOutput(main, values.back());
  return WriteOnnx(module);
}

}  // namespace namekeep::bench
