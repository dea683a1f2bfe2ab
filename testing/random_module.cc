#include "namekeep/testing/random_module.h"

#include <array>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/passes/node_builder.h"

namespace namekeep {
namespace {

constexpr int64_t kWidth = 4;
constexpr int kMostDepth = 2;

// Every tensor that flows is one of these, with as many elements.
enum Form : uint8_t { kMatrix, kImage };

std::vector<int64_t> SizesOf(Form form) {
  if (form == kMatrix) return {kWidth, kWidth};
  return {1, kWidth, 2, 2};
}

class Generator {
 public:
  Generator(Choices& choices, const RandomModuleOptions& options)
      : choices_(choices), options_(options) {}

  Module Run() && {
    module_.SetName(graph_, "main");
    for (const Form form : {kMatrix, kImage}) {
      visible_[form].push_back(Input(FloatType(SizesOf(form))));
    }
    condition_ = Input(ScalarType(ElementType::kBool));
    AddSteps(choices_.Between(1, 16), 0);
    for (int64_t count = choices_.Between(1, 3); count > 0; --count) {
      const Form form = AnyForm();
      const ValueId value = Pick(form);
      module_.SetType(value, FloatType(SizesOf(form)));
      if (!absl::c_linear_search(module_.outputs(graph_), value)) {
        module_.AddOutput(graph_, value);
      }
    }
    return std::move(module_);
  }

 private:
  TypeId FloatType(const std::vector<int64_t>& sizes) {
    return module_.InternType(Type::Dense(ElementType::kFloat32, sizes));
  }
  TypeId ScalarType(ElementType element) {
    return module_.InternType(Type::Dense(element, {}));
  }
  Form AnyForm() { return choices_.OneIn(2) ? kImage : kMatrix; }

  template <typename IdType>
  IdType Name(IdType id, NameAllocator& allocator) {
    constexpr std::array<std::string_view, 8> kStems = {
        "y",          "y_1", "y/weight",      "y/bias",
        "y/Identity", "a:0", "Relu_output_0", "Relu"};
    const NameId stem = module_.names().Intern(choices_.OneOf(kStems));
    if (!options_.clashing_names) {
      module_.SetName(id, allocator.Allocate(stem));
    } else if (!choices_.OneIn(4)) {
      module_.SetName(id, stem);
    }
    return id;
  }

  ValueId Input(TypeId type) {
    return Name(module_.AddInput(graph_, "", type), value_names_);
  }

  // Mostly the latest, so that chains come about.
  ValueId Pick(Form form) {
    return choices_.OneIn(3) ? choices_.OneOf(visible_[form])
                             : visible_[form].back();
  }

  ValueId Node(std::string_view kind, absl::Span<const ValueId> operands,
               Attributes attributes = {}) {
    const NodeId node = NodeBuilder(module_, graph_, NodeId())
                            .AddNode(kind, operands, std::move(attributes), 1);
    if (!module_.dialect_version(graph_, module_.dialect(node)).has_value()) {
      module_.SetDialectVersion(graph_, module_.dialect(node), 1);
    }
    if (!choices_.OneIn(4)) Name(node, node_names_);
    return Name(module_.results(node)[0], value_names_);
  }

  template <typename T>
  ValueId Constant(TypeId type, const std::vector<T>& elements) {
    if (const auto earlier = weights_.find(type); std::is_same_v<T, float> &&
                                                  earlier != weights_.end() &&
                                                  choices_.OneIn(3)) {
      return earlier->second;
    }
    const TensorId data = module_.AddTensor(
        Tensor::Dense(type, {reinterpret_cast<const char*>(elements.data()),
                             elements.size() * sizeof(T)}));
    if (choices_.OneIn(4)) return Node("onnx::Constant", {}, {{"value", data}});
    const ValueId value =
        module_.AddInitializer(module_.main_graph(), "", data);
    return weights_[type] = Name(value, value_names_);
  }

  // They are positive, so that they can be variances too.
  ValueId Weight(const std::vector<int64_t>& sizes) {
    int64_t count = 1;
    for (const int64_t size : sizes) count *= size;
    const int64_t first = choices_.Between(0, 6);
    std::vector<float> elements;
    elements.reserve(static_cast<size_t>(count));
    for (int64_t i = 0; i < count; ++i) {
      elements.push_back(static_cast<float>((first + i * i) % 7 + 1) / 8);
    }
    return Constant(FloatType(sizes), elements);
  }

  ValueId Integers(const std::vector<int64_t>& shape,
                   const std::vector<int64_t>& elements) {
    return Constant(module_.InternType(Type::Dense(ElementType::kInt64, shape)),
                    elements);
  }

  void AddSteps(int64_t count, int depth) {
    for (; count > 0; --count) {
      const Form form = AnyForm();
      const ValueId value = Step(form, depth);
      if (choices_.OneIn(3)) module_.SetType(value, FloatType(SizesOf(form)));
      visible_[form].push_back(value);
    }
  }

  ValueId Step(Form form, int depth) {
    constexpr std::array<std::string_view, 6> kUnary = {
        "onnx::Relu",     "onnx::Neg",      "onnx::Sigmoid",
        "onnx::Identity", "onnx::Identity", "onnx::Dropout"};
    constexpr std::array<std::string_view, 3> kBinary = {
        "onnx::Add", "onnx::Mul", "onnx::Sub"};
    const int64_t sort = choices_.Between(0, depth < kMostDepth ? 11 : 9);
    const ValueId x = Pick(form);
    if (sort < 3) {
      const bool is_own = !options_.unary_kinds.empty() && choices_.OneIn(2);
      return is_own ? Node(choices_.OneOf(options_.unary_kinds), {x})
                    : Node(choices_.OneOf(kUnary), {x});
    }
    if (sort < 5) {
      const ValueId other =
          sort == 3 ? Pick(form) : Weight({SizesOf(form).back()});
      return Node(choices_.OneOf(kBinary), {x, other});
    }
    if (sort < 8) return form == kMatrix ? Product(x) : Convolution(x);
    if (sort == 8) {
      const std::vector<int64_t> sizes = SizesOf(form);
      return Node("onnx::Reshape",
                  {Pick(AnyForm()),
                   Integers({static_cast<int64_t>(sizes.size())}, sizes)});
    }
    if (sort == 9) {
      std::vector<int64_t> order = {1, 0};
      if (form == kImage) order = {0, 1, 3, 2};
      return Node("onnx::Transpose", {x}, {{"perm", order}});
    }
    return sort == 10 ? Branch(form, depth) : Loop(form, x, depth);
  }

  // Others may read what lies between the two nodes of a layer.
  ValueId Shown(Form form, ValueId value) {
    if (choices_.OneIn(4)) visible_[form].push_back(value);
    return value;
  }

  ValueId Product(ValueId x) {
    const ValueId product = Node("onnx::MatMul", {x, Weight({kWidth, kWidth})});
    if (choices_.OneIn(4)) return product;
    std::array<ValueId, 2> terms = {Shown(kMatrix, product), Weight({kWidth})};
    if (choices_.OneIn(2)) std::swap(terms[0], terms[1]);
    return Node("onnx::Add", terms);
  }

  ValueId Convolution(ValueId x) {
    std::vector<ValueId> operands = {x, Weight({kWidth, kWidth, 1, 1})};
    if (choices_.OneIn(2)) operands.push_back(Weight({kWidth}));
    const ValueId image = Node("onnx::Conv", operands);
    if (choices_.OneIn(4)) return image;
    return Node("onnx::BatchNormalization",
                {Shown(kImage, image), Weight({kWidth}), Weight({kWidth}),
                 Weight({kWidth}), Weight({kWidth})});
  }

  // `start` adds what the region has before its steps.
  void AddRegion(ValueId result, std::string_view label, Form form, int depth,
                 absl::FunctionRef<void()> start) {
    const GraphId outer = std::exchange(
        graph_, module_.AddRegion(module_.producer(result), label));
    const auto outer_values = visible_;
    module_.SetName(graph_, label);
    start();
    AddSteps(choices_.Between(0, 3), depth + 1);
    const ValueId output = Step(form, depth + 1);
    module_.SetType(output, FloatType(SizesOf(form)));
    module_.AddOutput(graph_, output);
    visible_ = outer_values;
    graph_ = outer;
  }

  ValueId Branch(Form form, int depth) {
    const ValueId result = Node("onnx::If", {condition_});
    for (const std::string_view label : {"then_branch", "else_branch"}) {
      AddRegion(result, label, form, depth, [] {});
    }
    return result;
  }

  ValueId Loop(Form form, ValueId x, int depth) {
    const ValueId result =
        Node("onnx::Loop", {Integers({}, {2}), ValueId(), x});
    AddRegion(result, "body", form, depth, [&] {
      Input(ScalarType(ElementType::kInt64));
      const TypeId flag = ScalarType(ElementType::kBool);
      const ValueId goes_on = Node("onnx::Identity", {Input(flag)});
      module_.SetType(goes_on, flag);
      module_.AddOutput(graph_, goes_on);
      visible_[form].push_back(Input(FloatType(SizesOf(form))));
    });
    return result;
  }

  Choices& choices_;
  const RandomModuleOptions& options_;
  Module module_ = NewOnnxModule(17);
  GraphId graph_ = module_.main_graph();
  NameAllocator value_names_{module_.names()};
  NameAllocator node_names_{module_.names()};
  ValueId condition_;
  std::array<std::vector<ValueId>, 2> visible_;   // By their form.
  absl::flat_hash_map<TypeId, ValueId> weights_;  // The last of each type.
};

}  // namespace

Module RandomModule(Choices& choices, const RandomModuleOptions& options) {
  return Generator(choices, options).Run();
}

}  // namespace namekeep
