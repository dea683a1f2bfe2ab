// Infers the types and scales of what starts like an ONNX or TFLite model.
// Other bytes choose a graph of operators from the tables, with odd operands
// and attributes. It requires that what is inferred for symbols, with numbers
// put in their place, is what is inferred for those numbers.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/dialects/inference.h"
#include "namekeep/dialects/inference/engine.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/dialects/quantization.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/fuzz/seed_models.h"
#include "namekeep/testing/choices.h"

namespace namekeep::fuzz {
namespace {

using dialects::Size;

constexpr std::string_view kSymbols[] = {"n", "m"};
constexpr std::string_view kWholeAttributes[] = {
    "axis",          "keepdims",      "keep_dims",   "blocksize",
    "block_size",    "group",         "to",          "ceil_mode",
    "transA",        "transB",        "start",       "end",
    "allowzero",     "batch_dims",    "num_outputs", "new_axis",
    "padding",       "stride_h",      "stride_w",    "filter_height",
    "filter_width",  "begin_mask",    "end_mask",    "shrink_axis_mask",
    "new_axis_mask", "ellipsis_mask", "num_heads",   "q_num_heads",
    "kv_num_heads",  "hidden_size",   "K",           "N",
    "bits",          "radix",         "group_size",  "onesided",
    "channels_last"};
constexpr std::string_view kListAttributes[] = {
    "axes",  "perm",      "kernel_shape", "strides",      "pads", "dilations",
    "shape", "new_shape", "squeeze_dims", "output_shape", "split"};
constexpr std::pair<std::string_view, std::string_view> kTextAttributes[] = {
    {"auto_pad", "SAME_UPPER"},
    {"auto_pad", "VALID"},
    {"equation", "...i,i...->..."},
    {"equation", "ab,bc"},
    {"keep_aspect_ratio_policy", "not_larger"}};
constexpr int64_t kNumbers[] = {0,  1, -1,        2,         3,        4,
                                -2, 6, INT32_MAX, INT64_MAX, INT64_MIN};

void ReadAll(Module& module) {
  InferredTypes types(module);
  const QuantizationAnalysis scales(module);
  for (const ValueId value : module.value_ids()) {
    if (module.is_erased(value)) continue;
    if (const auto reals = scales.RealsOf(value)) {
      reals->at(0);
      reals->at(reals->size - 1);
    }
    const TypeId type = types.Intern(module, value);
    const InferredType& inferred = types.Of(value);
    if (!inferred.is_tensor()) continue;
    Require(type.valid() == (inferred.element != ElementType::kUnknown),
            "a known element type makes a type");
    for (const Size size : inferred.shape.value_or(SymbolicShape())) {
      Require(size.number().value_or(0) >= 0, "no size is negative");
    }
  }
}

std::vector<std::string> KindsWithRules() {
  std::vector<std::string> kinds;
  for (const std::string_view dialect :
       {"onnx", "tfl", "com.microsoft", "ai.onnx.ml", "nn"}) {
    for (const auto& [op, row] : dialects::TableOf(dialect)->rows()) {
      if (row.shapes != nullptr) {
        kinds.push_back(absl::StrCat(dialect, "::", op));
      }
    }
  }
  std::sort(kinds.begin(), kinds.end());
  return kinds;
}

// Notes whether every node has been followed, to tensors that have elements.
class Watch : public dialects::Observer {
 public:
  void Visit(dialects::NodeFacts& op, bool /*ran_graphs*/) override {
    is_sound &= op.is_followed();
    for (const InferredType& result : op.results()) {
      is_sound &= !result.shape.has_value() || result.shape->Product() != 0;
    }
  }

  bool is_sound = true;
};

class ChosenGraph {
 public:
  explicit ChosenGraph(Choices& choices) : choices_(choices) {
    module_.SetDialectVersion(graph_, "onnx", choices.Between(7, 29));
    for (const std::string_view symbol : kSymbols) {
      dims_.push_back(module_.AddDim(graph_, symbol));
      numbers_.push_back(choices.Between(1, 9));
    }
    for (int i = 0; i < 3; ++i) AddInput();
  }

  void Grow() {
    static const auto* const kKinds = new std::vector(KindsWithRules());
    const auto number = static_cast<size_t>(choices_.Between(0, 255) * 256 +
                                            choices_.Between(0, 255));
    // Most graphs that compute shapes start so.
    const std::string_view kind = choices_.OneIn(8)
                                      ? std::string_view("onnx::Shape")
                                      : (*kKinds)[number % kKinds->size()];
    std::vector<ValueId> operands(static_cast<size_t>(
        choices_.OneOf(std::array{1, 2, 2, 3, 4, 5, 0, 9})));
    for (ValueId& operand : operands) {
      operand = choices_.OneIn(3) ? AddConstant() : choices_.OneOf(values_);
      if (choices_.OneIn(32)) operand = ValueId();
    }
    const NodeId node = module_.AddNode(
        graph_, kind, operands,
        static_cast<size_t>(choices_.OneOf(std::array{1, 1, 1, 2, 3, 0})));
    for (auto left = choices_.Between(0, 4); left > 0; --left) {
      AddAttribute(node);
    }
    if (!Compare()) return module_.EraseNode(node).IgnoreError();
    for (const ValueId result : module_.results(node)) {
      values_.push_back(result);
    }
  }

  Module& module() { return module_; }

 private:
  void AddInput() {
    Type type = Type::Dense(
        choices_.OneIn(4) ? ElementType::kInt64 : ElementType::kFloat32, {});
    for (auto rank = choices_.Between(0, 4); rank > 0; --rank) {
      type.shape->push_back(choices_.OneIn(2)
                                ? Dim::Symbolic(choices_.OneOf(dims_))
                                : Dim::Fixed(choices_.Between(1, 4)));
    }
    values_.push_back(module_.AddInput(graph_, "", module_.InternType(type)));
  }

  std::vector<int64_t> SomeNumbers(int64_t count) {
    std::vector<int64_t> numbers(static_cast<size_t>(count));
    for (int64_t& number : numbers) number = choices_.OneOf(kNumbers);
    return numbers;
  }

  ValueId AddConstant() {
    const int64_t count = choices_.Between(0, 4);
    const std::vector<int64_t> numbers =
        SomeNumbers(std::max<int64_t>(count, 1));
    const bool are_reals = choices_.OneIn(4);
    std::string bytes;
    for (const int64_t number : numbers) {
      const float real = static_cast<float>(number) / 2;
      are_reals
          ? bytes.append(reinterpret_cast<const char*>(&real), sizeof real)
          : bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    }
    const Type type =
        Type::Dense(are_reals ? ElementType::kFloat32 : ElementType::kInt64,
                    std::vector<int64_t>(count > 0 ? 1 : 0, count));
    return module_.AddInitializer(
        graph_, "",
        module_.AddTensor(Tensor::Dense(module_.InternType(type), bytes)));
  }

  void AddAttribute(NodeId node) {
    if (choices_.OneIn(8)) {
      const auto [name, text] = choices_.OneOf(kTextAttributes);
      module_.SetAttribute(node, name, text);
    } else if (choices_.OneIn(3)) {
      const std::string_view name = choices_.OneOf(kListAttributes);
      module_.SetAttribute(node, name, SomeNumbers(choices_.Between(0, 4)));
    } else {
      const std::string_view name = choices_.OneOf(kWholeAttributes);
      module_.SetAttribute(node, name, choices_.OneOf(kNumbers));
    }
  }

  // Returns whether the graph runs at the numbers.
  bool Compare() {
    // What is taken to be a length must not outlast a node that fails.
    dialects::SizePool pool;
    dialects::Replacements numbers;
    for (size_t i = 0; i < numbers_.size(); ++i) {
      numbers[pool.Symbol(kSymbols[i]).polynomial()] = numbers_[i];
    }
    const auto require_alike = [&](Size general, Size special, ValueId value) {
      const Size size = dialects::Replaced(general, numbers);
      Require(!size.is_number() || !special.is_number() || size == special,
              "symbols and numbers give one size",
              module_.kind(module_.producer(value)));
    };
    dialects::Engine symbolic(module_, pool);
    dialects::Engine numeric(module_, pool);
    numeric.stated().Bind(numbers);
    Watch watch;
    numeric.InferAll(&watch);
    symbolic.InferAll();
    for (const ValueId value : module_.value_ids()) {
      if (!watch.is_sound || module_.is_erased(value) ||
          !module_.producer(value).valid()) {
        continue;
      }
      const InferredType& a = symbolic.Of(value);
      const InferredType& b = numeric.Of(value);
      if (!a.shape.has_value() || !b.shape.has_value()) continue;
      Require(a.shape->size() == b.shape->size(),
              "symbols and numbers give one rank",
              module_.kind(module_.producer(value)));
      for (size_t i = 0; i < a.shape->size(); ++i) {
        require_alike((*a.shape)[i], (*b.shape)[i], value);
      }
      if (a.elements == nullptr || b.elements == nullptr) continue;
      for (size_t i = 0; i < std::min(a.elements->size(), b.elements->size());
           ++i) {
        require_alike((*a.elements)[i].whole, (*b.elements)[i].whole, value);
      }
    }
    return watch.is_sound;
  }

  Choices& choices_;
  Module module_;
  const GraphId graph_ = module_.main_graph();
  std::vector<DimId> dims_;
  std::vector<ValueId> values_;
  std::vector<int64_t> numbers_;  // For the symbols.
};

}  // namespace

void TestOneInput(std::string_view input) {
  constexpr int kMaxTries = 48;
  // An ONNX file starts with the field of its version.
  const bool is_onnx = input.substr(0, 1) == "\x08";
  if (is_onnx || input.find("TFL3") == 4) {
    const std::string bytes(input);
    absl::StatusOr<Module> module =
        is_onnx ? ReadOnnx(bytes) : ReadTflite(bytes);
    if (module.ok() && module->main_graph().valid()) ReadAll(*module);
    return;
  }
  Choices choices(input);
  ChosenGraph graph(choices);
  for (int i = 0; i < kMaxTries && !choices.empty(); ++i) graph.Grow();
  ReadAll(graph.module());
}

std::vector<std::string> Seeds() {
  std::vector<std::string> seeds = NoiseSeeds(8, 256);
  for (std::string& model : OnnxSeeds()) seeds.push_back(std::move(model));
  for (std::string& model : TfliteSeeds()) seeds.push_back(std::move(model));
  return seeds;
}

}  // namespace namekeep::fuzz
