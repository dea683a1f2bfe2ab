#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "absl/status/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/api/model.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/passes/rewriter.h"
#include "namekeep/testing/pass_testing.h"
#include "namekeep/tests/support/onnx_notation.h"
#include "namekeep/tests/support/scratch_folder.h"

namespace namekeep::own_pass_test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

struct FillOptions {
  double number = 0;
  int64_t count = 2;
  bool external = false;
};

Options Declare(FillOptions& given) {
  return {RealOption("number", given.number, "What to fill with"),
          IntegerOption("count", given.count, "How many"),
          FlagOption("external", given.external, "Whether it goes outside")};
}

// Makes each Neg the sum of a constant.
RewritePass MakeFill(const FillOptions& given) {
  const auto fill = [given](Rewriter& edit, NodeRef neg) {
    const DenseArray<float> data = {
        {given.count},
        std::vector(static_cast<size_t>(given.count),
                    static_cast<float>(given.number))};
    edit.Replace(edit.Add(
        "onnx::Add",
        {neg.operand(0),
         edit.Add("onnx::ReduceSum", {edit.AddConstant("fill", data)})}));
  };
  return {"fill",
          {{"onnx::Neg", fill}},
          {given.external ? NewWeights::kExternal : NewWeights::kAsTheModel}};
}

Model Negation() {
  static const absl::Status kAdded =
      AddPass("fill", "Fills", Declare, MakeFill);
  EXPECT_THAT(kAdded, IsOk());
  return ValueOrDie(Model::FromBytes(OnnxFrom("(x) => (y) { y = Neg(x) }")));
}

TEST(OwnPass, RunsByNameWithTypedOptions) {
  Model model = Negation();
  ASSERT_THAT(model.Run("fill", {{"number", {"1.5"}}}), IsOk());
  EXPECT_THAT(Named(model.module(), "y/fill"),
              IsConstantWith(ElementsAre(1.5, 1.5)));

  Model other = Negation();
  ASSERT_THAT(other.RunPipeline(ValueOrDie(ParsePipeline("fill{count=1},dce"))),
              IsOk());
  EXPECT_THAT(Named(other.module(), "y/fill"), IsConstantWith(ElementsAre(0)));
  EXPECT_THAT(ParsePipeline("fill{number=many}"),
              FailsWith("takes a number, not \"many\""));
  EXPECT_EQ(AllPasses().back().options[1].type, OptionType::kInteger);
}

TEST(OwnPass, NeedsANameThatIsFreeAndCanBeTyped) {
  EXPECT_THAT(AddPass(RewritePass("fix", {}), ""), FailsWith("already"));
  EXPECT_THAT(AddPass(RewritePass("a,b", {}), ""),
              FailsWith("cannot be called"));
}

TEST(OwnPass, IsHeldToTheInterfaceEvenWhenItRunsAlone) {
  const auto careless = [] {
    return ConfigurablePass{{}, [](Module& module) {
                              module.SetName(FindValue(module, "y"), "z");
                              return PassResult{true, {}, {}};
                            }};
  };
  ASSERT_THAT(AddPass("careless", "", careless), IsOk());
  Model model = Negation();
  EXPECT_THAT(model.Run("careless"),
              FailsWith("pass \"careless\" lost the name of the output \"y\""));
  EXPECT_THAT(model.ToBytes(), FailsWith("load the model again"));
}

// Puts an Abs between the Neg and its operand, but at the end of the graph.
PassResult AppendOperand(Module& module) {
  const NodeId neg = module.producer(FindValue(module, "y"));
  const NodeId abs = module.AddNode(module.main_graph(), "onnx::Abs",
                                    {module.operands(neg)[0]});
  module.SetName(module.results(abs)[0], "size");
  module.SetOperands(neg, {module.results(abs)[0]});
  return PassResult{true, {}, {}};
}

TEST(OwnPass, IsNotSavedOutOfOrderUnlessTheSourceWas) {
  const auto append = [] { return ConfigurablePass{{}, AppendOperand}; };
  ASSERT_THAT(AddPass("append", "", append), IsOk());
  Model model = Negation();
  ASSERT_THAT(model.Run("append"), IsOk());
  EXPECT_THAT(model.ToBytes(), FailsWith("nodes are out of order"));
  EXPECT_EQ(RemediesIn(model.ToBytes().status()).at(0).value, "sort");
  ASSERT_THAT(model.Run("sort"), IsOk());
  EXPECT_THAT(model.ToBytes(), IsOk());

  Model unsorted = ValueOrDie(
      Model::FromBytes(OnnxFrom("(x) => (y) { y = Neg(t) t = Relu(x) }")));
  ASSERT_THAT(unsorted.Run("append"), IsOk());
  EXPECT_THAT(unsorted.ToBytes(), IsOk());
}

TEST(OwnPass, NewWeightsCanGoToExternalData) {
  const ScratchFolder folder;
  Model model = Negation();
  ASSERT_THAT(
      model.Run("fill",
                {{"count", {"5000"}}, {"number", {"3"}}, {"external", {}}}),
      IsOk());
  ASSERT_THAT(model.Save(folder.Path("m.onnx")), IsOk());
  EXPECT_LT(std::filesystem::file_size(folder.Path("m.onnx")), 1000U);
  EXPECT_EQ(std::filesystem::file_size(folder.Path("m.onnx.data")), 20000U);
  const Model again = ValueOrDie(Model::Load(folder.Path("m.onnx")));
  EXPECT_THAT(Named(again.module(), "y/fill"),
              IsConstantWith(testing::AllOf(testing::SizeIs(5000), Each(3))));

  // The same data may be there already; other data may not.
  EXPECT_THAT(model.Save(folder.Path("m.onnx")), IsOk());
  Model other = Negation();
  ASSERT_THAT(other.Run("fill", {{"count", {"5000"}}, {"external", {}}}),
              IsOk());
  EXPECT_THAT(other.Save(folder.Path("m.onnx")),
              FailsWith("other models may read this file"));
}

}  // namespace

}  // namespace namekeep::own_pass_test
