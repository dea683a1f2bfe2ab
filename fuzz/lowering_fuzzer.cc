// Builds an nn:: graph with awkward names from the bytes, or a tfl:: model with
// quantisation, state and calls, and lowers it to ONNX. No name may be lost or
// duplicated, and each keeps its tensor's type.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/fuzz/chosen_tfl_text.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/ir/types.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/ir/walk.h"
#include "namekeep/lowering/canon_to_onnx.h"
#include "namekeep/lowering/nn_builder.h"
#include "namekeep/lowering/nn_to_canon.h"
#include "namekeep/lowering/tfl_to_onnx.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/testing/choices.h"

namespace namekeep::fuzz {
namespace {

// Among them, what the lowering would itself make up.
constexpr std::string_view kNames[] = {"",
                                       "",
                                       "a",
                                       "b",
                                       "a/Transpose",
                                       "a/Transpose_1",
                                       "a/Conv",
                                       "a/Constant",
                                       "b/Add",
                                       "unused/Relu",
                                       "0",
                                       "main",
                                       "\xFF",
                                       "a_1"};

class RandomGraph {
 public:
  RandomGraph(Module& module, Choices& choices)
      : module_(module), choices_(choices) {}

  void Build() {
    Type type =
        Type::Dense(ElementType::kFloat32, {Size(), Size(), Size(), Size()});
    if (Flag()) {
      type.shape->front() =
          Dim::Symbolic(module_.AddDim(module_.main_graph(), "batch"));
    }
    Keep(NnBuilder(module_).Input("", type));
    while (!choices_.empty()) {
      NnBuilder builder(module_);  // A refusal ends only one operation.
      Keep(AddOperation(builder, Any()));
      if (choices_.Between(0, 7) == 0) builder.Output(Any());
    }
    NnBuilder(module_).Output(values_.back());
  }

 private:
  bool Flag() { return choices_.Between(0, 1) == 1; }
  int64_t Size() { return choices_.Between(1, 4); }
  ValueId Any() {
    return values_[values_.size() - 1 -
                   static_cast<size_t>(choices_.Between(0, 3)) %
                       values_.size()];
  }

  void Keep(ValueId value) {
    if (!value.valid()) return;
    module_.SetName(value, choices_.OneOf(kNames));
    values_.push_back(value);
  }

  std::vector<int64_t> Numbers(size_t count, int64_t least, int64_t most) {
    std::vector<int64_t> numbers(count);
    for (int64_t& number : numbers) number = choices_.Between(least, most);
    return numbers;
  }

  ValueId Weights(NnBuilder& b, const std::vector<int64_t>& sizes) {
    size_t bytes = sizeof(float);
    for (const int64_t size : sizes) bytes *= static_cast<size_t>(size);
    return b.Named(choices_.OneOf(kNames),
                   b.Constant(Type::Dense(ElementType::kFloat32, sizes),
                              std::string(bytes, '\0')));
  }

  NnWindow Window() {
    NnWindow window;
    window.strides = {choices_.Between(1, 2), choices_.Between(1, 2)};
    window.padding_before = {choices_.Between(0, 1), 0};
    window.padding_after = {0, choices_.Between(0, 1)};
    if (choices_.Between(0, 7) == 7) window.layout = "NCHW";
    return window;
  }

  ValueId AddOperation(NnBuilder& b, ValueId x) {
    const std::vector<Dim> shape = *module_.type_info(module_.type(x)).shape;
    const size_t rank = shape.size();
    const int64_t depth = std::clamp<int64_t>(
        rank > 0 ? shape.back().size.value_or(1) : 1, 1, 16);
    const std::array<int64_t, 2> size = {choices_.Between(1, 2),
                                         choices_.Between(1, 2)};
    const int64_t axis = choices_.Between(-2, 2);
    const std::function<ValueId()> operations[] = {
        [&] { return b.Relu(x); },
        [&] { return b.Identity(x); },
        [&] { return b.Clamp(x, 0, 6); },
        [&] { return b.Softmax(x, axis); },
        [&] { return b.Add(x, Any()); },
        [&] { return b.Mul(Weights(b, {depth}), x); },
        [&] { return b.PRelu(Any(), x); },
        [&] {
          return b.Conv2D(x, Weights(b, {2, size[0], size[1], depth}),
                          Window());
        },
        [&] {
          return b.DepthwiseConv2D(x, Weights(b, {size[0], 1, depth, size[1]}),
                                   Window());
        },
        [&] {
          return b.TransposedConv2D(x, Weights(b, {1, size[0], size[1], depth}),
                                    Window());
        },
        [&] { return b.MaxPool2D(x, size, Window()); },
        [&] { return b.AveragePool2D(x, size, Window()); },
        [&] { return b.FullyConnected(x, Weights(b, {Size(), depth})); },
        [&] { return b.ResizeNearest(x, size, NnAlignment::kHalfPixel); },
        [&] { return b.ResizeBilinear(x, size, NnAlignment::kCorners); },
        [&] { return b.Concat({x, Any(), x}, axis); },
        [&] {
          return b.Mean(x, Numbers(static_cast<size_t>(axis + 2) / 2, -2, 1),
                        Flag());
        },
        [&] { return b.Reshape(x, {-1, depth}); },
        [&] { return b.Transpose(x, Numbers(rank, 0, 3)); },
        [&] { return b.Pad(x, Numbers(rank, 0, 1), Numbers(rank, 0, 1)); },
        [&] {
          return b.Slice(x, Numbers(rank, 0, 1), Numbers(rank, -1, 5),
                         Numbers(rank, -1, 2));
        },
        [&] { return b.Cast(b.Shape(x), ElementType::kFloat32); },
        [&] {
          Quantization scales;
          scales.scales = {0.5F};
          scales.zero_points = {3};
          return b.Quantize(
              x, Flag() ? ElementType::kInt8 : ElementType::kInt16, scales);
        },
        [&] { return b.Dequantize(x); },
    };
    return choices_.OneOf(operations)();
  }

  Module& module_;
  Choices& choices_;
  std::vector<ValueId> values_;
};

// From each name to its tensor's type and shape. Requires that none is there
// twice.
std::map<std::string, std::string> NamedTensors(const Module& module) {
  std::map<std::string, std::string> tensors;
  ForEachDefinition(module, module.main_graph(), [&](ValueId value) {
    if (!module.name_id(value).valid() ||
        (module.producer(value).valid() &&
         module.kind(module.producer(value)) == "canon::Pull")) {
      return;
    }
    const TypeId type = module.type(value);
    Require(tensors
                .emplace(module.name(value),
                         TypeText(module, type) + ShapeText(module, type))
                .second,
            "no name is duplicated", module.name(value));
  });
  return tensors;
}

std::vector<std::string> Interface(const Module& module) {
  std::vector<std::string> names = {
      std::string(module.name(module.inputs(module.main_graph())[0]))};
  for (const ValueId output : module.outputs(module.main_graph())) {
    names.emplace_back(module.name(output));
  }
  return names;
}

// Returns whether it lowers. If not, the refusal must be an orderly one.
bool JudgeTflText(const std::string& text) {
  Module module = Expect(ParseIr(text), "it parses\n" + text);
  std::map<std::string, TypeId> before;
  ForEachDefinition(module, module.main_graph(), [&](ValueId value) {
    before[std::string(module.name(value))] = module.type(value);
  });
  const std::vector<std::string> interface = Interface(module);
  const absl::Status status = TflToOnnxPass().Run(module).status();
  Require(!absl::IsInternal(status) && Verify(module).ok(),
          "the module stays sound", absl::StrCat(status.message(), "\n", text));
  if (!status.ok()) return false;

  const Module onnx =
      Expect(ReadOnnx(Expect(WriteOnnx(module), "it can be written\n" + text)),
             "the file loads");
  Require(NameCheck(onnx).fault_count() == 0, "the file has no name fault",
          text);
  const std::vector<std::string> ends = Interface(onnx);
  Require(std::equal(interface.begin(), interface.end(), ends.begin()),
          "the interface is kept", text);
  const std::map<std::string, std::string> after = NamedTensors(onnx);
  for (const auto& [name, type] : before) {
    Require(after.count(name) == 1, "no name is lost", text);
    const std::string element = TypeText(module, type);
    Require(element == "?" || element == "opaque" ||
                absl::StartsWith(after.at(name), element),
            "each has its element type", text);
  }
  return true;
}

void JudgeNnGraph(Choices& choices) {
  Module module;
  RandomGraph(module, choices).Build();
  NameFixOptions options;
  options.keep_unnamed = true;
  for (const UseId output : module.output_uses(module.main_graph())) {
    if (!module.name_id(module.value(output)).valid()) {
      module.SetName(module.value(output), "a");
    }
  }
  if (const ValueId x = module.inputs(module.main_graph())[0];
      !module.name_id(x).valid()) {
    module.SetName(x, "b");
  }
  Expect(NameFixPass(options).Run(module), "the names can be fixed");

  const std::string text = PrintIr(module);
  const std::map<std::string, std::string> before = NamedTensors(module);
  const std::vector<std::string> interface = Interface(module);
  const auto judge = [&](const Module& lowered) {
    Require(Verify(lowered).ok(), "the module is sound", text);
    const std::map<std::string, std::string> after = NamedTensors(lowered);
    Require(
        std::includes(after.begin(), after.end(), before.begin(), before.end()),
        "no name is lost, and each has its shape", text);
    Require(Interface(lowered) == interface, "the interface is kept", text);
  };
  Expect(NnToCanonPass().Run(module), "it lowers to canon::\n" + text);
  judge(module);
  Expect(CanonToOnnxPass().Run(module), "it lowers to ONNX\n" + text);
  const Module onnx =
      Expect(ReadOnnx(Expect(WriteOnnx(module), "it can be written")),
             "the file loads");
  judge(onnx);
  Require(NameCheck(onnx).fault_count() == 0, "the file has no name fault",
          text);
}

}  // namespace

void TestOneInput(std::string_view input) {
  Choices choices(input.substr(0, 1024));
  choices.OneIn(3) ? JudgeNnGraph(choices)
                   : static_cast<void>(ChosenTflText(choices, JudgeTflText));
}

std::vector<std::string> Seeds() { return NoiseSeeds(8, 64); }

}  // namespace namekeep::fuzz
