#include "namekeep/passes/rewriter.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/passes/pipeline.h"
#include "namekeep/testing/pass_fuzzing.h"
#include "namekeep/testing/pass_testing.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/onnx_notation.h"

namespace namekeep::rewriter_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

using Apply = std::function<void(Rewriter&, NodeRef)>;

RewritePass On(std::string kind, Apply apply) {
  return {"mine", {{std::move(kind), std::move(apply)}}};
}

// Abs(Neg(x)) is Abs(x).
void SkipNeg(Rewriter& edit, NodeRef abs) {
  edit.Replace(edit.Add(
      "onnx::Abs", {abs.operand(0).sole_producer("onnx::Neg").operand(0)}));
}

void Bypass(Rewriter& edit, NodeRef node) { edit.Replace(node.operand(0)); }

void ExpandSub(Rewriter& edit, NodeRef sub) {
  edit.Replace(edit.Add(
      "onnx::Add", {sub.operand(0), edit.Add("onnx::Neg", {sub.operand(1)})}));
}

void FoldNeg(Rewriter& edit, NodeRef neg) {
  auto data = neg.operand(0).constant<float>();
  if (!data.has_value()) return;
  for (float& element : data->elements) element = -element;
  edit.Replace(edit.AddConstant("negated", *data));
}

struct Rewritten {
  std::string bytes;
  std::string losses;  // As in "t>y u!mine".
};

Rewritten RunOnOnnx(RewritePass pass, std::string_view notation) {
  Module module = ValueOrDie(ReadOnnx(OnnxFrom(notation)));
  const MapRecorder recorder(module);
  ValueOrDie(RunChecked(pass, module));
  std::vector<std::string> losses;
  for (const StoredLoss& loss : recorder.Finish().losses) {
    losses.push_back(loss.old_name + (loss.merged_into.empty()
                                          ? "!" + loss.pass
                                          : ">" + loss.merged_into));
  }
  return {ValueOrDie(WriteOnnx(module)), absl::StrJoin(losses, " ")};
}

std::string TextOf(const std::string& onnx) {
  return PrintIr(ValueOrDie(ReadOnnx(onnx)));
}

void ExpectToGive(RewritePass pass, std::string_view before,
                  std::string_view after) {
  EXPECT_EQ(TextOf(RunOnOnnx(std::move(pass), before).bytes),
            TextOf(OnnxFrom(after)));
}

TEST(Rewriter, AReplacementInheritsNamesDocsAndMetadata) {
  const Rewritten result = RunOnOnnx(On("onnx::Abs", SkipNeg), R"((x) => (z) {
    info y @3 "about y"
    [first] t = Neg(x) @6 "inner doc" @9 {@1 "key" @2 "inner value"}
                       @9 {@1 "own" @2 "only there"}
    [second] y = Abs(t) @6 "outer doc" @9 {@1 "key" @2 "outer value"}
    z = Exp(y) })");
  EXPECT_EQ(
      TextOf(result.bytes),
      TextOf(OnnxFrom("(x) => (z) { info y [second] y = Abs(x) z = Exp(y) }")));
  for (const char* kept :
       {"about y", "outer doc", "outer value", "only there"}) {
    EXPECT_THAT(result.bytes, HasSubstr(kept));
  }
  EXPECT_THAT(result.bytes, Not(HasSubstr("inner")));
  EXPECT_EQ(result.losses, "t!mine first>second");
}

TEST(Rewriter, InheritsThroughSeveralRewrites) {
  const Rewritten result = RunOnOnnx(On("onnx::Abs", SkipNeg), R"((x) => (y) {
    [a] s = Neg(x) @9 {@1 "deep" @2 "1"}
    [b] t = Neg(s)
    y = Abs(t) @6 "doc" })");
  EXPECT_EQ(TextOf(result.bytes),
            TextOf(OnnxFrom("(x) => (y) { [b] y = Abs(x) }")));
  EXPECT_THAT(result.bytes,
              testing::AllOf(HasSubstr("deep"), HasSubstr("doc")));
  EXPECT_EQ(result.losses, "s!mine t!mine a>b");
}

TEST(Rewriter, LeavesAProducerThatOthersNeed) {
  for (const std::string_view model :
       {"(x) => (y, t) { t = Neg(x) y = Abs(t) }",
        "(x) => (y, z) { t = Neg(x) y = Abs(t) z = Exp(t) }",
        "(x, c: bool[]) => (y) { t = Neg(x) y = If<then_branch = () => (r) "
        "{ r = Abs(t) }>(c) }"}) {
    EXPECT_EQ(RunOnOnnx(On("onnx::Abs", SkipNeg), model).bytes,
              OnnxFrom(model));
  }
}

TEST(Rewriter, WorksInRegionsAndFunctions) {
  ExpectToGive(On("onnx::Abs", SkipNeg),
               R"((x, c: bool[]) => (y) {
                 y = If<then_branch = () => (r) { t = Neg(x) r = Abs(t) }>(c) }
                 function F (p) => (q) { t = Neg(p) q = Abs(t) })",
               R"((x, c: bool[]) => (y) {
                 y = If<then_branch = () => (r) { r = Abs(x) }>(c) }
                 function F (p) => (q) { q = Abs(p) })");
}

TEST(Rewriter, GivesNewValuesNamesThatNothingEverHad) {
  ExpectToGive(
      On("onnx::Sub", ExpandSub),
      R"((x) => (y) { "y/Neg" = Exp(x) [n] y = Sub(x, "y/Neg") })",
      R"((x) => (y) { "y/Neg" = Exp(x) ["n/Neg"] "y/Neg_1" = Neg("y/Neg")
                      [n] y = Add(x, "y/Neg_1") })");
}

TEST(Rewriter, MergesAResultIntoAnOldValueOrElseCopiesIt) {
  const Rewritten merged =
      RunOnOnnx(On("onnx::Dropout", Bypass),
                "(x) => (y) { a = Dropout(x) b = Exp(a) y = Dropout(b) }");
  EXPECT_EQ(TextOf(merged.bytes),
            TextOf(OnnxFrom("(x) => (y) { y = Exp(x) }")));
  EXPECT_EQ(merged.losses, "a>x b>y");
  ExpectToGive(On("onnx::Exp", Bypass), "(x) => (y) { [n] y = Exp(x) }",
               "(x) => (y) { [n] y = Identity(x) }");
}

TEST(Rewriter, GivesUpWhereAFurtherResultIsRead) {
  constexpr std::string_view kMasked =
      "(x) => (y, m: bool[2]) { a, m = Dropout(x) y = Exp(a) }";
  EXPECT_EQ(RunOnOnnx(On("onnx::Dropout", Bypass), kMasked).bytes,
            OnnxFrom(kMasked));
  ExpectToGive(On("onnx::Dropout", Bypass),
               "(x) => (y) { a, m = Dropout(x) y = Exp(a) }",
               "(x) => (y) { y = Exp(x) }");
}

TEST(Rewriter, AFoldedValueKeepsItsNameAndASharedWeightStays) {
  const Module module =
      ValueOrDie(ReadOnnx(RunOnOnnx(On("onnx::Neg", FoldNeg), R"((x) => (y) {
        init w = {1, 2}  init once = {3, 4}
        a = Neg(w)  b = Neg(once)  y = Sum(x, a, b, w) })")
                              .bytes));
  EXPECT_THAT(Named(module, "a"), IsConstantWith(ElementsAre(-1, -2)));
  EXPECT_THAT(Named(module, "b"), IsConstantWith(ElementsAre(-3, -4)));
  EXPECT_THAT(Named(module, "w"), IsConstantWith(ElementsAre(1, 2)));
  EXPECT_EQ(module.initializers(module.main_graph()).size(), 3U);
}

TEST(Rewriter, TakesADefaultForAConstantOnlyWhereEveryWeightIsAnInput) {
  constexpr std::string_view kGraph =
      "(x, w) => (y) { init w = {1, 2} a = Neg(w) y = Add(x, a) }";
  EXPECT_EQ(RunOnOnnx(On("onnx::Neg", FoldNeg), kGraph).bytes,
            OnnxFrom(kGraph));

  std::string old = OnnxFrom(kGraph);
  old += "\x08\x03";  // The last IR version counts.
  Module module = ValueOrDie(ReadOnnx(old));
  RewritePass pass = On("onnx::Neg", FoldNeg);
  ASSERT_THAT(RunChecked(pass, module), IsOk());
  const Module again = ValueOrDie(ReadOnnx(ValueOrDie(WriteOnnx(module))));
  EXPECT_THAT(Named(again, "y"),
              ComputedBy("onnx::Add",
                         {IsNamed("x"), IsConstantWith(ElementsAre(-1, -2))}));
  EXPECT_EQ(again.inputs(again.main_graph()).size(), 2U);
  EXPECT_THAT(Named(again, "a"), IsConstantWith(ElementsAre(-1, -2)));
}

TEST(Rewriter, InfersNoShapeFromADefaultThatMayBeOverridden) {
  const auto shape_in = [](std::string_view inputs) {
    std::string shape;
    RunOnOnnx(On("onnx::Reshape",
                 [&](Rewriter& /*edit*/, NodeRef node) {
                   const auto& known = node.result().type().shape;
                   shape = known.has_value() && known->Numbers().has_value()
                               ? absl::StrJoin(*known->Numbers(), "x")
                               : "open";
                 }),
              absl::StrCat(inputs, R"( => (y) { init to: int64[2] = {3, 2}
                                       t = Reshape(x, to) y = Neg(t) })"));
    return shape;
  };
  EXPECT_EQ(shape_in("(x: float[6])"), "3x2");
  EXPECT_EQ(shape_in("(x: float[6], to: int64[2])"), "open");
}

TEST(Rewriter, ReadsNoBlobLaterThanAnAliasOfItIsWritten) {
  const auto count_in = [](std::string_view middle) {
    Module module = ValueOrDie(ReadNetDefText(
        absl::StrCat(R"(
      external_input: "in" external_output: "y"
      op { type: "Exp" input: "in" output: "x" }
      op { type: "Alias" input: "x" output: "a" }
      op { type: "Negative" input: "x" output: "t" })",
                     middle, R"(op { type: "Abs" input: "t" output: "y" })")));
    const auto skip = [](Rewriter& edit, NodeRef abs) {
      edit.SetOperands(
          {abs.operand(0).producer("caffe2::Negative").operand(0)});
    };
    return ValueOrDie(ApplyRules(module, {{"caffe2::Abs", skip}}));
  };
  EXPECT_EQ(count_in(R"(op { type: "Relu" input: "a" output: "b" })"), 1U);
  EXPECT_EQ(count_in(R"(op { type: "Relu" input: "a" output: "a" })"), 0U);
}

TEST(Rewriter, MergesNoResultIntoAValueWithAnotherScale) {
  const auto count_for = [](float scale) {
    Module module = ValueOrDie(
        ParseIr("graph(%x):\n%t = mine::f(%x)\n%y = mine::g(%t)\nreturn (%y)"));
    Type type = Type::Dense(ElementType::kInt8, {2});
    type.quantization.emplace().scales = {0.5F};
    module.SetType(FindValue(module, "x"), module.InternType(type));
    type.quantization->scales = {scale};
    module.SetType(FindValue(module, "t"), module.InternType(type));
    return ValueOrDie(ApplyRules(module, {{"mine::f", Bypass}}));
  };
  EXPECT_EQ(count_for(0.5F), 1U);
  EXPECT_EQ(count_for(0.25F), 0U);
}

TEST(Rewriter, ChangesNothingWhereRulesKeepNothingThatTheyAdd) {
  constexpr std::string_view kText =
      "graph(%x):\n      %y = onnx::Neg( %x )\nreturn (%y)";
  Module module = ValueOrDie(ParseIr(std::string(kText)));
  const uint64_t revision = module.revision();
  RewritePass pass = On("onnx::Neg", [](Rewriter& edit, NodeRef neg) {
    edit.Add(
        "onnx::Add",
        {neg.operand(0), edit.AddConstant("one", DenseArray<float>{{}, {1}})});
  });
  EXPECT_FALSE(ValueOrDie(RunChecked(pass, module)).changed);
  EXPECT_EQ(module.revision(), revision);
  EXPECT_EQ(PrintIr(module), PrintIr(ValueOrDie(ParseIr(std::string(kText)))));
}

TEST(Rewriter, ChangesANodeInItsPlace) {
  const auto widen = [](Rewriter& edit, NodeRef node) {
    edit.SetKind("onnx::Clip");
    edit.SetOperands({node.operand(0), edit.Omitted(),
                      edit.AddConstant("max", DenseArray<float>{{}, {6}})});
    edit.SetAttribute("alpha", std::nullopt);
  };
  const Rewritten result =
      RunOnOnnx(On("onnx::Elu", widen),
                R"((x) => (y) { [n] y = Elu<alpha = 2>(x) @6 "doc" })");
  const Module module = ValueOrDie(ReadOnnx(result.bytes));
  EXPECT_THAT(
      Named(module, "y"),
      ComputedBy("onnx::Clip", {IsNamed("x"), IsOmitted(), IsNamed("y/max")}));
  EXPECT_TRUE(module.attributes(FindNode(module, "n")).empty());
  EXPECT_THAT(result.bytes, HasSubstr("doc"));
  EXPECT_EQ(result.losses, "");
}

TEST(Rewriter, ReadsAttributesWithTheirDefaultsAndTraitsAndTypes) {
  size_t calls = 0;
  const auto look = [&](Rewriter& /*edit*/, NodeRef conv) {
    ++calls;
    EXPECT_EQ(conv.Int("group"), 1);
    EXPECT_EQ(conv.Text("auto_pad"), "NOTSET");
    EXPECT_EQ(conv.Ints("strides"), std::vector<int64_t>{2});
    EXPECT_EQ(conv.Ints("dilations", 1), std::vector<int64_t>{1});
    EXPECT_EQ(conv.Real("no such"), std::nullopt);
    EXPECT_EQ(conv.result().type().shape->Text(), "[1,2,3]");
    EXPECT_TRUE(conv.operand(0).producer().Has(OperatorTrait::kClamps));
    EXPECT_FALSE(conv.Has(OperatorTrait::kClamps));
    EXPECT_FALSE(conv.operand(1).constant<float>().has_value());
    EXPECT_FALSE(conv.operand(2));
  };
  ASSERT_THAT(RunOnText(On("onnx::Conv", look), R"(
graph(%x : Float(1, 1, 6), %w : Float(2, 1, 1)):
  %r = onnx::Relu(%x)
  %y = onnx::Conv[strides=[2]](%r, %w)
  return (%y))"),
              IsOk());
  EXPECT_EQ(calls, 1U);
}

// Each rewrite enables one that lies before it.
TEST(Rewriter, ReachesAFixedPointInLinearlyManyTries) {
  constexpr size_t kCount = 2000;
  Module module = ChainWithValueNames(std::vector<std::string>(kCount, ""));
  module.SetKind(NodeId(kCount - 1), "test::Done");
  size_t tries = 0;
  const auto follow = [&](Rewriter& edit, NodeRef node) {
    ++tries;
    if (node.result().only_reader("test::Done")) edit.SetKind("test::Done");
  };
  EXPECT_EQ(ValueOrDie(ApplyRules(module, {{"test::Step", follow}})),
            kCount - 1);
  EXPECT_LE(tries, 2 * kCount);
}

TEST(Rewriter, TriesAgainWhereAValueIsLeftWithOneReader) {
  const auto drop = [](Rewriter& edit, NodeRef node) {
    edit.Replace(node.operand(1));
  };
  ExpectToGive({"mine", {{"onnx::Abs", SkipNeg}, {"onnx::Max", drop}}},
               "(x) => (y) { t = Neg(x) a = Abs(t) m = Max(t, a) y = Exp(m) }",
               "(x) => (y) { a = Abs(x) y = Exp(a) }");
}

TEST(Rewriter, RefusesRulesThatAreWrong) {
  const auto run = [](Apply apply) {
    return RunOnText(
        On("onnx::Neg", std::move(apply)),
        "graph(%x : Float(2, 3)):\n%y = onnx::Neg(%x)\nreturn (%y)");
  };
  EXPECT_THAT(run([](Rewriter& edit, NodeRef node) {
                edit.Replace(edit.Add("onnx::Neg", node.operands()));
              }),
              FailsWith("the rules do not settle"));
  EXPECT_THAT(run([](Rewriter& edit, NodeRef node) {
                edit.Replace(edit.Add("onnx::Transpose", node.operands()));
              }),
              FailsWith("of float32[2,3] into one of float32[3,2]"));
  EXPECT_THAT(run([](Rewriter& edit, NodeRef node) {
                edit.Replace(edit.Add("onnx::Abs", {node.result()}));
              }),
              FailsWith("cannot read that node's results"));
  EXPECT_THAT(run([](Rewriter& edit, NodeRef /*node*/) {
                edit.AddConstant("short", DenseArray<float>{{2, 3}, {1}});
              }),
              FailsWith("the new constant \"short\""));
  EXPECT_THAT(run([](Rewriter& edit, NodeRef node) {
                edit.Replace(edit.Add("onnx::Elu", node.operands()));
                edit.SetAttribute("alpha", 0.5);
              }),
              FailsWith("both replaces the node and changes it"));
  EXPECT_THAT(
      RunOnText(On("onnx::Shape", Bypass),
                "graph(%x : Float(2)):\n%y = onnx::Shape(%x)\nreturn (%y)"),
      FailsWith("of int64[1] into one of float32[2]"));
}

TEST(Rewriter, GivesUpOnAnOperandThatIsNotThere) {
  const auto to_add = [](Rewriter& edit, NodeRef sum) {
    edit.Replace(edit.Add("onnx::Add", {sum.operand(0), sum.operand(1)}));
  };
  ExpectToGive(On("onnx::Sum", to_add),
               "(x) => (y) { t = Sum(x) y = Sum(t, x) }",
               "(x) => (y) { t = Sum(x) y = Add(t, x) }");
}

// Builds a node like its own, on what a Neg reads.
void SkipNegAlike(Rewriter& edit, NodeRef node) {
  const ValueRef inner = node.operand(0).sole_producer("onnx::Neg").operand(0);
  edit.Replace(edit.AddLike(node, {inner}).result());
}

TEST(Rewriter, MakesNoCallThatCouldMeanAnotherOverload) {
  constexpr std::string_view kModel = R"(
    (x) => (y) { t = Neg(x) y = local::F(t) @8 "b" }
    function F (p) => (q) { q = Exp(p) }
    function F (p) => (q) { @13 "b" q = Abs(p) })";
  EXPECT_EQ(RunOnOnnx(On("local::F", SkipNegAlike), kModel).bytes,
            OnnxFrom(kModel));
}

TEST(Rewriter, ANodeLikeAnotherOmitsTheSameResults) {
  ExpectToGive(On("onnx::Dropout", SkipNegAlike),
               R"((x) => (y) { t = Neg(x) y, "" = Dropout(t) })",
               R"((x) => (y) { y, "" = Dropout(x) })");
}

TEST(Rewriter, WritesAnIntegerAsARealWhereTheOperatorTakesOne) {
  const auto module =
      RunOnText(On("onnx::Relu",
                   [](Rewriter& edit, NodeRef relu) {
                     edit.Replace(edit.Add("onnx::LeakyRelu", relu.operands(),
                                           {{"alpha", int64_t{0}}}));
                   }),
                "graph(%x):\n%y = onnx::Relu(%x)\nreturn (%y)");
  ASSERT_THAT(module, IsOk());
  EXPECT_THAT(*module->FindAttribute(module->producer(FindValue(*module, "y")),
                                     "alpha"),
              testing::VariantWith<double>(0.0));
}

TEST(Rewriter, FusesOperatorsOfAnySetAndKeepsTheirDevice) {
  Module module = ValueOrDie(
      ParseIr("graph(%x):\n%t = mine::f(%x)\n%y = mine::g(%t)\nreturn (%y)"));
  module.SetNote(NodeId(1), NodeNote::kUnmodelled, "device");
  RewritePass pass = On("mine::g", [](Rewriter& edit, NodeRef g) {
    const NodeRef f = g.operand(0).sole_producer("mine::f");
    edit.Replace(edit.Add("mine::b", {edit.Add("mine::a", f.operands())}));
  });
  ASSERT_THAT(RunChecked(pass, module), IsOk());
  std::vector<std::string> nodes;
  for (const NodeId node : module.nodes(module.main_graph())) {
    nodes.push_back(absl::StrCat(module.op(node), " on ",
                                 module.note(node, NodeNote::kUnmodelled)));
  }
  EXPECT_THAT(nodes, ElementsAre("a on device", "b on device"));
}

TEST(EditsByHand, KeepWhatIsSaidOfAResult) {
  for (const bool inherits_first : {false, true}) {
    Module module = ValueOrDie(ReadOnnx(OnnxFrom(R"((x) => (y) {
      info t @3 "about t"
      t = Neg(x) @10 {@1 "devices" @2 {@1 "t" @2 77}}
      y = Exp(t) })")));
    const NodeId old(0);
    const NodeId heir =
        module.InsertNodeBefore(old, "onnx::Abs", {FindValue(module, "x")});
    if (inherits_first) module.Inherit(heir, old);
    ASSERT_THAT(
        module.ReplaceAllUses(module.results(old)[0], module.results(heir)[0]),
        IsOk());
    if (!inherits_first) module.Inherit(heir, old);
    ASSERT_THAT(module.EraseNode(old), IsOk());
    EXPECT_THAT(
        ValueOrDie(WriteOnnx(module)),
        testing::AllOf(HasSubstr("about t"), HasSubstr("\x01t\x10\x4d")));
  }
}

TEST(Rewriter, RefusesAWeightThatItCannotRead) {
  Module module = ValueOrDie(ReadOnnx(
      OnnxFrom(R"(() => (y) { init w = file "missing.bin" y = Neg(w) })")));
  EXPECT_THAT(On("onnx::Neg", FoldNeg).Run(module),
              FailsWith("cannot read the constant \"w\""));
}

TEST(PassTesting, TheMatchersCanFail) {
  constexpr std::string_view kText =
      "graph(%x):\n%y = onnx::Neg(%x)\nreturn (%y)";
  const absl::StatusOr<Module> module = ParseIr(kText);
  EXPECT_THAT(module, IsIr(kText));
  EXPECT_THAT(module, Not(IsIr("graph(%x):\n%y = onnx::Abs(%x)\nreturn (%y)")));
  EXPECT_THAT(ParseIr("graph("), Not(IsIr("graph(")));
  EXPECT_THAT(Named(*module, "y"),
              Not(ComputedBy("onnx::Neg", {IsNamed("y")})));
  EXPECT_THAT(Named(*module, "x"), Not(ComputedBy("onnx::Neg", {})));
  EXPECT_THAT(Named(*module, "z"), Not(ComputedBy("onnx::Neg", {})));
  EXPECT_THAT(Named(*module, "y"), Not(IsConstantWith(testing::_)));
}

TEST(PassTesting, TheFuzzersCheckCatchesACarelessPass) {
  class Careless : public Pass {
    std::string_view name() const override { return "careless"; }
    absl::StatusOr<PassResult> Run(Module& module) override {
      module.SetKind(NodeId(0), "unimported::Neg");
      return PassResult{true, {}, {}};
    }
  } careless;
  EXPECT_THAT(CheckPassOn(careless, OnnxFrom("(x) => (y) { y = Neg(x) }")),
              FailsWith("no opset for the dialect"));

  class Untidy : public Careless {
    absl::StatusOr<PassResult> Run(Module& module) override {
      module.MoveNodeBefore(NodeId(0), NodeId()).IgnoreError();
      return PassResult{true, {}, {}};
    }
  } untidy;
  EXPECT_THAT(
      CheckPassOn(untidy, OnnxFrom("(x) => (y) { t = Neg(x) y = Abs(t) }")),
      FailsWith("comes before one that it reads"));
}

}  // namespace

}  // namespace namekeep::rewriter_test
