#include "namekeep/api/model.h"

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/api/files.h"
#include "namekeep/api/json.h"
#include "namekeep/converters/formats.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/onnx_notation.h"
#include "namekeep/tests/support/scratch_folder.h"

namespace namekeep::model_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::string Faulty() {
  return OnnxFrom(
      "(x) => (y) { [a] t = Neg(x) [b] t = Abs(t) [c] y = Exp(t) }");
}

std::vector<std::string> InnerValues(const Model& model) {
  std::vector<std::string> names;
  model.ForEachName([&](const ListedName& each) {
    if (each.kind == "value") names.push_back(each.name);
  });
  return names;
}

TEST(Model, ReportsOutliveTheModelAndBecomeJson) {
  auto model = std::make_unique<Model>(ValueOrDie(Model::FromBytes(Faulty())));
  const CheckReport faults = model->Check();
  const PassReport fixed = ValueOrDie(model->Run("fix"));
  EXPECT_EQ(model->Check().errors, 0U);
  model.reset();
  EXPECT_EQ(faults.diagnostics.at(0).name, "t");
  EXPECT_EQ(
      ToJson(fixed),
      "{\"renames\":[\n"
      R"({"kind":"value","old":"t","new":"t_1","scope":"main","detail":"node 1 (Abs \"b\"), output 0"}],"diagnostics":[]})"
      "\n");
}

TEST(Model, OneMapLeadsBackThroughSeveralPasses) {
  const ScratchFolder folder;
  Model model = ValueOrDie(Model::FromBytes(Faulty()));
  ASSERT_THAT(model.Run("fix"), IsOk());
  ASSERT_THAT(model.Run("rename", {{"set", {"t_1=u"}}, {"pair", {"x", "a=b"}}}),
              IsOk());
  EXPECT_THAT(InnerValues(model), ElementsAre("t", "u"));
  EXPECT_EQ(ValueOrDie(model.Remap("x\ny\n")).bytes, "a=b\ny\n");
  SaveOptions options;
  options.map = folder.Path("map.json");
  EXPECT_EQ(ValueOrDie(model.Save(folder.Path("out.onnx"), options)).map,
            MapOutcome::kSaved);

  Model again = ValueOrDie(Model::Load(folder.Path("out.onnx")));
  ASSERT_THAT(again.Run("rename", {{"map", {options.map}}, {"reverse", {}}}),
              IsOk());
  EXPECT_EQ(ValueOrDie(again.ToBytes()), Faulty());
  EXPECT_THAT(again.Save(options.map), FailsWith("would overwrite the map"));
}

TEST(Model, ReplacesItsOwnFileAgainAndAgainButNotAStrangers) {
  const ScratchFolder folder;
  const std::string path = folder.Write("m.onnx", Faulty());
  Model model = ValueOrDie(Model::Load(path));
  for (const char* pass : {"fix", "anonymize"}) {
    ASSERT_THAT(model.Run(pass), IsOk());
    ASSERT_THAT(model.Save(path), IsOk());
    EXPECT_EQ(folder.Read("m.onnx"), ValueOrDie(model.ToBytes()));
  }
  folder.Write("m.onnx", "another program's");
  EXPECT_THAT(model.Save(path), FailsWith("has changed since it was read"));
  EXPECT_EQ(folder.Read("m.onnx"), "another program's");
}

TEST(Model, OutlivesItsFileAndSparesItsReference) {
  const ScratchFolder folder;
  const Model reference =
      ValueOrDie(Model::Load(folder.Write("reference.onnx", Faulty())));
  Model model = ValueOrDie(Model::Load(folder.Write("m.onnx", Faulty())));
  std::filesystem::remove(folder.Path("m.onnx"));
  ASSERT_THAT(model.Run("anonymize"), IsOk());
  EXPECT_EQ(reference.Diff(model).verdict, DiffVerdict::kNamesOnly);
  ASSERT_THAT(model.Restore(reference), IsOk());
  EXPECT_EQ(reference.Diff(model).verdict, DiffVerdict::kIdentical);
  EXPECT_THAT(model.Save(folder.Path("reference.onnx")),
              FailsWith("would overwrite the reference"));
  EXPECT_THAT(model.Save(folder.Path("out.onnx")), IsOk());
}

TEST(Model, IsNotSavedAfterAPassFailedHalfway) {
  Model model = ValueOrDie(Model::FromBytes(Faulty()));
  EXPECT_THAT(model.Run("rename", {{"set", {"typo=u"}}}), FailsWith("typo"));
  EXPECT_THAT(model.ToBytes(), IsOk());
  EXPECT_THAT(
      model.RunPipeline(ValueOrDie(ParsePipeline("fix,rename{set=typo=u}"))),
      FailsWith("typo"));
  EXPECT_THAT(model.ToBytes(), FailsWith("load the model again"));
}

TEST(Model, KnowsItsFormatThroughAConversion) {
  Model model = ValueOrDie(Model::FromBytes(Faulty()));
  EXPECT_EQ(model.module().format(), "onnx");
  EXPECT_THAT(model.Convert("onnx2"), FailsWith("there is no format"));
  ASSERT_THAT(model.Convert("ir"), IsOk());
  EXPECT_EQ(
      ValueOrDie(Model::FromBytes(ValueOrDie(model.ToBytes()))).format().name,
      "ir");
  EXPECT_THAT(AddFormat(*FormatNamed("onnx")), FailsWith("already"));
}

TEST(Options, AreCheckedAlikeForEveryFrontEnd) {
  EXPECT_THAT(PassRequest::For("fix", {{"keep-unamed", {}}}),
              FailsWith("did you mean \"keep-unnamed\""));
  EXPECT_THAT(PassRequest::For("fix", {{"unique", {"all"}}}),
              FailsWith("takes scope|model, not \"all\""));
  EXPECT_THAT(PassRequest::For("rename", {{"regex", {"a"}}}),
              FailsWith("takes RE REPL"));
  EXPECT_THAT(
      PassRequest::For("rename", {{"prefix", {"a"}}, {"prefix", {"b"}}}),
      FailsWith("is given twice"));
  Model model = ValueOrDie(
      Model::FromBytes(OnnxFrom(R"((x) => (y) { t = Neg(x) y = Abs(t) })")));
  ASSERT_THAT(model.RunPipeline(ValueOrDie(ParsePipeline("rename{set=t=a=b}"))),
              IsOk());
  EXPECT_THAT(InnerValues(model), ElementsAre("a=b"));
}

std::string InBrackets(const Remedy& remedy) {
  return remedy.option + "(" + remedy.value + ")";
}

TEST(Remedies, AreTypedAndNameNoFlag) {
  Model model = ValueOrDie(Model::FromBytes(
      OnnxFrom("(x) => (y) { t = Neg(x) t = Abs(x) y = Exp(t) }")));
  const absl::Status status = model.Run("fix").status();
  EXPECT_THAT(status.message(), Not(HasSubstr("--")));
  const Remedy remedy = RemediesIn(status).at(0);
  EXPECT_EQ(remedy.action, Action::kFix);
  EXPECT_EQ(remedy.option, "bind-in-order");
  // The text alone says the same.
  EXPECT_EQ(Reword(status.message(), InBrackets), Reword(status, InBrackets));
  EXPECT_TRUE(RemediesIn(Quote(Cite(Action::kFix).text)).empty());
}

TEST(Remedies, TravelBesideTheTextAndAreNotReadFromIt) {
  const absl::Status inner =
      InvalidArgument("use ", CiteOption("set", "a = b"));
  const absl::Status outer = NotFound("‹fix› and ‹bonjour›: ", inner);
  EXPECT_EQ(Reword(outer, InBrackets), "‹fix› and ‹bonjour›: use set(a = b)");
  EXPECT_TRUE(RemediesIn(absl::NotFoundError(inner.message())).empty());
}

TEST(CheckFiles, ReportsInOrderWithAnyNumberOfJobs) {
  const ScratchFolder folder;
  std::vector<std::string> paths;
  for (int i = 10; i < 50; ++i) {
    paths.push_back(folder.Write("zoo/" + std::to_string(i) + ".onnx",
                                 i == 20 ? "damaged" : Faulty()));
  }
  for (const size_t jobs : {1, 7}) {
    CheckFilesOptions options;
    options.jobs = jobs;
    std::vector<std::string> seen;
    const CheckSummary summary = CheckFiles(
        {folder.Path("zoo")}, options,
        [&](const CheckReport& report) { seen.push_back(report.path); });
    EXPECT_EQ(seen, paths);
    EXPECT_EQ(summary.with_errors, 39U);
    EXPECT_EQ(summary.unreadable, 1U);
  }
}

}  // namespace
}  // namespace namekeep::model_test
