#include "fusions.h"

#include "namekeep/testing/pass_testing.h"

namespace {

using namekeep::ComputedBy, namekeep::IsConstantWith, namekeep::IsIr;
using namekeep::IsNamed, namekeep::Named, namekeep::RunOnText;
using testing::ElementsAre;

TEST(Fusions, MakeAGemmThatKeepsTheNameOfTheSum) {
  EXPECT_THAT(RunOnText(Fusions(), R"(
graph(%x : Float(2, 3), %w : Float(3, 4), %b : Float(4)):
  %product = onnx::MatMul(%x, %w)
  %y = onnx::Add(%b, %product)
  return (%y))"),
              IsIr(R"(
graph(%x : Float(2, 3), %w : Float(3, 4), %b : Float(4)):
  %y = onnx::Gemm(%x, %w, %b)
  return (%y))"));
}

TEST(Fusions, LeaveAProductThatIsBroadcastOrReadAgain) {
  constexpr char kText[] = R"(
graph(%x : Float(1, 3), %w : Float(3, 4), %b : Float(4), %tall : Float(5, 4)):
  %small = onnx::MatMul(%x, %w)
  %y = onnx::Add(%small, %tall)
  %shared = onnx::MatMul(%x, %w)
  %z = onnx::Add(%shared, %b)
  return (%y, %z, %shared))";
  EXPECT_THAT(RunOnText(Fusions(), kText), IsIr(kText));
}

TEST(Fusions, FoldANormalisationIntoNewWeights) {
  const auto module = RunOnText(Fusions(), R"(
graph(%x : Float(1, 1, 3)):
  %w = onnx::Constant[value=tensor(Float(2, 1, 1), [1, 2])]()
  %scale = onnx::Constant[value=tensor(Float(2), [6, 8])]()
  %ones = onnx::Constant[value=tensor(Float(2), [1, 1])]()
  %threes = onnx::Constant[value=tensor(Float(2), [3, 3])]()
  %c = onnx::Conv(%x, %w)
  %y = onnx::BatchNormalization[epsilon=1.](%c, %scale, %ones, %ones, %threes)
  return (%y))");
  ASSERT_THAT(module, namekeep::IsOk());
  EXPECT_THAT(
      Named(*module, "y"),
      ComputedBy("onnx::Conv", {IsNamed("x"), IsConstantWith(ElementsAre(3, 8)),
                                IsConstantWith(ElementsAre(-2, -3))}));
}

}  // namespace
