#include "namekeep/bench/shapes.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "namekeep/converters/onnx/onnx.h"

namespace namekeep::bench {
namespace {

std::string PathOf(size_t index) {
  constexpr size_t kNodesPerBlock = 16;
  return absl::StrCat("/encoder/block.", index / kNodesPerBlock, "/unit.",
                      index % kNodesPerBlock, "/Add");
}

std::string ResultOf(std::string_view node_name) {
  return absl::StrCat(node_name, "_output_0");
}

// A number below `bound` that says nothing of where the next one will be.
size_t Scatter(size_t index, size_t bound) {
  constexpr uint64_t kLargePrime = 2654435761;
  return (index + 1) * kLargePrime % bound;
}

struct Names {
  std::string node;
  std::string value;
};

Names UniqueNames(size_t index) {
  return {PathOf(index), ResultOf(PathOf(index))};
}

ValueId AddNode(Module& module, GraphId graph, std::string_view kind,
                absl::Span<const ValueId> operands, const Names& names) {
  const NodeId node = module.AddNode(graph, kind, operands);
  module.SetName(node, names.node);
  module.SetName(module.results(node).front(), names.value);
  return module.results(node).front();
}

// Each node adds the last value and the one `reach` values back, whose name no
// later value may have taken.
template <typename NamesOf>
std::vector<ValueId> AddChain(Module& module, ValueId input, size_t nodes,
                              size_t reach, const NamesOf& names_of) {
  std::vector<ValueId> values = {input};
  values.reserve(nodes + 1);
  for (size_t i = 0; i < nodes; ++i) {
    const ValueId skip = values[values.size() - std::min(values.size(), reach)];
    values.push_back(AddNode(module, module.graph(input), "onnx::Add",
                             {values.back(), skip}, names_of(i)));
  }
  return values;
}

ValueId Clean(Module& module, ValueId input, size_t nodes) {
  return AddChain(module, input, nodes, 3, UniqueNames).back();
}

ValueId Same(Module& module, ValueId input, size_t nodes) {
  const auto names = [](size_t i) {
    return Names{PathOf(0), ResultOf(PathOf(i))};
  };
  return AddChain(module, input, nodes, 3, names).back();
}

ValueId Collide(Module& module, ValueId input, size_t nodes) {
  const size_t node_names = std::min<size_t>(1000, nodes / 100 + 1);
  const auto names = [&](size_t i) {
    // Nothing reads a value this old any more, so the wiring stays as it is.
    const size_t number = i % 10 == 9 ? Scatter(i, i - 4) / 10 * 10 + 4 : i;
    return Names{PathOf(i % node_names), ResultOf(PathOf(number))};
  };
  return AddChain(module, input, nodes, 3, names).back();
}

ValueId Equal(Module& module, ValueId input, size_t nodes) {
  const auto names = [](size_t /*i*/) { return UniqueNames(0); };
  return AddChain(module, input, nodes, 1, names).back();
}

// The names that a repair of "x" would try first are all taken, twice.
ValueId Suffixed(Module& module, ValueId input, size_t nodes) {
  const auto names = [](size_t i) {
    const std::string name = i % 3 == 0 ? "x" : absl::StrCat("x_", i / 3 + 1);
    return Names{name, name};
  };
  return AddChain(module, input, nodes, 1, names).back();
}

ValueId Numbered(Module& module, ValueId input, size_t nodes) {
  const auto names = [](size_t i) {
    return Names{absl::StrCat("Add_", i), absl::StrCat(i)};
  };
  return AddChain(module, input, nodes, 3, names).back();
}

// Every node reads one value, which loses its name to the one before it.
ValueId FanOut(Module& module, ValueId input, size_t nodes) {
  const ValueId hub = Equal(module, input, 2);
  ValueId value = hub;
  for (size_t i = 2; i < nodes; ++i) {
    value = AddNode(module, module.main_graph(), "onnx::Add", {value, hub},
                    UniqueNames(i));
  }
  return value;
}

ValueId AddCondition(Module& module) {
  return module.AddInput(
      module.main_graph(), "condition",
      module.InternType(Type::Dense(ElementType::kBool, {})));
}

GraphId AddBranch(Module& module, ValueId result, std::string_view label) {
  const GraphId branch = module.AddRegion(module.producer(result), label);
  module.SetName(branch, label);
  return branch;
}

void Yield(Module& module, ValueId value) {
  module.SetType(value, module.type(module.inputs(module.main_graph())[0]));
  module.AddOutput(module.graph(value), value);
}

// Every branch that this fills has the same names.
void FillBranch(Module& module, GraphId branch, size_t nodes, ValueId value,
                ValueId captured) {
  for (size_t i = 0; i < nodes; ++i) {
    const std::string name =
        absl::StrCat("/encoder/gate/expert/unit.", i, "/Add");
    value = AddNode(module, branch, "onnx::Add", {value, captured},
                    {name, ResultOf(name)});
  }
  Yield(module, value);
}

ValueId Scopes(Module& module, ValueId input, size_t nodes) {
  constexpr size_t kNodesPerBranch = 4;
  const std::vector<ValueId> outer =
      AddChain(module, input, nodes / 10, 3, UniqueNames);
  const ValueId condition = AddCondition(module);
  ValueId value = outer.back();
  size_t captures = 0;
  for (size_t i = 0; i < (nodes - nodes / 10) / (1 + 2 * kNodesPerBranch);
       ++i) {
    const std::string name = absl::StrCat("/encoder/gate.", i, "/If");
    const ValueId result = AddNode(module, module.main_graph(), "onnx::If",
                                   {condition}, {name, ResultOf(name)});
    for (const char* label : {"then_branch", "else_branch"}) {
      FillBranch(module, AddBranch(module, result, label), kNodesPerBranch,
                 value, outer[Scatter(captures++, outer.size())]);
    }
    value = result;
  }
  return value;
}

// Each level hides the names of the one around it.
ValueId AddTower(Module& module, GraphId graph, size_t depth, ValueId condition,
                 ValueId value) {
  value = AddNode(module, graph, "onnx::Add", {value, value}, UniqueNames(0));
  if (depth == 0) return value;
  const ValueId result =
      AddNode(module, graph, "onnx::If", {condition}, UniqueNames(1));
  Yield(module, AddTower(module, AddBranch(module, result, "then_branch"),
                         depth - 1, condition, value));
  FillBranch(module, AddBranch(module, result, "else_branch"), 1, value, value);
  return result;
}

ValueId Deep(Module& module, ValueId input, size_t nodes) {
  constexpr size_t kDepth = 250;
  constexpr size_t kNodesPerLevel = 3;
  const ValueId condition = AddCondition(module);
  ValueId value = input;
  for (size_t levels = nodes / kNodesPerLevel; levels > 0;) {
    const size_t depth = std::min(levels, kDepth);
    value = AddTower(module, module.main_graph(), depth, condition, value);
    levels -= depth;
  }
  return value;
}

ValueId StartGraph(Module& module, std::string_view name, int64_t columns) {
  module.SetName(module.main_graph(), name);
  return module.AddInput(
      module.main_graph(), "features",
      module.InternType(Type::Dense(ElementType::kFloat32, {8, columns})));
}

constexpr int64_t kOpset = 18;

constexpr std::array kShapes = {
    Shape{"clean", Clean},       Shape{"same", Same},
    Shape{"collide", Collide},   Shape{"equal", Equal},
    Shape{"suffixed", Suffixed}, Shape{"numbered", Numbered},
    Shape{"fanout", FanOut},     Shape{"scopes", Scopes, true},
    Shape{"deep", Deep, true}};

}  // namespace

absl::Span<const Shape> Shapes() { return kShapes; }

Module BuildShape(const Shape& shape, size_t nodes) {
  Module module = NewOnnxModule(kOpset);
  Yield(module, shape.build(module, StartGraph(module, shape.name, 8), nodes));
  return module;
}

Module BuildWeights(size_t bytes) {
  constexpr size_t kTensors = 1000;
  constexpr size_t kColumnBytes = 8 * sizeof(float);
  const size_t columns = bytes / kTensors / kColumnBytes;
  Module module = NewOnnxModule(kOpset);
  const GraphId main = module.main_graph();
  ValueId value = StartGraph(module, "weights", static_cast<int64_t>(columns));
  const TypeId type = module.type(value);
  for (size_t i = 0; i < kTensors; ++i) {
    const std::string data(columns * kColumnBytes, static_cast<char>(i % 61));
    const ValueId weight =
        module.AddInitializer(main, absl::StrCat("encoder.", i, ".weight"),
                              module.AddTensor(Tensor::Dense(type, data)));
    for (const size_t number : {2 * i, 2 * i + 1}) {
      value = AddNode(module, main, "onnx::Add", {value, weight},
                      {PathOf(0), ResultOf(PathOf(number))});
    }
  }
  Yield(module, value);
  return module;
}

}  // namespace namekeep::bench
