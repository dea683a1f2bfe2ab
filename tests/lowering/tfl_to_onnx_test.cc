#include "namekeep/lowering/tfl_to_onnx.h"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_history.h"
#include "namekeep/ir/walk.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"

namespace namekeep::tfl_to_onnx_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;

absl::StatusOr<Module> Lowered(std::string_view text,
                               std::optional<size_t> opset = std::nullopt) {
  Module module = ValueOrDie(ParseIr(text));
  TflToOnnxOptions options;
  options.opset = opset;
  absl::Status status = TflToOnnxPass(options).Run(module).status();
  if (!status.ok()) return status;
  return ReadOnnx(ValueOrDie(WriteOnnx(module)));
}

// With each region in brackets.
std::string Operators(const Module& module) {
  std::vector<std::string_view> words;
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kEnterNode) {
      words.push_back(module.op(step.node));
    }
    if (step.graph == module.main_graph()) continue;
    if (step.event == WalkStep::kEnterGraph) words.emplace_back("(");
    if (step.event == WalkStep::kLeaveGraph) words.emplace_back(")");
  }
  return absl::StrJoin(words, " ");
}

std::vector<std::string_view> Names(const Module& module,
                                    absl::Span<const ValueId> values) {
  std::vector<std::string_view> names;
  for (const ValueId value : values) names.push_back(module.name(value));
  return names;
}

std::string Callee(int number, std::string_view body) {
  return absl::StrCat("\nwith \"subgraph.", number,
                      "\" = graph(%x : Float(2)): # namekeep: role subgraph\n",
                      body, "\nreturn (%y)");
}

std::string QuantisedConv(std::string_view result) {
  return absl::StrCat(
      R"(graph(%x : Char(1, 2, 2, 1){scale=0.5}):
    %w = namekeep::initializer[value=tensor(Char(2, 1, 1, 1){scale=[1., 2.], axis=0}, [3, 4])]()
    %b = namekeep::initializer[value=tensor(Int(2){scale=9.}, [5, 6])]()
    %y : )",
      result,
      R"( = tfl::CONV_2D[stride_h=1, stride_w=1, fused_activation_function=1](%x, %w, %b)
    return (%y))");
}

TEST(TflToOnnx, AQuantisedLayerStandsDirectlyBetweenItsWrappers) {
  const Module module = ValueOrDie(
      Lowered(QuantisedConv("CharTensor{scale=1., zero_point=-128}")));
  EXPECT_EQ(Operators(module),
            "DequantizeLinear Transpose DequantizeLinear Transpose "
            "DequantizeLinear Conv QuantizeLinear Transpose");
  EXPECT_EQ(module.type_info(module.type(FindValue(module, "y"))).element,
            ElementType::kInt8);
  EXPECT_THAT(PrintIr(module), HasSubstr("tensor(Float(2), [0.5, 1.]"))
      << "the bias has the scale of the products";
}

TEST(TflToOnnx, AnActivationThatTheRangeDoesNotImplyStays) {
  EXPECT_THAT(
      Operators(ValueOrDie(Lowered(QuantisedConv("CharTensor{scale=1.}")))),
      HasSubstr("Conv QuantizeLinear Transpose DequantizeLinear Relu "
                "QuantizeLinear"));
}

TEST(TflToOnnx, TheOpsetRisesToWhatTheModelNeedsUnlessItIsChosen) {
  const std::string wide =
      "graph(%x : Float(2)):\n%y : Short(2){scale=0.5} = "
      "tfl::QUANTIZE(%x)\nreturn (%y)";
  const Module free = ValueOrDie(Lowered(wide));
  EXPECT_EQ(free.dialect_version(free.main_graph(), "onnx"), 21);
  EXPECT_EQ(Operators(free), "QuantizeLinear");
  EXPECT_EQ(Operators(ValueOrDie(Lowered(wide, 14))),
            "Div Round Add Clip Cast");
  EXPECT_THAT(Lowered(wide, 13), FailsWith("must be from 14 to 23"));
  EXPECT_THAT(
      Lowered("graph(%x : Int(2)):\n%y = tfl::BITWISE_XOR(%x, %x)\nreturn (%y)",
              17),
      FailsWith("it needs opset 18"));
}

TEST(TflToOnnx, AConstantThatBecameAnAttributeKeepsItsNameAndHasAReader) {
  const Module module = ValueOrDie(Lowered(R"(graph(%x : Float(2, 3)):
    %order = namekeep::initializer[value=tensor(Int(2), [1, 0])]()
    %y = tfl::TRANSPOSE(%x, %order)
    return (%y))"));
  EXPECT_THAT(Names(module, module.initializers(module.main_graph())),
              ElementsAre("order"));
  EXPECT_EQ(Operators(module), "Transpose Identity");
}

TEST(TflToOnnx, ACalleesTensorKeepsItsNameAndGivesWayOnlyToWhatItSees) {
  Module module = ValueOrDie(ParseIr(
      "graph(%c : Bool(), %x : Float(2)):\n%z = tfl::IF[then_subgraph_index=1, "
      "else_subgraph_index=2](%c, %x)\nreturn (%z)" +
      Callee(1, "%y = tfl::NEG(%x)") + Callee(2, "%y = tfl::ABS(%x)")));
  const ValueId argument = module.inputs(module.root_graphs()[1])[0];
  const ValueId first = module.outputs(module.root_graphs()[1])[0];
  const ValueId second = module.outputs(module.root_graphs()[2])[0];
  const NameHistory history(module);
  const PassResult result = ValueOrDie(TflToOnnxPass().Run(module));
  IdVector<ValueId, ValueId> now;
  history.ForEach([&](const FormerName& name) {
    if (name.holder.value().valid()) {
      now.Grow(name.holder.value()) = name.bearer.value();
    }
  });
  EXPECT_EQ(Operators(module), "If ( Identity Neg ) ( Identity Abs )");
  EXPECT_THAT(Names(module, {now[argument], now[first], now[second]}),
              ElementsAre("x_1", "y", "y"));
  EXPECT_EQ(module.op(module.producer(now[second])), "Abs");
  EXPECT_EQ(result.renames.at(0).holder, Holder(now[argument]));
}

TEST(TflToOnnx, RefusesSubgraphsThatCallEachOther) {
  const std::string call =
      "%y = tfl::STABLEHLO_COMPOSITE[decomposition_subgraph_index=1](%x)";
  EXPECT_THAT(Lowered("graph(%x : Float(2)):\n" + call + "\nreturn (%y)" +
                      Callee(1, call)),
              FailsWith("its calls nest deeper than 64"));
}

TEST(TflToOnnx, AVariableBecomesAnInputWithADefaultAndAnOutput) {
  const Module module = ValueOrDie(Lowered(R"(graph(%x : Float(2)):
    tfl::CALL_ONCE[init_subgraph_index=1]()
    %sum : Any = tfl::VAR_HANDLE[shared_name="v"]()
    %old : Float(2) = tfl::READ_VARIABLE(%sum)
    %y = tfl::ADD(%old, %x)
    tfl::ASSIGN_VARIABLE(%sum, %y)
    return (%y)
    with "subgraph.1" = graph(): # namekeep: role subgraph
    %handle : Any = tfl::VAR_HANDLE[shared_name="v"]()
    %start = namekeep::initializer[value=tensor(Float(2), [3., 4.])]()
    tfl::ASSIGN_VARIABLE(%handle, %start)
    return ())"));
  const GraphId main = module.main_graph();
  EXPECT_THAT(Names(module, module.inputs(main)), ElementsAre("x", "sum"));
  EXPECT_THAT(Names(module, module.outputs(main)),
              ElementsAre("y", "sum/next"));
  EXPECT_THAT(ValueNames(module), IsSupersetOf({"old"}));
  EXPECT_THAT(PrintIr(module),
              HasSubstr("namekeep::default[value=tensor(Float(2), [3., 4.]"));
}

}  // namespace
}  // namespace namekeep::tfl_to_onnx_test
