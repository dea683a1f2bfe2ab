#include "namekeep/dialects/inference.h"

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/onnx_notation.h"

namespace namekeep::inference_test {
namespace {

// Of the value with that name, as in "float32[n,3]".
std::string TypeIn(Module module, std::string_view name) {
  InferredTypes types(module);
  for (const ValueId value : module.value_ids()) {
    if (module.name(value) != name) continue;
    const TypeId type = types.Intern(module, value);
    return TypeText(module, type) + ShapeText(module, type);
  }
  return "no such value";
}

std::string TypeOf(std::string_view name, std::string_view model) {
  return TypeIn(ValueOrDie(ReadOnnx(OnnxFrom(model))), name);
}

TEST(Inference, FollowsAShapeIntoAReshape) {
  EXPECT_EQ(TypeOf("y", R"((x: float[n, seq, 12]) => (y: ?) {
    init zero: int64[1] = {0}  init two: int64[1] = {2}  init rest: int64[2] = {3, -1}
    s = Shape(x)  start = Slice(s, zero, two)  wanted = Concat<axis = 0>(start, rest)
    y = Reshape(x, wanted) })"),
            "float32[n,seq,3,4]");
}

TEST(Inference, AddsAndMultipliesSymbols) {
  constexpr std::string_view kModel =
      R"((a: float[n, old], b: float[n, seq]) => (y: ?) {
    both = Concat<axis = 1>(a, b)  y = Flatten<axis = 0>(both) })";
  EXPECT_EQ(TypeOf("both", kModel), "float32[n,old + seq]");
  EXPECT_EQ(TypeOf("y", kModel), "float32[1,n*old + n*seq]");
}

TEST(Inference, DoesNotGuess) {
  constexpr std::string_view kModel =
      R"((a: float[n], b: float[m], k: int64[2]) => (y: ?) {
    either = Add(a, b)  places = NonZero(a)  fed = Reshape(a, k)
    squeezed = Squeeze(a)  y = acme::Magic(a) })";
  EXPECT_EQ(TypeOf("either", kModel), "float32[?]");
  EXPECT_EQ(TypeOf("places", kModel), "int64[1,?]");
  EXPECT_EQ(TypeOf("fed", kModel), "float32[?,?]");
  EXPECT_EQ(TypeOf("squeezed", kModel), "float32");
  EXPECT_EQ(TypeOf("y", kModel), "?");
}

TEST(Inference, BelievesTheFileOnlyWhereNothingFollows) {
  constexpr std::string_view kModel = R"((x: float[n, 3]) => (y: ?) {
    info stale: float[1, 3]  info custom: float[n, 5]
    stale = Relu(x)  custom = acme::Magic(x)  y = Concat<axis = 1>(stale, custom) })";
  EXPECT_EQ(TypeOf("stale", kModel), "float32[n,3]");
  EXPECT_EQ(TypeOf("y", kModel), "float32[n,8]");
}

TEST(Inference, TakesNodesInAnyOrder) {
  EXPECT_EQ(
      TypeOf("y",
             "(x: float[n, 3]) => (y: ?) { y = Transpose(t)  t = Relu(x) }"),
      "float32[3,n]");
}

TEST(Inference, KeepsWhatBothBranchesHave) {
  EXPECT_EQ(TypeOf("y", R"((x: float[n, 3], c: bool[]) => (y: ?) {
    y = If<then_branch = () => (p: ?) { p = Neg(x) },
           else_branch = () => (q: ?) { q = Concat<axis = 1>(x, x) }>(c) })"),
            "float32[n,?]");
}

TEST(Inference, FollowsBranchesAsDeepAsTheyMayNest) {
  std::string body = "y0 = Transpose(x)";
  for (int level = 1; level <= kMaxNesting; ++level) {
    body = absl::StrCat("y", level, " = If<then_branch = () => (y", level - 1,
                        ": ?) { ", body,
                        " }, else_branch = () => (e: ?) { e = Transpose(x) "
                        "}>(c)");
  }
  const std::string last = absl::StrCat("y", kMaxNesting);
  EXPECT_EQ(TypeOf(last, absl::StrCat("(x: float[n, 3], c: bool[]) => (", last,
                                      ": ?) { ", body, " }")),
            "float32[3,n]");
}

TEST(Inference, OpensWhatGrowsInALoop) {
  constexpr std::string_view kModel = R"((x: float[1, 3]) => (y: ?, all: ?) {
    init count: int64[] = {5}
    y, all = Loop<body = (i: int64[], go: bool[], s: float[1, 3]) => (on: ?, next: ?, each: ?) {
      on = Identity(go)  next = Concat<axis = 0>(s, x)  each = Neg(x) }>(count, "", x) })";
  EXPECT_EQ(TypeOf("y", kModel), "float32[?,3]");
  EXPECT_EQ(TypeOf("next", kModel), "float32[?,3]");
  EXPECT_EQ(TypeOf("all", kModel), "float32[5,1,3]");
}

TEST(Inference, GivesAFunctionTheAttributesOfEachCall) {
  constexpr std::string_view kModel =
      R"((x: float[2, 3]) => (given: ?, usual: ?) {
    given = local::F<along = 0>(x)  usual = local::F(x) }
    function F (p) => (q) { @11 {@1 "along" @3 1 @20 2}
      q = Concat(p, p) @5 {@1 "axis" @21 "along" @20 2} })";
  EXPECT_EQ(TypeOf("given", kModel), "float32[4,3]");
  EXPECT_EQ(TypeOf("usual", kModel), "float32[2,6]");
  EXPECT_EQ(TypeOf("q", kModel), "float32[?,?]");
}

TEST(Inference, EndsOnAFunctionThatCallsItself) {
  EXPECT_EQ(TypeOf("y",
                   "(x) => (y: ?) { y = local::F(x) } function F (p) => (q) { "
                   "q = local::F(p) }"),
            "?");
}

TEST(Inference, KnowsTheMembersOfASequence) {
  constexpr std::string_view kModel = R"((x: float[n, 5]) => (y: ?) {
    init sizes: int64[2] = {2, 3}  init last: int64[] = {-1}
    parts = SplitToSequence<axis = 1>(x, sizes)  y = SequenceAt(parts, last)
    mapped = SequenceMap<body = (e: ?) => (r: ?) { r = Relu(e) }>(parts) })";
  EXPECT_EQ(TypeOf("y", kModel), "float32[n,3]");
  EXPECT_EQ(TypeOf("mapped", kModel), "sequence<float32[n,?]>");
}

TEST(Inference, DoesNotBelieveTfliteFilesPlaceholders) {
  EXPECT_EQ(TypeIn(ValueOrDie(ParseIr(R"(graph(%x : Float(*, 4)):
  %y : Char(1, 1) = tfl::CONCATENATION[axis=1](%x, %x)
  return (%y)
)")),
                   "y"),
            "int8[?,8]");
}

}  // namespace

}  // namespace namekeep::inference_test
