#include "namekeep/passes/autoname.h"

#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/onnx_notation.h"
#include "namekeep/tests/support/round_trip.h"

namespace namekeep::autoname_test {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
using ::testing::ElementsAre;

std::string Autonamed(Text model) {
  return ValueOrDie(RunOnBytes(model, AutonamePass())).model;
}

TEST(Autoname, ChangesOnlySerialNumbers) {
  Module module = ChainWithValueNames(
      {"17", "val_12", "_v_28", "onnx::MatMul_636", "const_fold_opt__7",
       "ortshared_7_1_token_3", "hidden", "conv1", "t", "layer.0.bias",
       "/fc/Add_output_0", "value.3", "层1"});
  ASSERT_THAT(AutonamePass().Run(module), IsOk());
  EXPECT_THAT(
      ValueNames(module),
      ElementsAre("Step_output_0", "Step_1_output_0", "Step_2_output_0",
                  "Step_3_output_0", "Step_4_output_0", "Step_5_output_0",
                  "hidden", "conv1", "t", "layer.0.bias", "/fc/Add_output_0",
                  "value.3", "层1"));
}

TEST(Autoname, NamesAWeightForTheBiasThatIsAddedAfterIt) {
  const auto model = [](const std::string& w, const std::string& t, Text node) {
    return Model(Node("MatMul", "in " + w, t, node) +
                 Node("Add", "enc.fc.bias " + t, "out", "add") +
                 Initializer(w) + Initializer("enc.fc.bias"));
  };
  EXPECT_EQ(Autonamed(model("onnx::MatMul_636", "17", "n0")),
            model("enc.fc.weight", "enc.fc/MatMul_output_0", "enc.fc/MatMul"));
}

TEST(Autoname, AFusedNormLendsAWeightOnlyTheNameOfTheBiasThatItAdds) {
  const auto model = [](Text weight, Text bias) {
    return OnnxFrom(absl::StrReplaceAll(
        R"((x) => (y) {
          init "WEIGHT" = {1, 2}       init "fc.bias" = {3, 4}
          init "norm.weight" = {5, 6}  init "norm.bias" = {7, 8}
          ["/layer/dense/MatMul"] product = MatMul(x, "WEIGHT")
          [norm] y = com.microsoft::SkipLayerNormalization(
              product, x, "norm.weight", "norm.bias", "BIAS")
        })",
        {{"WEIGHT", weight}, {"BIAS", bias}}));
  };
  EXPECT_EQ(Autonamed(model("17", "")), model("layer.dense.weight", ""));
  EXPECT_EQ(Autonamed(model("17", "fc.bias")), model("fc.weight", "fc.bias"));
}

TEST(Autoname, NamesAParameterForItsSiblingOrItsReadersPath) {
  const auto conv = [](const std::string& w, const std::string& b) {
    return Model(Node("Conv", "in " + w + " " + b, "out",
                      "/net/layers/layers.0/conv/Conv") +
                 Initializer(w) + Initializer(b));
  };
  EXPECT_EQ(Autonamed(conv("1", "stem_bias")),
            conv("stem_weight", "stem_bias"));
  EXPECT_EQ(Autonamed(conv("1", "2")),
            conv("net.layers.0.conv.weight", "net.layers.0.conv.bias"));
}

TEST(Autoname, NamesAConstantForWhatItIsToItsReaders) {
  const auto model = [](const std::string& own, const std::string& shared,
                        const std::string& mixed) {
    return Model(Constant(own, "k", {1}) +
                 Node("Reshape", "in " + own, "a", "flatten") +
                 Node("Squeeze", "a " + shared, "b", "p") +
                 Node("Squeeze", "b " + shared, "d", "q") +
                 Node("Pow", "d " + mixed, "e", "r") +
                 Node("Add", "e " + mixed, "out", "s") + Initializer(shared) +
                 Initializer(mixed));
  };
  EXPECT_EQ(Autonamed(model("1", "2", "3")),
            model("flatten_shape", "Squeeze_axes", "constant"));
}

TEST(Autoname, KeepsTheInterfaceAndAvoidsNamesInUse) {
  const auto model = [](const std::string& t) {
    return Model(Node("Neg", "0", t, "neg") + Node("Abs", t, "2", "") +
                     ValueInfo("neg_output_0"),
                 "0", "2");
  };
  EXPECT_EQ(Autonamed(model("1")), model("neg_output_0_1"));
}

TEST(Autoname, KeepsDuplicatesTogetherButNamesSiblingsApart) {
  const auto twice = [](const std::string& t) {
    return Model(Node("Neg", "in", t, "a") + Node("Abs", t, t, "b") +
                 Node("Relu", t, "out", "d"));
  };
  EXPECT_EQ(Autonamed(twice("1")), twice("a_output_0"));
  const auto siblings = [](Text first, Text second) {
    return Model(
        Node("If", "c", "out", "if",
             Subgraph("then_branch", Graph("then", "", first,
                                           Node("Neg", "in", first, "neg"))) +
                 Subgraph("else_branch",
                          Graph("else", "", second,
                                Node("Abs", "in", second, "abs")))),
        "in c");
  };
  EXPECT_EQ(Autonamed(siblings("1", "1")),
            siblings("neg_output_0", "abs_output_0"));
}

// $w, $n and $t are a layer's weight, node and result; $a and $r an
// activation's.
constexpr Text kExported = R"nk((x) => (y) { init "$w" = {1, 2}
  ["$n"] "$t" = MatMul(x, "$w")
    @9 {@1 "pkg.torch.onnx.name_scopes" @2 "['', 'mlp', 'mlp.Up', 'linear']"}
    @9 {@1 "pkg.torch.onnx.fx_node" @2 "%linear : call(args = (%x, %p_mlp_up_weight))"}
  ["$a"] "$r" = Relu("$t")
    @9 {@1 "pkg.torch.onnx.name_scopes" @2 "['', 'mlp', 'relu_1']"}
    @9 {@1 "pkg.torch.onnx.fx_node" @2 "%relu_1 : call(args = (%linear,))"}
  [mine] y = Neg("$r") })nk";

std::string Exported(Text w, Text n, Text t, Text a, Text r) {
  return OnnxFrom(absl::StrReplaceAll(
      kExported, {{"$w", w}, {"$n", n}, {"$t", t}, {"$a", a}, {"$r", r}}));
}

TEST(Autoname, UsesTheModulePathsOfTheDynamoExporter) {
  const std::string named =
      Exported("mlp.Up.weight", "mlp.Up/MatMul", "mlp.Up/MatMul_output_0",
               "mlp/Relu", "mlp/Relu_output_0");
  EXPECT_EQ(Autonamed(Exported("val_3", "node_linear", "linear", "node_Relu_4",
                               "relu_1")),
            named);
  EXPECT_EQ(Autonamed(named), named);
}

TEST(ModulePaths, ComeFromMetadataOrFromANodesName) {
  const Module module = ValueOrDie(ReadOnnx(OnnxFrom(R"nk((x) => (y) {
    [node_conv] t = Conv(x, x)
      @9 {@1 "pkg.torch.onnx.name_scopes" @2 "['', 'a', 'a.bn', 'norm']"}
      @9 {@1 "pkg.torch.onnx.fx_node" @2 "%norm : call[target=batch_norm]"}
    ["/layers/layers.0/act/Relu"] r = Relu(t)
    [mine] y = Neg(r) })nk")));
  const auto paths = ModulePathsOf(module);
  std::vector<std::string> found;
  for (const NodeId node : module.nodes(module.main_graph())) {
    found.push_back(paths[node]);
  }
  EXPECT_THAT(found, ElementsAre("a.bn", "layers.0.act", ""));
}

TEST(Autoname, BringsBackNoPathThatAnonymizeHasTaken) {
  Module module = ValueOrDie(ReadOnnx(
      Exported("val_3", "node_linear", "linear", "node_Relu_4", "relu_1")));
  ASSERT_THAT(AnonymizePass().Run(module), IsOk());
  ASSERT_THAT(AutonamePass().Run(module), IsOk());
  EXPECT_THAT(ValueOrDie(WriteOnnx(module)),
              testing::Not(testing::HasSubstr("mlp")));
}

TEST(Autoname, GivesAQuantisersNamesOneNewStem) {
  const auto model = [](Text w, Text t) {
    return OnnxFrom(absl::StrReplaceAll(R"((x) => (y) {
      init "$w_quantized" = {1, 2} init "$w_scale" = {3} init "$t_scale" = {4}
      ["$w_DequantizeLinear"] "$w_DequantizeLinear_Output" =
          DequantizeLinear("$w_quantized", "$w_scale")
      ["/fc/MatMul"] "$t" = MatMul(x, "$w_DequantizeLinear_Output")
      ["$t_QuantizeLinear"] "$t_QuantizeLinear_Output" = QuantizeLinear("$t", "$t_scale")
      ["/layer_scale/Neg"] y = Neg("$t_QuantizeLinear_Output") })",
                                        {{"$w", w}, {"$t", t}}));
  };
  EXPECT_EQ(Autonamed(model("onnx::MatMul_9", "17")),
            model("fc.weight", "/fc/MatMul_output_0"));
}

TEST(Autoname, KeepsOneReadablePartOfAJoinedName) {
  Module module = ChainWithValueNames({"net/Relu;net/BiasAdd;net/Conv2D",
                                       "3;net/add", "net/Relu;other", "1;2"});
  ASSERT_THAT(AutonamePass().Run(module), IsOk());
  EXPECT_THAT(ValueNames(module), ElementsAre("net/Relu", "net/add",
                                              "net/Relu_1", "Step_3_output_0"));
}

TEST(Autoname, GivesAClassPathItsModulePath) {
  Module module = ChainWithValueNames(
      {"timm.Net/torch.nn.Sequential_blocks/timm._Block_0/"
       "timm.Attention_self_attn;12",
       "a.Net/torch.nn.LayerNorm_norm;;a.Net/"
       "torch.nn.modules.linear.Linear_fc1;",
       "a.Net/a.Qwen2_5_VLBlock_0/torch.nn.LayerNorm_LayerNorm;", "a.Net;3"});
  ASSERT_THAT(AutonamePass().Run(module), IsOk());
  EXPECT_THAT(ValueNames(module),
              ElementsAre("blocks.0.self_attn/Step", "fc1/Step",
                          "0.LayerNorm/Step", "Step"));
}

}  // namespace
}  // namespace namekeep::autoname_test
