#include "namekeep/fuzz/seed_models.h"

#include <cstdint>

#include "namekeep/tests/support/name_cases.h"
#include "namekeep/tests/support/netdef_cases.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/tflite_bytes.h"
#include "namekeep/tests/support/tflite_cases.h"

namespace namekeep::fuzz {
namespace {

std::string OnnxWithEveryAttribute() {
  using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
  const std::string tensor = FloatTensor("t", {1});
  const std::string sparse = Bytes(1, tensor) + Bytes(2, tensor) + Int(3, 4);
  return Model(Node(
      "Op", "in", "out", "n",
      Attribute("f", 1, "\x15" + Floats({1})) + Attribute("i", 2, Int(3, 1)) +
          Attribute("s", 3, Bytes(4, "out")) +
          Attribute("fs", 6, Bytes(7, Floats({1, 2}))) +
          Attribute("is", 7, Int(8, 1)) + Attribute("ss", 8, Bytes(9, "out")) +
          Attribute("ts", 9, Bytes(10, tensor)) +
          Attribute("p", 11, Bytes(22, sparse)) +
          Attribute("ps", 12, Bytes(23, sparse)) +
          Attribute("y", 13, Bytes(14, TensorType("n"))) +
          Attribute("ys", 14, Bytes(15, SequenceType(TensorType()))) +
          Attribute("r", 2, Bytes(21, "outer"))));
}

std::string OnnxWithEveryKindOfData() {
  using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
  const auto twice = [](const std::string& tensor) {
    return Bytes(5, tensor) + Bytes(5, tensor);
  };
  return Model(twice(Int(2, 1) + Bytes(4, Floats({1})) + Bytes(8, "f")) +
               twice(Int(2, 7) + Int(7, 300) + Bytes(8, "i")) +
               twice(Int(2, 8) + Bytes(6, "text") + Bytes(8, "s")) +
               twice(ExternalTensor("out", "w.bin")));
}

std::string OnnxAsExported() {
  using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
  const std::string remarks =
      Bytes(6, "doc") + Bytes(9, Bytes(1, "scope") + Bytes(2, "fc"));
  return Model(Initializer("onnx::MatMul_7") + Initializer("fc.bias") +
               Initializer("9") + Initializer("val_3") +
               Node("MatMul", "in onnx::MatMul_7", "1", "MatMul_0", remarks) +
               Node("Add", "fc.bias 1", "2", "Add_1") +
               Node("Identity", "2", "3", "") +
               Node("Conv", "3 9", "class", "/layers/layers.0/Conv") +
               Node("Identity", "class", "out", "__\u00e9\u4e2d..1") +
               ValueInfo("1", TensorType("n 2*n+m m"))) +
         Bytes(14, Bytes(1, "key") + Bytes(2, "value"));
}

std::string TfliteWithEveryKindOfData() {
  using namespace tflite_bytes;  // NOLINT(google-build-using-namespace)
  Builder b;
  const int32_t strings = b.Buffer({"\1\0\0\0\x0c\0\0\0\x0e\0\0\0hi", 14});
  const Ref blockwise = b.Table({{2, b.Ints({1})},
                                 {4, int8_t{2}},
                                 {5, b.Table({{0, 2}, {1, -1}, {2, 32}})}});
  const Ref sparsity =
      b.Table({{0, b.Ints({0})}, {2, b.List({b.Table({{1, 2}})})}});
  const Ref subgraph = b.Chain(
      {b.Tensor("0"), b.Tensor("s", {{1, int8_t{5}}, {kTensorBuffer, strings}}),
       b.Tensor("e", {{10, 7}}), b.Tensor("q", {{4, blockwise}}),
       b.Tensor("p", {{6, sparsity}, {kTensorBuffer, strings}})});
  return b.Model(
      {subgraph, b.Subgraph("VALIDATION:main", {b.Tensor("v")}, {0}, {0})},
      {{5, b.Ints({strings})},
       {kModelSignatures,
        b.List({b.Signature("k", 0, {{"a", 0}, {"a", 1}}, {{"y", 4}}),
                b.Signature("k", 0, {{"b", 0}}, {{nullptr, 4}})})},
       {8, b.List({b.Table({{0, b.String("w.bin")}})})},
       {9, b.List({b.Table({{0, 7}, {3, int64_t{8}}})})}});
}

}  // namespace

std::vector<std::string> OnnxSeeds() {
  std::vector<std::string> seeds = NameCaseModels();
  seeds.insert(seeds.end(), {OnnxWithEveryAttribute(),
                             OnnxWithEveryKindOfData(), OnnxAsExported()});
  return seeds;
}

std::vector<std::string> TfliteSeeds() {
  std::vector<std::string> seeds = {TfliteWithEveryKindOfData()};
  for (const auto& [title, model] : TfliteCases()) seeds.push_back(model);
  return seeds;
}

std::vector<std::string> NetDefTextSeeds() {
  std::vector<std::string> seeds = {
      NetOp("RecurrentNetworkGradient", "x y_grad", "x_grad",
            R"(arg { name: "recurrent_states" strings: "x" }
               arg { name: "w.rename" s: "v" })") +
      "# A comment.\n" + NetEnds("x y_grad", "x_grad")};
  for (const auto& [title, net] : NetDefCases()) seeds.push_back(net);
  return seeds;
}

}  // namespace namekeep::fuzz
