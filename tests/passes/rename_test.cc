#include "namekeep/passes/rename.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/rename_regex.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/round_trip.h"

namespace namekeep::rename_test {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
using ::testing::AllOf;

RenameOptions Set(std::vector<NameRule> names,
                  std::vector<HolderKind> kinds = {}) {
  RenameOptions options;
  options.names = std::move(names);
  options.kinds = std::move(kinds);
  return options;
}

RenameOptions Regex(Text pattern, Text replacement) {
  RenameOptions options;
  options.rewrites.push_back(ValueOrDie(RegexRule(pattern, replacement)));
  return options;
}

RenameOptions Prefix(Text prefix) {
  RenameOptions options;
  options.prefix = prefix;
  return options;
}

RenameOptions In(Text scope, RenameOptions options) {
  options.scopes.emplace_back(scope);
  return options;
}

absl::StatusOr<Renamed> Try(Text model, RenameOptions options) {
  return RunOnBytes(model, RenamePass(std::move(options)));
}

// Every renaming that is accepted must also lead back.
std::string Do(Text model, RenameOptions options) {
  const Renamed renamed = ValueOrDie(Try(model, std::move(options)));
  EXPECT_EQ(ValueOrDie(Undo(renamed)).model, model);
  return renamed.model;
}

std::string Chain(const std::string& in, const std::string& a,
                  const std::string& b, const std::string& out,
                  Text first = "first", Text second = "second") {
  return Model(Node("Neg", in, a, first) + Node("Abs", a, b, second) +
                   Node("Relu", b, out, ""),
               in, out);
}

// An outer value, and a branch that reads it beside an initializer of its own.
std::string Nested(const std::string& outer, const std::string& inner) {
  return Model(Node("Neg", "in", outer, "n") +
                   If("out", "if",
                      Graph("then", "", "r",
                            Node("Add", outer + " " + inner, "r", "n") +
                                Initializer(inner))),
               "in c");
}

std::string Custom(const std::string& outer, const std::string& input,
                   const std::string& output, Text also_reads = "") {
  const std::string body =
      Graph("body", input, output,
            Node("Sum", absl::StrCat(input, also_reads), output, "inner"));
  return Model(Node("Neg", "in", outer, "n") +
               Node("Search", outer, "out", "search",
                    Subgraph("body", body) + Domain("custom")));
}

std::string WithDims(const std::string& dims) {
  return Model(Node("Neg", "in", "t", "a") + Node("Neg", "t", "out", "b") +
               ValueInfo("t", TensorType(dims)));
}

TEST(Rename, SwapsAndCycles) {
  EXPECT_EQ(Do(Chain("in", "a", "b", "out"), Set({{"a", "b"}, {"b", "a"}})),
            Chain("in", "b", "a", "out"));
  EXPECT_EQ(Do(Chain("in", "a", "b", "out"),
               Set({{"in", "a"}, {"a", "out"}, {"out", "in"}})),
            Chain("a", "out", "b", "in"));
}

TEST(Rename, TakesValuesUnlessTheKindsSayOtherwise) {
  const std::string model = Chain("in", "x", "b", "out", "x");
  EXPECT_EQ(Do(model, Set({{"x", "y"}})), Chain("in", "y", "b", "out", "x"));
  EXPECT_EQ(Do(model, Set({{"x", "y"}}, {HolderKind::kNode})),
            Chain("in", "x", "b", "out", "y"));
  EXPECT_EQ(
      Do(model, Set({{"x", "y"}}, {HolderKind::kNode, HolderKind::kValue})),
      Chain("in", "y", "b", "out", "y"));
}

TEST(Rename, ANameBeatsAnExpressionWhichBeatsThePrefix) {
  RenameOptions options = Regex("^(a|b)(.)$", R"(\2\1)");
  options.names = {{"b2", "b2"}};
  options.outputs = {{0, "result"}};
  options.prefix = "p/";
  EXPECT_EQ(Do(Chain("in", "a1", "b2", "out"), options),
            Chain("p/in", "1a", "b2", "result"));
}

TEST(Rename, AnExpressionReplacesEveryMatch) {
  EXPECT_EQ(Do(Chain("in", "/a/b/", "b", "out"), Regex("/", "_")),
            Chain("in", "_a_b_", "b", "out"));
  EXPECT_EQ(Do(Chain("in", "a", "b", "out"), Regex("(.*)", R"(\1:0)")),
            Chain("in:0", "a:0", "b:0", "out:0"));
}

TEST(Rename, RefusesBadExpressions) {
  EXPECT_THAT(RegexRule("(", "x"), FailsWith("not valid RE2: missing )"));
  EXPECT_THAT(RegexRule("(a)", R"(\2)"), FailsWith("replacement"));
  for (const Text replacement : {"x$1", "$0", "${n}", R"(\1$1)"}) {
    EXPECT_THAT(RegexRule("(a)", replacement), FailsWith(R"(write \1 for $1)"));
  }
  EXPECT_THAT(Try(Chain("in", "a", "b", "out"), Regex("^a$", "")),
              FailsWith("with no name"));
}

TEST(Rename, LeavesTheUnnamedUnnamedAndTheInterfaceIfAsked) {
  RenameOptions options = Prefix("p");
  options.kinds = {HolderKind::kValue, HolderKind::kNode};
  options.keep_interface = true;
  EXPECT_EQ(Do(Chain("in", "a", "b", "out"), options),
            Chain("in", "pa", "pb", "out", "pfirst", "psecond"));
  options.names = {{"in", "x"}};
  EXPECT_THAT(Try(Chain("in", "a", "b", "out"), options),
              FailsWith("belongs to the interface"));
}

TEST(Rename, APositionMeansOneHolder) {
  const auto model = [](const std::string& in) {
    return Model(Node("F", in, "out", "call", Domain("local")), in) +
           Function("F", "x", "r", {NodeFields("Neg", "x", "r", "n")});
  };
  RenameOptions options;
  options.inputs = {{0, "image"}};
  EXPECT_EQ(Do(model("x"), options), model("image"));
  options.inputs = {{1, "image"}};
  EXPECT_THAT(Try(model("x"), options),
              FailsWith("no input 1; it has 1 input"));
}

TEST(Rename, APositionTakesTiedDefaultsAlong) {
  const auto model = [](const std::string& w) {
    return Model(
        Node("Neg", w, "out", "n") + Initializer(w) + Initializer(w, {1, 2}),
        w);
  };
  RenameOptions options;
  options.inputs = {{0, "z"}};
  EXPECT_EQ(Do(model("w"), options), model("z"));
}

TEST(Rename, RefusesRulesThatDisagree) {
  const std::string model = Chain("in", "a", "b", "out");
  EXPECT_THAT(Try(model, Set({{"a", "x"}, {"a", "y"}})), FailsWith("disagree"));
  EXPECT_THAT(Try(model, Set({{"a", "x"}, {"a", "x"}})), IsOk());
  RenameOptions options = Set({{"in", "x"}});
  options.inputs = {{0, "y"}};
  EXPECT_THAT(Try(model, options), FailsWith("disagree about value \"in\""));
  options = Regex("^a", "x");
  options.rewrites.push_back(ValueOrDie(RegexRule("a$", "y")));
  EXPECT_THAT(Try(model, options), FailsWith("disagree about value \"a\""));
}

TEST(Rename, RefusesEmptyAndOverlongNames) {
  const std::string model = Chain("in", "a", "b", "out");
  EXPECT_THAT(Try(model, Set({{"a", ""}})), FailsWith("empty name"));
  EXPECT_THAT(Try(model, Set({{"", "a"}}, {HolderKind::kNode})),
              FailsWith("empty name"));
  EXPECT_THAT(Try(model, Prefix(std::string(kMaxNameBytes, 'p'))),
              FailsWith("1 MiB"));
}

TEST(Rename, ExplainsARuleThatMatchesNothing) {
  const std::string model =
      Chain("input_ids", "/encoder/fc1/Gemm_output_0", "logits", "out");
  const auto miss = [&](const std::string& name) {
    return Try(model, Set({{"out", "y"}, {name, "z"}}));
  };
  EXPECT_THAT(miss("input_id"), FailsWith("did you mean \"input_ids\"?"));
  EXPECT_THAT(miss("LOGITS"), FailsWith("did you mean \"logits\"?"));
  EXPECT_THAT(miss("lgoits"), FailsWith("did you mean \"logits\"?"));
  EXPECT_THAT(miss("fc1"),
              FailsWith("did you mean \"/encoder/fc1/Gemm_output_0\"?"));
  EXPECT_THAT(miss("first"), FailsWith("but a node is"));
  EXPECT_THAT(miss("lo\u0308gits"), FailsWith("(NFD)"));
  EXPECT_THAT(miss("unlike_any"), FailsWith("‹list›"));
  EXPECT_THAT(Try(model, Regex("^q", "z")), FailsWith("matches nothing"));
  RenameOptions dims = Prefix("p");
  dims.kinds = {HolderKind::kDim};
  EXPECT_THAT(Try(model, dims), FailsWith("matches nothing"));
}

TEST(Rename, RefusesACollisionAndNamesBothParties) {
  const std::string model = Chain("in", "a", "b", "out");
  EXPECT_THAT(Try(model, Set({{"a", "b"}})),
              AllOf(FailsWith("value \"a\" (main, node 0"),
                    FailsWith("value \"b\" (main, node 1")));
  EXPECT_THAT(Try(model, Regex("^[ab]$", "z")),
              FailsWith("both be called \"z\""));
  EXPECT_THAT(Try(model, Set({{"first", "second"}}, {HolderKind::kNode})),
              FailsWith("both be called"));
}

TEST(Rename, RefusesACaptureFromEitherSide) {
  EXPECT_THAT(Try(Nested("t", "w"), Set({{"t", "w"}})), FailsWith("capture"));
  EXPECT_THAT(Try(Nested("t", "w"), Set({{"w", "t"}})), FailsWith("capture"));
  EXPECT_THAT(Try(Nested("t", "w"), Set({{"w", "out"}})), FailsWith("capture"));
}

TEST(Rename, LetsGraphsThatCannotMeetShareAName) {
  EXPECT_EQ(Do(Nested("t", "w"), Set({{"w", "e"}})), Nested("t", "e"));
  EXPECT_THAT(Try(Nested("t", "w"), Set({{"copy", "n"}}, {HolderKind::kNode})),
              IsOk());
}

TEST(Rename, RefusesTheNameOfAStaleAnnotation) {
  const auto model = [](Text stale) {
    return Model(Node("Neg", "in", "out", "n") + ValueInfo(stale));
  };
  EXPECT_THAT(Try(model("ghost"), Set({{"in", "ghost"}})),
              FailsWith("mentioned at main, a type declaration"));
  EXPECT_THAT(Try(model("ghost"), Set({{"ghost", "in"}})),
              FailsWith("counts as taken"));
  EXPECT_EQ(Do(model("ghost"), Set({{"ghost", "spirit"}})), model("spirit"));
}

TEST(Rename, KeepsDuplicatesThatWereThere) {
  EXPECT_EQ(Do(Chain("in", "a", "a", "out"), Set({{"a", "z"}})),
            Chain("in", "z", "z", "out"));
  EXPECT_EQ(Do(Nested("t", "t"), Set({{"t", "z"}})), Nested("z", "z"));
}

TEST(Rename, AScopeMeansOneGraphUnlessItEndsInDots) {
  const auto model = [](const std::string& outer, const std::string& inner) {
    return Model(
        Node("Neg", "in", outer, "n") +
            If("out", "if",
               Graph("then", "", inner, Node("Abs", "in", inner, "n"))),
        "in c");
  };
  const RenameOptions rule = Set({{"t", "z"}});
  EXPECT_EQ(Do(model("t", "t"), In("main", rule)), model("z", "t"));
  EXPECT_EQ(Do(model("t", "t"), In("main/If@1/then_branch", rule)),
            model("t", "z"));
  EXPECT_EQ(Do(model("t", "t"), In("main/...", rule)), model("z", "z"));
  EXPECT_THAT(Try(model("t", "t"), In("main/If@1/else_branch", rule)),
              FailsWith("outside the scope"));
  EXPECT_THAT(Try(model("t", "t"), In("main/If@2/then_branch", rule)),
              FailsWith("did you mean \"main/If@1/then_branch\""));
}

TEST(Rename, RefusesToPartConstantsThatARuntimeConfuses) {
  const std::string model =
      Model(Constant("k", "a", {1, 2}) + Node("Neg", "k", "t", "b") +
                Constant("k", "c", {3, 4}),
            "in", "k t");
  RenameOptions options;
  options.outputs = {{0, "z"}};
  EXPECT_TRUE(IsRefusalToGuess(Try(model, options).status()));
  EXPECT_EQ(Codes(ValueOrDie(Try(model, Set({{"k", "z"}}))).diagnostics,
                  Severity::kWarning),
            "");
}

TEST(Rename, ChangesAPinnedNameOnlyByItsNameAndScope) {
  const Text scope = "main/Search@1/body";
  const Renamed renamed =
      ValueOrDie(Try(Custom("ids", "ids", "logits"), Set({{"ids", "z"}})));
  EXPECT_EQ(renamed.model, Custom("z", "ids", "logits"));
  EXPECT_EQ(Codes(renamed.diagnostics, Severity::kNote), "pinned");

  const std::string model = Custom("t", "ids", "logits");
  EXPECT_THAT(Try(model, Set({{"ids", "z"}})),
              FailsWith("‹option scope = main/Search@1/body›"));
  EXPECT_THAT(Try(model, In("main/...", Set({{"ids", "z"}}))),
              FailsWith("pinned"));
  EXPECT_THAT(Try(model, In(scope, Prefix("p"))), FailsWith("matches nothing"));
  EXPECT_EQ(Do(model, In(scope, Set({{"ids", "z"}}))),
            Custom("t", "z", "logits"));
}

TEST(Rename, MayRepeatAPinnedNameUnlessThatBreaksTheModel) {
  EXPECT_EQ(Do(Custom("t", "ids", "logits"), Set({{"t", "ids"}})),
            Custom("ids", "ids", "logits"));
  EXPECT_THAT(Try(Custom("t", "ids", "logits"), Set({{"out", "logits"}})),
              IsOk());
  EXPECT_THAT(Try(Custom("t", "ids", "logits", " t"), Set({{"t", "ids"}})),
              FailsWith("capture"));
  EXPECT_THAT(Try(Custom("t", "ids", "logits"), Set({{"t", "logits"}})),
              FailsWith("capture"));
}

TEST(Rename, MergesDimensionsOnlyIfBothAreNamed) {
  const std::vector<HolderKind> dims = {HolderKind::kDim};
  EXPECT_EQ(Do(WithDims("a b"), Set({{"a", "b"}, {"b", "a"}}, dims)),
            WithDims("b a"));
  EXPECT_EQ(ValueOrDie(Try(WithDims("a b"), Set({{"a", "b"}}, dims))).model,
            WithDims("b b"));

  const Renamed merged = ValueOrDie(
      Try(WithDims("a b s"), Set({{"a", "n"}, {"b", "n"}, {"s", "m"}}, dims)));
  EXPECT_EQ(merged.model, WithDims("n n m"));
  const Renamed undone = ValueOrDie(Undo(merged));
  EXPECT_EQ(undone.model, WithDims("n n s"));
  EXPECT_EQ(Codes(undone.diagnostics, Severity::kWarning),
            "merged-dimension merged-dimension");

  RenameOptions options = Regex("a", "b");
  options.kinds = dims;
  EXPECT_THAT(Try(WithDims("a b"), options), FailsWith("name both"));
}

TEST(Rename, WarnsOfADimensionThatMentionsARenamedOne) {
  const auto warnings = [](RenameOptions options) {
    options.kinds = {HolderKind::kDim};
    return Codes(
        ValueOrDie(Try(WithDims("s0 2*s0+1 s01 xs0"), options)).diagnostics,
        Severity::kWarning);
  };
  EXPECT_EQ(warnings(Set({{"s0", "batch"}})), "stale-expression");
  EXPECT_EQ(warnings(Regex(R"(\bs0\b)", "batch")), "");
}

TEST(Rename, WarnsWhenAPositionIsThatOfAWeight) {
  RenameOptions options;
  options.inputs = {{0, "image"}};
  const std::string model =
      Model(Node("Add", "in w", "out", "n") + Initializer("w"), "w in");
  EXPECT_EQ(
      Codes(ValueOrDie(Try(model, options)).diagnostics, Severity::kWarning),
      "input-has-default");
}

TEST(RenameByMap, ARecordedMapMergesAndUnnamesOnlyWhatItDidBefore) {
  const std::vector<HolderKind> dims = {HolderKind::kDim};
  const std::string map =
      ValueOrDie(Try(WithDims("a b"), Set({{"a", "n"}}, dims))).map;
  EXPECT_THAT(ApplyMap(WithDims("a n"), map), FailsWith("both be called"));
  EXPECT_THAT(
      ApplyMap(WithDims("a b"), absl::StrReplaceAll(map, {{"\"n\"", "\"\""}})),
      FailsWith("empty name"));
  EXPECT_THAT(ApplyMap(WithDims("a b"), map, Set({}, {HolderKind::kNode})),
              FailsWith("no entry"));
  const Renamed merged =
      ValueOrDie(Try(WithDims("a n"), Set({{"a", "n"}}, dims)));
  EXPECT_EQ(ValueOrDie(ApplyMap(WithDims("a n"), merged.map)).model,
            merged.model);
}

TEST(RenameByMap, AWrittenMapIsARuleForEachName) {
  EXPECT_EQ(
      ValueOrDie(ApplyMap(Chain("in", "a", "b", "out"), "a,b\nb,a")).model,
      Chain("in", "b", "a", "out"));
  EXPECT_EQ(
      ValueOrDie(Undo({Chain("in", "x", "b", "out"), "a,x", true, {}})).model,
      Chain("in", "a", "b", "out"));
  EXPECT_THAT(ApplyMap(Chain("in", "a", "b", "out"), "a,x\nouts,y"),
              AllOf(FailsWith("line 2"), FailsWith("did you mean \"out\"")));
  EXPECT_THAT(ApplyMap(Chain("in", "x", "b", "out"), "a,x"),
              FailsWith("add ‹option reverse›"));
}

TEST(RenameByMap, ARecordedMapCanBeAppliedInPart) {
  RenameOptions options = Prefix("p");
  options.kinds = {HolderKind::kValue, HolderKind::kNode};
  const std::string model = Chain("in", "a", "b", "out");
  const Renamed renamed = ValueOrDie(Try(model, options));
  EXPECT_EQ(ValueOrDie(ApplyMap(model, renamed.map)).model, renamed.model);
  options = Set({}, {HolderKind::kValue});
  options.keep_interface = true;
  EXPECT_EQ(ValueOrDie(ApplyMap(model, renamed.map, options)).model,
            Chain("in", "pa", "pb", "out"));
}

TEST(RenameByMap, RefusesTheMapOfAnotherModelUnlessLoose) {
  const std::string map =
      ValueOrDie(Try(Chain("in", "a", "b", "out"), Prefix("p"))).map;
  const std::string shorter = Model(Node("Neg", "in", "out", "n"));
  EXPECT_THAT(ApplyMap(shorter, map), FailsWith("another model"));
  EXPECT_THAT(ApplyMap(Chain("in", "x", "y", "out"), map),
              FailsWith("another model"));

  RenameOptions loose;
  loose.loose = true;
  const Renamed renamed = ValueOrDie(ApplyMap(shorter, map, loose));
  EXPECT_EQ(renamed.model,
            Model(Node("Neg", "pin", "pout", "n"), "pin", "pout"));
  EXPECT_EQ(Codes(renamed.diagnostics, Severity::kWarning),
            "not-placed not-placed");
  EXPECT_THAT(ApplyMap(Chain("w", "x", "y", "z"), map, loose),
              FailsWith("no entry"));
}

TEST(RenameByMap, ALooseMapDoesNotGuessAmongNamesakes) {
  RenameOptions options = Set({{"in", "x"}});
  options.outputs = {{0, "z"}};
  const std::string map =
      ValueOrDie(Try(Chain("in", "t", "b", "t"), options)).map;
  RenameOptions loose;
  loose.loose = true;
  EXPECT_EQ(ValueOrDie(ApplyMap(Model(Node("Neg", "in", "t", "n"), "in", "t"),
                                map, loose))
                .model,
            Model(Node("Neg", "x", "t", "n"), "x", "t"));
}

TEST(RenameByMap, UndoesAFixButMakesNoDuplicateThatWasNeverThere) {
  const std::string broken = Chain("in", "a", "a", "out", "n", "n");
  Renamed fixed = ValueOrDie(RunOnBytes(broken, NameFixPass()));
  EXPECT_EQ(ValueOrDie(Undo(fixed)).model, broken);
  fixed.model =
      ValueOrDie(Try(fixed.model, Set({{"a", "q"}, {"in", "a"}}))).model;
  EXPECT_THAT(Undo(fixed), FailsWith("both be called"));
}

}  // namespace
}  // namespace namekeep::rename_test
