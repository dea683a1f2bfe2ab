#include <string>
#include <utility>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/dead_code.h"
#include "namekeep/passes/identity_elimination.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/topological_sort.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/round_trip.h"

namespace namekeep::cleanup_test {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
using testing::AllOf;
using testing::ElementsAre;

std::string After(const std::string& model, Pass&& pass) {
  const Renamed result = ValueOrDie(RunOnBytes(model, std::move(pass)));
  EXPECT_EQ(result.changed, result.model != model);
  return result.model;
}

std::string Copy(Text from, Text to) { return Node("Identity", from, to, ""); }

TEST(DeadCode, ErasesUnneededNodesInitializersAndWhatDescribesThem) {
  const std::string live =
      Node("Add", "in w", "out", "add", Bytes(6, "its doc") + Int(99, 1));
  EXPECT_EQ(After(Model(Node("Neg", "spare", "a", "") + live +
                        Node("Neg", "a", "b", "") + Initializer("w") +
                        Initializer("spare") + ValueInfo("a")),
                  DeadCodePass()),
            Model(live + Initializer("w")));
}

TEST(DeadCode, LooksIntoRegions) {
  const std::string used = Node("Neg", "in", "used", "");
  const std::string result = Node("Abs", "used", "r", "");
  EXPECT_EQ(
      After(Model(used + Node("Neg", "in", "unused", "") +
                      If("out", "if",
                         Graph("then", "", "r",
                               Node("Abs", "unused", "d", "") + result)) +
                      If("gone", "if2", Graph("then2", "", "out", "")),
                  "in c"),
            DeadCodePass()),
      Model(used + If("out", "if", Graph("then", "", "r", result)), "in c"));
}

TEST(DeadCode, ErasesADeadCycleAndKeepsInputsWithDefaults) {
  const std::string live = Node("Neg", "in", "out", "");
  EXPECT_EQ(After(Model(live + Node("Neg", "b", "a", "") +
                            Node("Neg", "a", "b", "") + Initializer("k"),
                        "in k"),
                  DeadCodePass()),
            Model(live + Initializer("k"), "in k"));
}

TEST(DeadCode, KeepsWhatMayHaveEffects) {
  Module module = ValueOrDie(ParseIr(R"(graph(%x):
      %a = mylib::scale_(%x, %x)
      %b = onnx::Neg(%x)
      %c = onnx::Neg(%x)
      foo::print(%c)
      return (%x))"));
  EXPECT_EQ(Codes(ValueOrDie(DeadCodePass().Run(module)).diagnostics,
                  Severity::kNote),
            "removed not-removed");
  EXPECT_THAT(ValueNames(module), ElementsAre("a", "c"));
  ASSERT_THAT(DeadCodePass(DeadCodeOptions{true}).Run(module), IsOk());
  EXPECT_THAT(ValueNames(module), ElementsAre("c"));
}

TEST(IdentityElimination, KeepsTheOperandsNameButHandsOverAnOutputs) {
  const Renamed result = ValueOrDie(RunOnBytes(
      Model(Copy("in", "a") + Node("Neg", "a", "b", "n") + Copy("b", "c") +
            Node("Abs", "c", "d", "m") + Copy("d", "e") + Copy("e", "out")),
      IdentityEliminationPass()));
  EXPECT_EQ(result.model,
            Model(Node("Neg", "in", "b", "n") + Node("Abs", "b", "out", "m")));
  EXPECT_THAT(result.map, testing::HasSubstr(R"("old": "d", "into": "out")"));
}

TEST(IdentityElimination, StaysWhereTwoInterfaceNamesMeet) {
  for (const std::string& model :
       {Model(Copy("in", "out")),
        Model(Node("Neg", "in", "a", "") + Copy("a", "b"), "in", "a b")}) {
    EXPECT_EQ(After(model, IdentityEliminationPass()), model);
  }
  EXPECT_EQ(
      After(Model(Node("Neg", "in", "t", "") + Copy("t", "a") + Copy("t", "b"),
                  "in", "a b"),
            IdentityEliminationPass()),
      Model(Node("Neg", "in", "a", "") + Copy("a", "b"), "in", "a b"));
}

TEST(IdentityElimination, LeavesEveryReaderAloneInACycle) {
  Module module = ValueOrDie(
      ReadOnnx(Model(Node("Add", "in copy", "sum", "") + Copy("sum", "copy") +
                     Node("Neg", "copy", "out", ""))));
  EXPECT_FALSE(ValueOrDie(IdentityEliminationPass().Run(module)).changed);
  const NodeId last = module.producer(FindValue(module, "out"));
  EXPECT_EQ(module.name(module.operands(last)[0]), "copy");
}

TEST(IdentityElimination, StaysWhereARegionWouldReturnAnOuterValue) {
  const std::string model =
      Model(If("out", "if", Graph("then", "", "r", Copy("in", "r"))), "in c");
  EXPECT_EQ(After(model, IdentityEliminationPass()), model);
  EXPECT_EQ(
      After(Model(If("out", "if",
                     Graph("then", "", "r",
                           Node("Neg", "in", "t", "") + Copy("t", "r"))),
                  "in c"),
            IdentityEliminationPass()),
      Model(If("out", "if", Graph("then", "", "t", Node("Neg", "in", "t", ""))),
            "in c"));
}

TEST(IdentityElimination, StaysWhereAnInnerNameWouldCaptureTheSurvivor) {
  const std::string model =
      Model(Node("Neg", "in", "t", "") + Copy("t", "copy") +
                If("out", "if",
                   Graph("then", "", "r",
                         Node("Add", "t copy", "r", "") + Initializer("t"))),
            "in c");
  EXPECT_EQ(After(model, IdentityEliminationPass()), model);
}

TEST(IdentityElimination, StaysWhereAnAnnotationWouldBeLostOrRenamed) {
  for (const Text annotated : {"t", "out"}) {
    const std::string model =
        Model(Node("Neg", "in", "t", "") + Copy("t", "out") + Initializer("s") +
              ScaleAnnotation(annotated, "s"));
    EXPECT_EQ(After(model, IdentityEliminationPass()), model);
  }
}

TEST(TopologicalSort, MovesOnlyWhatMustWait) {
  const std::string a = Node("Neg", "in", "a", "", Int(99, 1));
  const std::string b = Node("Abs", "in", "b", "");
  const std::string c = Node("Relu", "in", "t", "");
  const std::string choice =
      If("out", "if", Graph("then", "", "r", Node("Neg", "b", "r", "")));
  const std::string sorted = Model(a + b + choice + c, "in c");
  EXPECT_EQ(After(Model(a + choice + b + c, "in c"), TopologicalSortPass()),
            sorted);
  EXPECT_EQ(After(sorted, TopologicalSortPass()), sorted);
}

TEST(TopologicalSort, RefusesACycleByNodeAndValue) {
  EXPECT_THAT(
      RunOnBytes(Model(Node("Neg", "out", "out", "n")), TopologicalSortPass()),
      AllOf(FailsWith("Neg \"n\""), FailsWith("\"out\" here closes a cycle")));
}

}  // namespace
}  // namespace namekeep::cleanup_test
