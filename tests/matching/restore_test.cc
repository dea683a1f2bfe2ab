#include "namekeep/matching/restore.h"

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/matching/value_pairs.h"
#include "namekeep/passes/pass.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"

namespace namekeep::restore_test {
namespace {

using testing::ElementsAre;

// `W(n)W` is an initializer whose data ends in n, `T(type, [...])T` is any, and
// `.Op` is of ONNX.
Module Parsed(std::string_view text) {
  return ValueOrDie(ParseIr(absl::StrReplaceAll(
      text, {{"W(", "namekeep::initializer[value=tensor(Float(4), [0, 0, 0, "},
             {")W", "])]()"},
             {"T(", "namekeep::initializer[value=tensor("},
             {")T", ")]()"},
             {"= .", "= onnx::"}})));
}

class Restore : public testing::Test {
 protected:
  // The names of the results afterwards.
  std::vector<std::string> Restored(std::string_view model,
                                    std::string_view reference) {
    module_ = Parsed(model);
    const Module named = Parsed(reference);
    result_ = ValueOrDie(RestorePass(named).Run(module_));
    return ValueNames(module_);
  }

  std::vector<std::string> Inputs() const {
    std::vector<std::string> names;
    for (const ValueId input : module_.inputs(module_.main_graph())) {
      names.emplace_back(module_.name(input));
    }
    return names;
  }

  Module module_;
  PassResult result_;
};

constexpr std::string_view kTwoLayers = R"(graph(%x : Float(1, 1, 4)):
  %w1 = T(Float(1, 1, 2), [1, 2])T  %w2 = T(Float(1, 1, 2), [3, 4])T
  %zero = T(Float(1), [0])T  %one = T(Float(1), [1])T  %two = T(Float(1), [2])T
  %conv1 = .Conv(%x, %w1)
  %bn1 = .BatchNormalization[epsilon=0.](%conv1, %two, %zero, %zero, %one)
  %relu1 = .Relu(%bn1)
  %conv2 = .Conv(%relu1, %w2)
  %bn2 = .BatchNormalization[epsilon=0.](%conv2, %two, %zero, %zero, %one)
  %y = .Relu(%bn2)
  return (%y))";

TEST_F(Restore, GivesNoValueANameThatAPinnedOneKeeps) {
  const std::string reference = "graph(%x):\n %y = .Relu(%x)\n return (%y)";
  Restored(R"(graph(%a):
      %x = namekeep::undefined() # namekeep: pin %x
      %y = .Relu(%a)
      return (%y, %x))",
           reference);
  EXPECT_THAT(Inputs(), ElementsAre("a"));
  Restored(R"(graph(%a):
      %y = .Relu(%a)
      c::Op()
        block0(%x): # namekeep: pin %x
          -> (%a)
      return (%y))",
           reference);
  EXPECT_THAT(Inputs(), ElementsAre("a"));
  EXPECT_THAT(Restored(R"(graph(%a):
      %x = .Relu(%a) # namekeep: pin %x
      return (%x))",
                       reference),
              ElementsAre("x"));
  EXPECT_THAT(Inputs(), ElementsAre("a"));
}

TEST_F(Restore, GivesAFusedResultTheNameAfterTheNormalisation) {
  EXPECT_THAT(Restored(R"(graph(%0 : Float(1, 1, 4)):
      %w1 = T(Float(1, 1, 2), [2, 4])T  %f = T(Float(1, 1, 2), [6, 8])T
      %conv1 = .Conv[group=1](%0, %w1)  %2 = .Relu(%conv1)  %3 = .Conv(%2, %f)  %4 = .Relu(%3)
      return (%4))",
                       kTwoLayers),
              ElementsAre("bn1", "relu1", "bn2", "y"));
  EXPECT_EQ(Codes(result_.diagnostics, Severity::kNote),
            "unmatched unmatched matched");
  EXPECT_TRUE(FindValue(module_, "f").valid());
}

TEST_F(Restore, GivesNoNameThatTheOptimiserMayHaveAbsorbed) {
  // The Relu went into the Clip, and the first Reshape into the second.
  EXPECT_THAT(Restored("graph(%0): %k = W(9)W  %1 = .Foo(%0)  %2 = .Clip(%1, "
                       "%k)  return (%2)",
                       "graph(%x): %k = W(9)W  %a = .Bar(%x)  %relu = "
                       ".Relu(%a)  %y = .Clip(%relu, %k)  return (%y)"),
              ElementsAre("1", "y"));
  EXPECT_THAT(
      Restored(
          "graph(%0): %k = W(9)W  %c = W(7)W  %1 = .Reshape(%0, %k)  %2 = "
          ".Foo(%1, %c)  return (%2)",
          "graph(%x): %s = .Shape(%x)  %a = .Reshape(%x, %s)  %b "
          "= .Reshape(%a, %s)  %c = W(7)W  %y = .Bar(%b, %c)  return (%y)"),
      ElementsAre("1", "y"));
}

TEST_F(Restore, DoesNotTakeAFlattenedProductForTheOldOne) {
  const std::string reference =
      "graph(%x): %w = W(1)W  %b = W(2)W  %s = .Shape(%x)  %m = .MatMul(%x, "
      "%w)  %sum = .Add(%m, %b)";
  const std::string model =
      "graph(%0): %w = W(1)W  %b = W(2)W  %p = W(3)W  %q = W(4)W  %1 = "
      ".Reshape(%0, %p)  %2 = .Gemm(%1, %w, %b)"
      "  %3 = .Reshape(%2, %q)  %4 = .Relu(%3)  return (%4)";
  EXPECT_THAT(Restored(model, reference + "  %y = .Relu(%sum)  return (%y)"),
              ElementsAre("1", "2", "sum", "y"));
  EXPECT_THAT(
      Restored(
          model,
          reference +
              "  %heads = .Reshape(%sum, %s)  %y = .Relu(%heads)  return (%y)"),
      ElementsAre("1", "2", "heads", "y"));
}

TEST_F(Restore, GivesNoNameWhereATransposeWasMovedPastTheNode) {
  EXPECT_THAT(
      Restored(
          "graph(%0): %k = W(1)W  %1 = .Mul(%0, %k)  %2 = "
          ".Transpose[perm=[2, 1, 0]](%1)  return (%2)",
          "graph(%x): %k = W(1)W  %t = .Transpose[perm=[1, 0, 2]](%x)  %m = "
          ".Mul(%t, %k)  %y = .Transpose[perm=[2, 0, 1]](%m)  return (%y)"),
      ElementsAre("1", "y"));
  EXPECT_THAT(
      Restored(
          "graph(%0): %1 = .QuantizeLinear(%0)  %2 = .DequantizeLinear(%1)  %3 "
          "= .Transpose(%2)  %4 = .QuantizeLinear(%3)  return (%4)",
          "graph(%x): %t = .Transpose(%x)  %y = .QuantizeLinear(%t)  return "
          "(%y)"),
      ElementsAre("1", "2", "3", "y"));
}

TEST_F(Restore, TellsFusedSiblingsApartByTheirFilters) {
  EXPECT_THAT(Restored(R"(graph(%0 : Float(1, 1, 4)):
      %p = T(Float(1, 1, 2), [6, 2])T  %q = T(Float(1, 1, 2), [2, 4])T
      %1 = .Conv(%0, %p)  %2 = .Conv(%0, %q)
      return (%1, %2))",
                       R"(graph(%x : Float(1, 1, 4)):
      %p = T(Float(1, 1, 2), [1, 2])T  %q = T(Float(1, 1, 2), [3, 1])T
      %zero = T(Float(1), [0])T  %one = T(Float(1), [1])T  %two = T(Float(1), [2])T
      %a = .Conv(%x, %p)  %b = .Conv(%x, %q)
      %cls = .BatchNormalization[epsilon=0.](%a, %two, %zero, %zero, %one)
      %box = .BatchNormalization[epsilon=0.](%b, %two, %zero, %zero, %one)
      return (%cls, %box))"),
              ElementsAre("box", "cls"));
}

TEST_F(Restore, StartsAgainFromEqualWeightsBetweenChangedRegions) {
  EXPECT_THAT(
      Restored("graph(%0): %k = W(1)W  %1 = .Fused(%0)  %2 = .MatMul(%1, %k)  "
               "%3 = .Tanh(%2)  %4 = .Fused(%3)  return (%4)",
               "graph(%x): %w = W(1)W  %a = .Foo(%x)  %b = .MatMul(%a, %w)  %c "
               "= .Tanh(%b)  %y = .Foo(%c)  return (%y)"),
      ElementsAre("a", "b", "c", "y"));
}

TEST_F(Restore, NamesTheFactorsOfAnEqualProductUnlessOneIsScaled) {
  const auto product_of = [&](std::string_view left) {
    return Restored(
        "graph(%0): %1 = .Fused(%0)  %2 = .Other(%0)  %3 = .MatMul(%1, %2)  "
        "return (%3)",
        absl::StrCat("graph(%x): %s = W(2)W  %q = ", left,
                     "  %k = .Bar(%x)  %y = .MatMul(%q, %k)  return (%y)"));
  };
  EXPECT_THAT(product_of(".Foo(%x)"), ElementsAre("q", "k", "y"));
  EXPECT_THAT(product_of(".Mul(%x, %s)"), ElementsAre("1", "2", "y"));
}

TEST_F(Restore, TellsEqualConstantsApartByTheirReadersInAnyOrder) {
  Restored(
      "graph(%0): %p = W(0)W  %q = W(0)W  %1 = .Mul(%0, %p)  %2 = .Add(%0, %q) "
      " %3 = .Foo(%2, %1)  return (%3)",
      "graph(%x): %bias = W(0)W  %scale = W(0)W  %a = .Add(%x, %bias)  %m = "
      ".Mul(%x, %scale)  %y = .Bar(%a, %m)  return (%y)");
  EXPECT_EQ(module_.name(
                module_.operands(module_.producer(FindValue(module_, "m")))[1]),
            "scale");
}

TEST_F(Restore, ListsWhatNothingTellsApart) {
  Restored(
      "graph(%0): %p = W(0)W  %2 = .Relu(%0)  %1 = .Foo(%2, %p)  return (%1)",
      "graph(%x): %a = W(0)W  %b = W(0)W  %r = .Relu(%x)  %y = .Bar(%r, %a, "
      "%b)  return (%y)");
  EXPECT_EQ(Codes(result_.diagnostics, Severity::kNote), "ambiguous matched");
}

TEST_F(Restore, LetsTheStructureSettleSwappedInputs) {
  Restored(
      "graph(%0, %1): %k = W(1)W  %2 = .MatMul(%1, %k)  %3 = .Add(%2, %0)  "
      "return (%3)",
      "graph(%a, %b): %w = W(1)W  %c = .Identity(%a)  %m = .MatMul(%c, %w)  %y "
      "= .Add(%m, %b)  return (%y)");
  EXPECT_THAT(Inputs(), ElementsAre("b", "a"));
}

TEST_F(Restore, MovesAnUnmatchedNamesakeOutOfTheWay) {
  EXPECT_THAT(Restored("graph(%0): %2 = .Relu(%0)  %y = .Foo(%2)  %1 = "
                       ".Foo(%y)  return (%1)",
                       "graph(%x): %r = .Relu(%x)  %y = .Bar(%r)  return (%y)"),
              ElementsAre("r", "y.1", "y"));
}

TEST_F(Restore, NamesARetrainedModelWhole) {
  EXPECT_THAT(Restored(absl::StrReplaceAll(kTwoLayers, {{"[1, 2]", "[7, 2]"},
                                                        {"[3, 4]", "[8, 4]"},
                                                        {"%conv", "%c"}}),
                       kTwoLayers),
              ElementsAre("conv1", "bn1", "relu1", "conv2", "bn2", "y"));
  EXPECT_EQ(Codes(result_.diagnostics, Severity::kNote),
            "matched other-weights");
}

TEST_F(Restore, AcrossFormatsGoesByTypeShapeAndSignature) {
  constexpr std::string_view kSource =
      R"(graph(%image : Float(1, 3, 8, 8), %ids : Long(1, 4), %mask : Long(1, 4)):
      %y : Float(1, 2) = .Foo(%image, %ids, %mask)
      return (%y))";
  const std::string converted =
      "graph(%0 : Int(1, 4), %1 : Float(1, 8, 8, 3), %2 : Int(1, 4)):\n%3 : "
      "Char(1, 2) = tfl::FOO(%0, %1, %2)\n";
  EXPECT_THAT(Restored(converted + "return (%3)", kSource), ElementsAre("y"));
  EXPECT_THAT(Inputs(), ElementsAre("0", "image", "2"));
  EXPECT_EQ(Codes(result_.diagnostics, Severity::kWarning),
            "ambiguous ambiguous");
  Restored(
      converted +
          R"(namekeep::signature[key="k", inputs=["mask"], outputs=["o"]](%0, %3) return (%3))",
      kSource);
  EXPECT_THAT(Inputs(), ElementsAre("mask", "image", "ids"));
}

TEST_F(Restore, TakesASqueezedSplitForGathers) {
  EXPECT_THAT(Restored(R"(graph(%0 : Float(2, 3)):
      %s = T(Long(2), [1, 1])T  %a = T(Long(1), [0])T
      %1, %2 = .Split(%0, %s)  %3 = .Squeeze(%1, %a)  %4 = .Squeeze(%2, %a)
      %5 = .Foo(%3, %4)
      return (%5))",
                       R"(graph(%x : Float(2, 3)):
      %i = T(Long(), [0])T  %j = T(Long(), [1])T
      %k = .Gather(%x, %j)  %q = .Gather(%x, %i)  %y = .Foo(%q, %k)
      return (%y))"),
              ElementsAre("1", "2", "q", "k", "y"));
}

TEST_F(Restore, GivesNoNameWhereTheFoldedWeightsAreOthers) {
  EXPECT_THAT(Restored(R"(graph(%0 : Float(1, 1, 4)):
      %w1 = T(Float(1, 1, 2), [2, 5])T  %w2 = T(Float(1, 1, 2), [6, 9])T
      %1 = .Conv(%0, %w1)  %2 = .Relu(%1)  %3 = .Conv(%2, %w2)  %4 = .Relu(%3)
      return (%4))",
                       kTwoLayers),
              ElementsAre("1", "2", "3", "y"));
}

TEST_F(Restore, TellsARowTimesAColumnFromAColumnTimesARow) {
  EXPECT_THAT(Restored(R"(graph(%0 : Float(2)):
      %k = T(Float(2, 1), [3, 5])T
      %1 = .Mul(%0, %k)  %2 = .Foo(%1)
      return (%2))",
                       R"(graph(%x : Float(2)):
      %k = T(Float(2), [3, 5])T  %s = T(Long(2), [2, 1])T
      %column = .Reshape(%x, %s)  %outer = .Mul(%column, %k)  %y = .Bar(%outer)
      return (%y))"),
              ElementsAre("1", "y"));
}

TEST_F(Restore, FollowsAResidualStreamWhoseStartIsUnknown) {
  constexpr std::string_view kBlock = R"(
      %w = T(Float(2, 2), [1, 2, 3, 4])T
      %n = .Norm(%start)  %branch = .MatMul(%n, %w)  %sum = .Add(%start, %branch)
      %y = .Norm(%sum)
      return (%y))";
  EXPECT_THAT(
      Restored(absl::StrCat("graph(%0): %1 = .Fused(%0)",
                            absl::StrReplaceAll(kBlock, {{"%start", "%1"},
                                                         {"%n", "%2"},
                                                         {"%branch", "%3"},
                                                         {"%sum", "%4"},
                                                         {"Norm", "Other"}})),
               absl::StrCat("graph(%x): %start = .Foo(%x)", kBlock)),
      ElementsAre("start", "n", "branch", "sum", "y"));
}

TEST_F(Restore, TellsShapesApartByTheirOpenSizes) {
  constexpr std::string_view kStart = R"(graph(%x : Float(*, *)):
      %order = T(Long(2), [1, 0])T  %s = .Shape(%x)  %turned = .Gather(%s, %order))";
  EXPECT_THAT(Restored(absl::StrCat(kStart,
                                    "  %1 = .Tanh(%x)  %2 = .Reshape(%1, "
                                    "%turned)  %3 = .Foo(%2)  return (%3)"),
                       absl::StrCat(kStart,
                                    "  %r = .Reshape(%x, %turned)  %t = "
                                    ".Tanh(%r)  %y = .Foo(%t)  return (%y)")),
              ElementsAre("s", "turned", "1", "t", "y"));
}

TEST_F(Restore, GivesNoTensorTheNameOfItsDroppedTransposition) {
  EXPECT_THAT(Restored(R"(graph(%0 : Float(2)):
      %1 = .Bar(%0)  %2 = .Flatten[axis=0](%1)  %3 = .Tanh(%2)  return (%3))",
                       R"(graph(%x : Float(2)):
      %b = .Baz(%x)  %t = .Transpose[perm=[0, 2, 1, 3]](%b)
      %flat = .Flatten[axis=0](%t)  %y = .Tanh(%flat)  return (%y))"),
              ElementsAre("1", "flat", "y"));
}

TEST_F(Restore, GivesARemovedClampsNameToTheLastTensorBeforeIt) {
  EXPECT_THAT(Restored(R"(graph(%0 : Float(2, 2)):
      %s = T(Float(), [0.5])T  %1 = .Neg(%0)  %2 = .Flatten[axis=0](%1)
      %3 = .QuantizeLinear(%2, %s)  %4 = .DequantizeLinear(%3, %s)  %5 = .Foo(%4)
      return (%5))",
                       R"(graph(%x : Float(2, 2)):
      %n = .Neg(%x)  %flat = .Flatten[axis=0](%n)  %r = .Relu(%flat)  %y = .Foo(%r)
      return (%y))"),
              ElementsAre("n", "r", "r_QuantizeLinear_Output",
                          "r_DequantizeLinear_Output", "y"));
}

TEST_F(Restore, TellsGuardsAgainstNanApart) {
  constexpr std::string_view kStart = R"(graph(%x : Float(2)):
      %one = T(Float(), [1])T  %seven = T(Float(), [7])T  %test = .IsNaN(%x))";
  EXPECT_THAT(
      Restored(
          absl::StrCat(
              kStart,
              "  %1 = .Where(%test, %one, %x)  %2 = .Foo(%1)  return (%2)"),
          absl::StrCat(kStart,
                       "  %a = .Where(%test, %seven, %x)  %b = .Where(%test, "
                       "%one, %x)  %y = .Bar(%a, %b)  return (%y)")),
      ElementsAre("test", "b", "y"));
}

// A convolution with a Relu, whose channels are then moved and averaged.
constexpr std::string_view kExported = R"(graph(%image : Float(1, 2, 3, 4)):
  %filter = T(Float(2, 2, 1, 1), [1, 2, 3, 4])T  %bias = T(Float(2), [5, 6])T
  %conv = .Conv(%image, %filter, %bias)  %relu = .Relu(%conv)  %gate = .Sigmoid(%relu)
  %y : Float(1, 2, 1, 1) = .GlobalAveragePool(%gate)
  return (%y))";
constexpr std::string_view kConverted = R"(graph(%0 : Float(1, 3, 4, 2)):
  %w : Float(2, 1, 1, 2) = T(Float(2, 1, 1, 2), [1, 2, 3, 4])T
  %b : Float(2) = T(Float(2), [5, 6])T
  %axes : Int(2) = T(Int(2), [1, 2])T  %shape : Int(2) = T(Int(2), [12, 2])T
  %1 : Float(1, 3, 4, 2) = tfl::CONV_2D[padding=1, stride_w=1, stride_h=1, fused_activation_function=1, dilation_w_factor=1, dilation_h_factor=1](%0, %w, %b)
  %2 : Float(1, 3, 4, 2) = tfl::LOGISTIC(%1)
  %3 : Float(12, 2) = tfl::RESHAPE(%2, %shape)
  %4 : Float(1, 1, 1, 2) = tfl::MEAN[keep_dims=1](%2, %axes)
  return (%4))";

TEST_F(Restore, NamesATfliteModelAfterItsOnnxSource) {
  EXPECT_THAT(Restored(kConverted, kExported),
              ElementsAre("relu", "gate", "gate_Transposed", "y"));
  EXPECT_THAT(Inputs(), ElementsAre("image"));
  EXPECT_TRUE(FindValue(module_, "filter").valid());
  EXPECT_THAT(Restored(kExported, kConverted),
              ElementsAre("conv", "1", "2", "4"));
}

TEST(PairValues, SaysHowTheTensorsRelateAndWhy) {
  const Module exported = Parsed(kExported);
  const Module converted = Parsed(kConverted);
  std::map<std::string_view, ValuePair> pairs;
  for (const ValuePair& pair : PairValues(exported, converted)) {
    pairs[exported.name(pair.first)] = pair;
  }
  EXPECT_EQ(converted.name(pairs["relu"].second), "1");
  EXPECT_EQ(pairs["relu"].evidence, Evidence::kOperands);
  EXPECT_THAT(pairs["relu"].layout.shape, ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(pairs["relu"].layout.order, ElementsAre(0, 2, 3, 1));
  EXPECT_EQ(pairs["image"].evidence, Evidence::kInterface);
  EXPECT_THAT(pairs["image"].layout.order, ElementsAre(0, 2, 3, 1));
  EXPECT_EQ(pairs["bias"].evidence, Evidence::kData);
  EXPECT_EQ(pairs.count("conv"), 0);
}

// The second result's place is also the id of the other node's first operand.
TEST(PairValues, TellsAFurtherResultFromAFurtherOperand) {
  const Module first = Parsed(R"(graph(%p, %q):
      %one = .Op(%q, %p)
      %two, %three = .Op(%p)
      %y = .Sum(%one, %two, %three)
      return (%y))");
  const Module second = Parsed(R"(graph(%p, %q):
      %2, %3 = .Op(%p)
      %1 = .Op(%q, %p)
      %4 = .Sum(%1, %2, %3)
      %y = .Identity(%4)
      return (%y))");
  std::map<std::string_view, std::string_view> partners;
  for (const ValuePair& pair : PairValues(first, second)) {
    partners[first.name(pair.first)] = second.name(pair.second);
  }
  EXPECT_EQ(partners["one"], "1");
  EXPECT_EQ(partners["two"], "2");
  EXPECT_EQ(partners["three"], "3");
}

TEST(PairValues, GivesTheScaleOfIntegers) {
  const Module plain =
      Parsed("graph(%x : Float(4)): %y = .Tanh(%x) return (%y)");
  const Module rounded = Parsed(R"(graph(%0 : Float(4)):
      %s = T(Float(), [0.5])T  %z = T(Char(), [3])T
      %1 = .Tanh(%0)  %2 = .QuantizeLinear(%1, %s, %z)
      return (%2))");
  const ValuePair output = PairValues(plain, rounded).back();
  EXPECT_EQ(rounded.name(output.second), "2");
  EXPECT_EQ(output.scale, 0.5);
  EXPECT_EQ(output.offset, -1.5);
}

TEST_F(Restore, NamesTheWeightsOfEachSignatureFromACheckpoint) {
  module_ = Parsed("graph(%0): %w = W(1)W  %1 = tfl::ADD(%0, %w)  return (%1)");
  NamingRules rules = module_.rules();
  rules.links_by_name = false;
  module_.SetRules(rules);
  const ValueId first = FindValue(module_, "w");
  const ValueId second =
      module_.AddInitializer(module_.AddGraph(GraphRole::kSubgraph, "decode"),
                             "w2", module_.data(first));
  const Module checkpoint =
      Parsed("graph(): %gain = W(1)W  %other = W(2)W  return ()");
  ASSERT_THAT(RestorePass(checkpoint).Run(module_), IsOk());
  EXPECT_EQ(module_.name(first), "gain");
  EXPECT_EQ(module_.name(second), "gain");
}

}  // namespace
}  // namespace namekeep::restore_test
