#include "namekeep/passes/name_check.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/onnx_bytes.h"

namespace namekeep::name_check_test {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
using ::testing::HasSubstr;

TEST(NameCheck, ShowsBothDefinitionsAndWhoMinds) {
  const Module module = ValueOrDie(ReadOnnx(Model(
      Node("Neg", "in", "t", "n0") + Node("Relu", "t", "t", "n1"), "in", "t")));
  EXPECT_EQ(FormatDiagnostic(NameCheck(module).Describe(0)),
            "error: value \"t\" is defined twice [duplicate-value]\n"
            "  first:  main, node 0 (Neg \"n0\"), output 0\n"
            "  again:  main, node 1 (Relu \"n1\"), output 0\n"
            "  onnx.checker and onnxruntime reject this; ‹fix› "
            "repairs it\n");
}

TEST(NameCheck, GivesTheScopePathOfAShadow) {
  const Module module = ValueOrDie(ReadOnnx(Model(
      If("out", "if", Graph("then", "", "in", Node("Neg", "in", "in", ""))),
      "in c")));
  EXPECT_THAT(FormatDiagnostic(NameCheck(module).Describe(0)),
              HasSubstr("  outer:  main, input 0\n  inner:  "
                        "main/If@0/then_branch, node 0 (Neg), output 0\n"));
}

TEST(NameCheck, JudgesAShadowByTheWorstOfItsOuterNamesakes) {
  const std::string inner =
      Graph("then", "", "in", Node("Neg", "c", "in", "n"));
  const std::string middle =
      Graph("then", "", "in",
            Node("If", "c", "in", "n", Subgraph("then_branch", inner)));
  const Module module = ValueOrDie(ReadOnnx(Model(
      Node("If", "c", "out", "n", Subgraph("then_branch", middle)), "in c")));
  EXPECT_EQ(NameCheck(module).error_count(), 2U);
}

TEST(NameCheck, FindsTwoNodesThatClashBehindAConstant) {
  const Module module = ValueOrDie(
      ReadOnnx(Model(Constant("w", "n", {1}) + Node("Neg", "w", "t", "n") +
                     Node("Neg", "t", "out", "n"))));
  const NameCheck check(module);
  EXPECT_EQ(check.error_count(), 1U);
  EXPECT_EQ(check.warning_count(), 1U);
}

TEST(NameCheck, ReportsAnUndefinedNameOnceHoweverOftenItIsMentioned) {
  const Module module = ValueOrDie(
      ReadOnnx(Model(Node("Neg", "in", "t", "a", Sharding("u")) +
                     Node("Add", "u u", "out", "b") + ValueInfo("u"))));
  const NameCheck check(module);
  ASSERT_EQ(check.fault_count(), 1U);
  EXPECT_EQ(check.code(0), "undefined-value");
}

TEST(NameCheck, NotesUnnamedNodesPinnedNamesAndNodeOrder) {
  const std::string decoder =
      Subgraph("decoder", Graph("d", "in", "in", "")) + Domain("com.microsoft");
  const Module module =
      ValueOrDie(ReadOnnx(Model(Node("BeamSearch", "t", "out", "", decoder) +
                                Node("Neg", "in", "t", ""))));
  NameCheck check(module);
  EXPECT_EQ(check.fault_count(), 0U);
  const std::vector<Diagnostic> notes = check.Notes();
  ASSERT_EQ(Codes(notes, Severity::kNote), "unnamed pinned node-order");
  EXPECT_THAT(notes[0].message, HasSubstr("2 unnamed nodes"));
  EXPECT_THAT(notes[1].message, HasSubstr("not counted as shadowing: \"in\""));
}

TEST(NameCheck, CountsEveryFaultAsAnErrorWhereThereIsNoFormat) {
  const Module module = ChainWithValueNames({"x", "x", ""});
  const NameCheck check(module);
  EXPECT_EQ(check.error_count(), 1U);
  EXPECT_EQ(check.warning_count(), 0U);
}

}  // namespace
}  // namespace namekeep::name_check_test
