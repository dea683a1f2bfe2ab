// The map of a pipeline that changes the structure as well as the names.

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/api/model.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rewriter.h"
#include "namekeep/testing/pass_testing.h"
#include "namekeep/tests/support/onnx_notation.h"
#include "namekeep/tests/support/tflite_bytes.h"

namespace namekeep::map_reversal_test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kDocumented = R"(@2 "SECRET producer" (x) => (z) {
    info dead: float[rows] @3 "SECRET of dead"
    info t @3 "SECRET of t"
    [last] z = Exp(y) @6 "SECRET of last"
    [idle] dead = Constant<value = {5}>() @6 "SECRET of idle"
    [copy] c = Identity(x) @9 {@1 "SECRET" @2 "of copy"}
    [first] t = Neg(c) @6 "SECRET of first" @9 {@1 "SECRET" @2 "of first"}
    [second] y = Abs(t) @6 "SECRET of second" })";

constexpr std::string_view kCommented = R"(graph(%x : Float(2)):
  %dead : Float(2) = onnx::Exp(%x) # SECRET of dead
  %t : Float(2) = onnx::Neg(%x), scope: SECRET.first
  %y : Float(2) = onnx::Abs(%t) # SECRET of second
  return (%y)
)";

void SkipNeg(Rewriter& edit, NodeRef abs) {
  edit.Replace(edit.Add(
      "onnx::Abs", {abs.operand(0).sole_producer("onnx::Neg").operand(0)}));
}

Model After(std::string_view bytes, std::string_view passes) {
  static const absl::Status kAdded =
      AddPass(RewritePass("skip-neg", {{"onnx::Abs", SkipNeg}}), "Skips");
  EXPECT_THAT(kAdded, IsOk());
  Model model = ValueOrDie(Model::FromBytes(std::string(bytes)));
  ValueOrDie(model.RunPipeline(ValueOrDie(ParsePipeline(passes))));
  return model;
}

void Apply(const Model& recorded, Model& model, bool reverse) {
  RenameOptions options;
  options.map = ValueOrDie(recorded.Map());
  options.reverse = reverse;
  RenamePass pass(std::move(options));
  ValueOrDie(model.Run(pass));
}

Model Reversal(const Model& model) {
  Model saved = ValueOrDie(Model::FromBytes(ValueOrDie(model.ToBytes())));
  Apply(model, saved, /*reverse=*/true);
  return saved;
}

void ExpectToUndoAnonymizeAlone(std::string_view bytes,
                                std::string_view passes) {
  const std::string plain = ValueOrDie(After(bytes, passes).ToBytes());
  for (const std::string& both : {absl::StrCat(passes, ",anonymize"),
                                  absl::StrCat("anonymize,", passes)}) {
    const Model anonymous = After(bytes, both);
    EXPECT_THAT(ValueOrDie(anonymous.ToBytes()), Not(HasSubstr("SECRET")));
    EXPECT_EQ(ValueOrDie(Reversal(anonymous).ToBytes()), plain) << both;
  }
}

TEST(MapReversal, GivesEachNodeItsOwnDocStringAndMetadata) {
  for (const char* passes : {"sort", "dce", "eliminate-identities", "skip-neg",
                             "sort,skip-neg,dce"}) {
    ExpectToUndoAnonymizeAlone(OnnxFrom(kDocumented), passes);
  }
}

TEST(MapReversal, GivesEachNodeItsOwnScopeAndComment) {
  for (const char* passes : {"dce", "skip-neg", "skip-neg,dce"}) {
    ExpectToUndoAnonymizeAlone(kCommented, passes);
  }
}

TEST(MapReversal, TextThatWasPutBackDoesNotLandOnNodesThatMoveAfterwards) {
  Model model = Reversal(After(OnnxFrom(kDocumented), "anonymize"));
  ASSERT_THAT(model.Run("sort"), IsOk());
  EXPECT_THAT(model.ToBytes().status().message(),
              HasSubstr("save the model before"));

  const std::string sorted =
      ValueOrDie(After(OnnxFrom(kDocumented), "sort").ToBytes());
  Apply(After(sorted, "anonymize{keep-docs}"), model, /*reverse=*/false);
  EXPECT_THAT(model.ToBytes().status().message(),
              HasSubstr("save the model before"));
}

TEST(MapReversal, NorOnUnreadInputsThatChangePlaces) {
  Model model = Reversal(
      After(OnnxFrom(R"((x, a @3 "of a", b @3 "of b") => (y) { y = Neg(x) })"),
            "anonymize"));
  ValueOrDie(model.RunPipeline(ValueOrDie(ParsePipeline(
      "interface{order-inputs=x order-inputs=b order-inputs=a}"))));
  EXPECT_THAT(model.ToBytes().status().message(),
              HasSubstr("save the model before"));
}

TEST(MapReversal, KeepsTextThatTheMapBothTookAndPutBack) {
  const std::string bytes = OnnxFrom(kDocumented);
  Model model = After(bytes, "anonymize");
  Apply(After(bytes, "anonymize"), model, /*reverse=*/true);
  EXPECT_EQ(ValueOrDie(Reversal(model).ToBytes()), bytes);
}

TEST(MapReversal, HasNoTextThatTheLoweringLeftBehind) {
  tflite_bytes::Builder b;
  const std::string bytes =
      b.Model({b.Chain({b.Tensor("pixels"), b.Tensor("twice")})},
              {{tflite_bytes::kModelDescription, b.String("described")}});
  const Model model =
      After(bytes, "tfl-to-nn,nn-to-canon,canon-to-onnx,anonymize");
  EXPECT_THAT(ValueOrDie(Reversal(model).ToBytes()),
              AllOf(HasSubstr("pixels"), Not(HasSubstr("described"))));
}

TEST(MapReversal, TheModelsOwnTextOutlastsFurtherPasses) {
  Model model = Reversal(
      After(OnnxFrom(R"(@2 "maker" (x) => (y) { y = Abs(t) t = Neg(x) })"),
            "anonymize"));
  ASSERT_THAT(model.Run("sort"), IsOk());
  EXPECT_THAT(ValueOrDie(model.ToBytes()), HasSubstr("maker"));
}

TEST(MapReversal, AnonymizeTakesOutAgainWhatWasPutBack) {
  Model model = Reversal(After(OnnxFrom(kDocumented), "anonymize"));
  ASSERT_THAT(model.Run("anonymize"), IsOk());
  EXPECT_THAT(ValueOrDie(model.ToBytes()), Not(HasSubstr("SECRET")));
}

}  // namespace
}  // namespace namekeep::map_reversal_test
