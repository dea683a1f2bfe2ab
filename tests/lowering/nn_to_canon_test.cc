#include "namekeep/lowering/nn_to_canon.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/lowering/canon_to_onnx.h"
#include "namekeep/lowering/nn_builder.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"

namespace namekeep::nn_to_canon_test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class NnToCanon : public testing::Test {
 protected:
  ValueId Input(std::string_view name, const std::vector<int64_t>& sizes,
                ElementType element = ElementType::kFloat32) {
    return b_.Input(name, Type::Dense(element, sizes));
  }

  // The graph's body as IR text, once `result` is its output "y", without the
  // pulls of the inputs, which `%NAME.1` stands for, and without the end.
  std::string Lowered(ValueId result) {
    b_.Output(b_.Named("y", result));
    EXPECT_THAT(b_.status(), IsOk());
    EXPECT_THAT(NnToCanonPass().Run(module_), IsOk());
    EXPECT_THAT(Verify(module_), IsOk());
    const std::string text = PrintIr(module_);
    const size_t pull = text.rfind("canon::Pull");
    const size_t start = text.find('\n', pull != std::string::npos ? pull : 0);
    return absl::StrReplaceAll(
        text.substr(
            start,
            text.find("\n  canon::Push[index=0](%y)\n  return (%y)") - start),
        {{"\n  ", "\n"}, {"canon::", ""}});
  }

  static NnWindow Window() {
    NnWindow window;
    window.strides = {2, 3};
    window.padding_before = {1, 0};
    window.padding_after = {0, 1};
    return window;
  }

  Module module_;
  NnBuilder b_ = NnBuilder(module_);
};

TEST_F(NnToCanon, WiresAnInputStraightToAnOutput) {
  b_.Output(Input("x", {2, 3}, ElementType::kInt64));
  ASSERT_THAT(NnToCanonPass().Run(module_), IsOk());
  EXPECT_EQ(PrintIr(module_), R"(graph(%x : Long(2, 3)):
  %x.1 : Long(2, 3) = canon::Pull[index=0](%x) # namekeep: tie %x.1 = %x
  canon::Push[index=0](%x.1)
  return (%x.1)
)");
  EXPECT_EQ(module_.name(module_.outputs(module_.main_graph())[0]), "x");
  EXPECT_FALSE(ValueOrDie(NnToCanonPass().Run(module_)).changed);
}

TEST_F(NnToCanon, RefusesAnUnnamedInputOrOutput) {
  const ValueId x = Input("", {1});
  b_.Output(b_.Relu(x));
  EXPECT_THAT(NnToCanonPass().Run(module_),
              AllOf(FailsWith("input 0"), FailsWith("run the name fix")));
  b_.Named("x", x);
  EXPECT_THAT(NnToCanonPass().Run(module_),
              AllOf(FailsWith("output 0"), FailsWith("run the name fix")));
  ASSERT_THAT(NameFixPass().Run(module_), IsOk());
  EXPECT_THAT(NnToCanonPass().Run(module_), IsOk());
}

TEST_F(NnToCanon, ReluKeepsTheNameOfAnIntermediate) {
  EXPECT_EQ(Lowered(b_.Relu(b_.Named("between", b_.Relu(Input("x", {4}))))), R"(
%between : Float(4) = ReLU(%x.1)
%y : Float(4) = ReLU(%between))");
}

TEST_F(NnToCanon, AveragePool) {
  const ValueId valid = b_.Named(
      "valid", b_.AveragePool2D(Input("x", {1, 7, 9, 5}), {2, 3}, Window()));
  EXPECT_EQ(
      Lowered(b_.AveragePool2D(valid, {4, 3}, {}, /*counts_padding=*/true)), R"(
%0 : Float(1, 5, 7, 9) = FeatureEncode[layout="NHWC"](%x.1)
%1 : Float(1, 5, 4, 3) = AvgPool2D[window=[2, 3], strides=[2, 3], pads=[1, 0, 0, 1], convention="Valid"](%0)
%valid : Float(1, 4, 3, 5) = FeatureDecode[layout="NHWC"](%1)
%2 : Float(1, 5, 4, 3) = FeatureEncode[layout="NHWC"](%valid)
%3 : Float(1, 5, 1, 1) = AvgPool2D[window=[4, 3], strides=[1, 1], pads=[0, 0, 0, 0], convention="Full"](%2)
%y : Float(1, 1, 1, 5) = FeatureDecode[layout="NHWC"](%3))");
}

TEST_F(NnToCanon, MaxPoolInAnotherLayout) {
  NnWindow window = Window();
  window.layout = "NCHW";
  EXPECT_EQ(Lowered(b_.MaxPool2D(Input("x", {1, 5, 7, 9}), {2, 3}, window)), R"(
%0 : Float(1, 5, 7, 9) = FeatureEncode[layout="NCHW"](%x.1)
%1 : Float(1, 5, 4, 3) = MaxPool2D[window=[2, 3], strides=[2, 3], pads=[1, 0, 0, 1]](%0)
%y : Float(1, 5, 4, 3) = FeatureDecode[layout="NCHW"](%1))");
}

TEST_F(NnToCanon, ThreeWayConcat) {
  EXPECT_EQ(
      Lowered(b_.Concat(
          {Input("a", {2, 1}), Input("b", {2, 3}), Input("c", {2, 5})}, -1)),
      R"(
%0 : Float(2, 4) = TensorConcat[axis=1](%a.1, %b.1)
%y : Float(2, 9) = TensorConcat[axis=1](%0, %c.1))");
}

TEST_F(NnToCanon, Reshape) {
  EXPECT_EQ(Lowered(b_.Reshape(Input("x", {2, 3, 4}), {-1, 4})),
            "\n%y : Float(6, 4) = FixedReshape[shape=[6, 4]](%x.1)");
}

TEST_F(NnToCanon, ConstantKeepsItsElementType) {
  const int64_t odd = (int64_t{1} << 53) + 1;
  EXPECT_EQ(
      Lowered(b_.Constant(Type::Dense(ElementType::kInt64, {1}),
                          {reinterpret_cast<const char*>(&odd), sizeof(odd)})),
      "\n%y : Long(1) = ConstGen[value=tensor(Long(1), [9007199254740993])]()");
}

TEST_F(NnToCanon, AddBroadcastsTheSmallerOperand) {
  const ValueId a = Input("a", {2, 3});
  EXPECT_EQ(Lowered(b_.Add(a, Input("b", {3}))), R"(
%0 : Float(1, 3) = FixedReshape[shape=[1, 3]](%b.1)
%1 : Float(2, 3) = TensorBroadcast[shape=[2, 3]](%0)
%y : Float(2, 3) = EltwiseAdd(%a.1, %1))");
}

TEST_F(NnToCanon, MulBroadcastsBothOperands) {
  const ValueId a = Input("a", {2, 1}, ElementType::kFloat64);
  EXPECT_EQ(Lowered(b_.Mul(a, Input("b", {1, 3}, ElementType::kFloat64))), R"(
%0 : Double(2, 3) = TensorBroadcast[shape=[2, 3]](%a.1)
%1 : Double(2, 3) = TensorBroadcast[shape=[2, 3]](%b.1)
%y : Double(2, 3) = EltwiseMul(%0, %1))");
}

TEST_F(NnToCanon, Convolution) {
  NnWindow window = Window();
  window.dilations = {2, 1};
  const ValueId x = Input("x", {1, 7, 9, 5});
  EXPECT_EQ(Lowered(b_.Conv2D(x, Input("w", {8, 2, 3, 5}), window)), R"(
%0 : Float(1, 5, 7, 9) = FeatureEncode[layout="NHWC"](%x.1)
%1 : Float(8, 5, 2, 3) = FilterEncode[layout="OHWI"](%w.1)
%2 : Float(1, 8, 3, 3) = Conv2D[strides=[2, 3], pads=[1, 0, 0, 1], dilations=[2, 1]](%0, %1)
%y : Float(1, 3, 3, 8) = FeatureDecode[layout="NHWC"](%2))");
}

TEST_F(NnToCanon, DepthwiseConvolution) {
  const ValueId x = Input("x", {1, 7, 9, 5});
  EXPECT_EQ(Lowered(b_.DepthwiseConv2D(x, Input("w", {2, 3, 5, 4}), Window())),
            R"(
%0 : Float(1, 5, 7, 9) = FeatureEncode[layout="NHWC"](%x.1)
%1 : Float(5, 4, 2, 3) = DepthwiseFilterEncode[layout="HWIM"](%w.1)
%2 : Float(1, 20, 4, 3) = DepthwiseConv2D[strides=[2, 3], pads=[1, 0, 0, 1]](%0, %1)
%y : Float(1, 4, 3, 20) = FeatureDecode[layout="NHWC"](%2))");
}

TEST_F(NnToCanon, FullyConnected) {
  const ValueId x = Input("x", {2, 3});
  EXPECT_EQ(Lowered(b_.FullyConnected(x, Input("w", {4, 3}))), R"(
%0 : Float(2, 3) = MatrixEncode[layout="HW"](%x.1)
%1 : Float(3, 4) = MatrixEncode[layout="WH"](%w.1)
%2 : Float(2, 4) = MatMul(%0, %1)
%y : Float(2, 4) = MatrixDecode[layout="HW"](%2))");
}

TEST_F(NnToCanon, Softmax) {
  EXPECT_EQ(Lowered(b_.Softmax(Input("x", {2, 3, 4}), -2)),
            "\n%y : Float(2, 3, 4) = TensorSoftmax[axis=1](%x.1)");
}

TEST_F(NnToCanon, OnnxNeedsNeitherBroadcastsNorChainsOfConcat) {
  const ValueId x = Input("x", {2, 3});
  Lowered(b_.Concat({x, x, b_.Add(x, Input("b", {3}))}, 0));
  ASSERT_THAT(CanonToOnnxPass().Run(module_), IsOk());
  EXPECT_EQ(PrintIr(ValueOrDie(ReadOnnx(ValueOrDie(WriteOnnx(module_))))),
            R"(graph(%x : Float(2, 3),
      %b : Float(3)): # namekeep: dialect "onnx" 17, name "main"
  %"y/Add" : Float(2, 3) = onnx::Add(%x, %b) # namekeep: name "y/Add"
  %y : Float(6, 3) = onnx::Concat[axis=0](%x, %x, %"y/Add") # namekeep: name "y"
  return (%y)
)");
}

TEST_F(NnToCanon, OnnxKeepsABroadcastThatHasAName) {
  const ValueId x = Input("x", {2, 3});
  Lowered(b_.Add(x, Input("b", {1, 3})));
  module_.SetName(
      module_.operands(module_.producer(FindValue(module_, "y")))[1], "wide");
  ASSERT_THAT(CanonToOnnxPass().Run(module_), IsOk());
  EXPECT_THAT(PrintIr(module_),
              AllOf(HasSubstr("%wide : Float(2, 3) = onnx::Expand(%b,"),
                    Not(HasSubstr("canon::"))));
}

TEST_F(NnToCanon, OnnxRefusesTwoTensorsOfOneName) {
  Lowered(b_.Relu(b_.Named("y", b_.Relu(Input("x", {1})))));
  EXPECT_THAT(CanonToOnnxPass().Run(module_),
              FailsWith("another tensor is called \"y\""));
}

TEST(NnBuilder, KeepsTheFirstErrorAndAddsNothingAfterIt) {
  using Build = ValueId (*)(NnBuilder&, ValueId);
  for (const auto& [cause, build] : std::map<std::string, Build>{
           {"at least two inputs",
            [](NnBuilder& b, ValueId x) { return b.Concat({x}, 0); }},
           {"no axis 4",
            [](NnBuilder& b, ValueId x) { return b.Softmax(x, 4); }},
           {"cannot take the shape [5,-1]",
            [](NnBuilder& b, ValueId x) { return b.Reshape(x, {5, -1}); }},
           {"window is larger",
            [](NnBuilder& b, ValueId x) { return b.MaxPool2D(x, {3, 3}); }},
           {"each axis",
            [](NnBuilder& b, ValueId x) {
              return b.Transpose(x, {0, 1, 1, 2});
            }},
           {"must have rank 2",
            [](NnBuilder& b, ValueId x) { return b.FullyConnected(x, x); }},
           {"no input 1",
            [](NnBuilder& b, ValueId x) { return b.Add(x, ValueId()); }},
           {"3 bytes of data", [](NnBuilder& b, ValueId) {
              return b.Constant(Type::Dense(ElementType::kFloat32, {}), "abc");
            }}}) {
    Module module;
    NnBuilder b(module);
    const ValueId x =
        b.Input("x", Type::Dense(ElementType::kFloat32, {1, 2, 2, 3}));
    EXPECT_FALSE(build(b, x).valid());
    EXPECT_FALSE(b.Relu(x).valid());
    EXPECT_THAT(b.status(), FailsWith(cause));
    EXPECT_TRUE(module.nodes(module.main_graph()).empty());
  }
}

}  // namespace
}  // namespace namekeep::nn_to_canon_test
