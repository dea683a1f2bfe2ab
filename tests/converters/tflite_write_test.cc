#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/converters/tflite/write/model_writer.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/interface.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/round_trip.h"
#include "namekeep/tests/support/scratch_folder.h"
#include "namekeep/tests/support/tflite_bytes.h"
#include "namekeep/tests/support/tflite_cases.h"
#include "namekeep/tests/support/tflite_contents.h"
#include "namekeep/tests/support/zip_bytes.h"

namespace namekeep::tflite_write_test {
namespace {

using namespace tflite_bytes;  // NOLINT(google-build-using-namespace)
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Renames = std::map<size_t, std::string>;  // By the value's id.

absl::StatusOr<std::string> TryRename(const std::string& model,
                                      const Renames& renames,
                                      uint64_t max_bytes = INT32_MAX - 1) {
  Module module = ValueOrDie(ReadTfliteView(model));
  for (const auto& [value, name] : renames) {
    module.SetName(ValueId(value), name);
  }
  NK_ASSIGN_OR_RETURN(auto patch, tflite_format::PlanPatch(module, max_bytes));
  std::string written;
  patch.Write([&](std::string_view piece) { written += piece; });
  EXPECT_EQ(ContentsButNames(written), ContentsButNames(model));
  EXPECT_EQ(NamesOf(ValueOrDie(ReadTfliteView(written)), HolderKind::kValue),
            NamesOf(module, HolderKind::kValue));
  return written;
}

std::string WithNames(const std::string& model, const Renames& renames) {
  return ValueOrDie(TryRename(model, renames));
}

RenameOptions PrefixAll(const std::string& prefix) {
  RenameOptions options;
  options.prefix = prefix;
  options.kinds = {HolderKind::kValue, HolderKind::kGraph,
                   HolderKind::kSignature};
  return options;
}

TEST(TfliteWrite, AnUneditedModelIsIdentical) {
  for (const auto& [title, model] : TfliteCases()) {
    Module module = ValueOrDie(ReadTflite(model));
    EXPECT_EQ(ValueOrDie(WriteTflite(module)), model) << title;
    const NameId name = module.name_id(module.main_graph());
    module.SetName(module.main_graph(), "taken back");
    module.SetName(module.main_graph(), name);
    EXPECT_EQ(ValueOrDie(WriteTflite(module)), model) << title;
  }
}

TEST(TfliteWrite, AMapLeadsBackToTheSameBytes) {
  AnonymizeOptions names_alone;
  names_alone.strip_docs = names_alone.strip_metadata = false;
  for (const auto& [title, model] : TfliteCases()) {
    for (const Renamed& renamed :
         {ValueOrDie(RunOnBytes(model, RenamePass(PrefixAll("long/")))),
          ValueOrDie(RunOnBytes(model, AnonymizePass(names_alone)))}) {
      EXPECT_NE(renamed.model, model) << title;
      EXPECT_EQ(ContentsButNames(renamed.model), ContentsButNames(model))
          << title;
      EXPECT_EQ(ValueOrDie(Undo(renamed)).model, model) << title;
    }
  }
}

TEST(TfliteWrite, WhatAnEditLeavesBehindDoesNotPassForAZip) {
  for (const std::string_view mark : {"PK\3\4", "PK\5\6", "..PK\5\6"}) {
    Builder out;
    const Ref shape = out.Ints({2});
    std::string model = out.Model(
        {out.Chain({out.Tensor("x", {{0, shape}}), out.Tensor("y")})});
    // The shape is stretched to be the file's last object.
    model[model.size() - shape.place] = static_cast<char>(shape.place / 4);
    model += mark;
    Module module = ValueOrDie(ReadTflite(model));
    InterfaceOptions options;
    options.axes.push_back({"x", 0, 7, ""});
    ValueOrDie(InterfacePass(options).Run(module));

    const Module again =
        ValueOrDie(ReadTflite(ValueOrDie(WriteTflite(module))));
    const ValueId input = again.inputs(again.main_graph())[0];
    EXPECT_EQ(again.type_info(again.type(input)).shape->front().size, 7);
  }
}

TEST(TfliteWrite, AnEditLosesNothingWhereANameHasTheMarkOfAZip) {
  Builder out;
  const Ref input = out.Tensor("PK\5\6", {{0, out.Ints({2})}});
  out.Buffer("no tensor reads this");
  Module module = ValueOrDie(ReadTflite(
      out.Model({out.Chain({input, out.Tensor("y")})}) + "appended"));
  InterfaceOptions options;
  options.axes.push_back({"PK\5\6", 0, 7, ""});
  ValueOrDie(InterfacePass(options).Run(module));

  const std::string edited = ValueOrDie(WriteTflite(module));
  EXPECT_THAT(edited, testing::HasSubstr("no tensor reads this"));
  EXPECT_THAT(edited, testing::EndsWith("appended"));
  EXPECT_THAT(ReadTflite(edited), IsOk());
}

TEST(TfliteWrite, FixLeavesNoFaultThatItCanRepair) {
  for (const auto& [title, model] : TfliteCases()) {
    const std::string fixed =
        ValueOrDie(RunOnBytes(model, NameFixPass())).model;
    EXPECT_EQ(ContentsButNames(fixed), ContentsButNames(model)) << title;
    const Module module = ValueOrDie(ReadTflite(fixed));
    const NameCheck check(module);
    for (size_t i = 0; i < check.fault_count(); ++i) {
      EXPECT_THAT(check.code(i), HasSubstr("signature")) << title;
    }
    EXPECT_EQ(ValueOrDie(RunOnBytes(fixed, NameFixPass())).model, fixed)
        << title;
  }
}

TEST(TfliteWrite, ManyTensorsWithSharedAndAbsentFields) {
  Builder b;
  std::vector<Ref> tensors;
  tensors.reserve(9000);
  for (int i = 0; i < 9000; ++i) {
    tensors.push_back(
        i % 5 == 4
            ? tensors[tensors.size() / 2]
            : b.Tensor(i % 7 == 0 ? nullptr : std::to_string(i % 999).c_str()));
  }
  const std::string model = b.Model({b.Chain(tensors)});
  Renames renames;
  for (size_t i = 0; i < tensors.size(); i += 3) {
    renames[i] = std::to_string(i * i % 100003);
  }
  EXPECT_NE(WithNames(WithNames(model, renames), {{7, "again"}}), model);
}

TEST(TfliteWrite, ANameThatIsNoLongerTakesNoRoom) {
  const std::string renamed =
      WithNames(IfModel(), {{1, "x"}, {2, "same_length_as_the_old_on"}});
  EXPECT_EQ(renamed.size(), IfModel().size());
  EXPECT_THAT(renamed, Not(HasSubstr("default_x")));
}

TEST(TfliteWrite, RenamingAgainAndAgainDoesNotGrowTheFile) {
  for (const auto& [title, original] : TfliteCases()) {
    std::string model = original;
    size_t size_after_first_round = 0;
    for (int round = 0; round < 20; ++round) {
      for (const std::string& name : {std::string(50, 'l'), std::string(),
                                      std::string(30, 'm'), std::string("s")}) {
        model = WithNames(model, {{0, name}});
      }
      if (round == 0) size_after_first_round = model.size();
    }
    EXPECT_EQ(model.size(), size_after_first_round) << title;
  }
}

TEST(TfliteWrite,
     AnUnknownNumberThatLooksLikeAnOffsetCostsNeitherRoomNorTheWayBack) {
  for (int32_t number = 4; number < 800; number += 4) {
    Builder b;
    const std::string model = b.Model(
        {b.Chain({b.Tensor("the_first_name"), b.Tensor("and_the_second_one")})},
        {{12, number}});
    const Renames longer = {{0, std::string(200, 'a')},
                            {1, std::string(200, 'b')}};
    const std::string renamed = WithNames(model, longer);
    EXPECT_EQ(
        WithNames(WithNames(renamed, {{0, std::string(300, 'c')}}), longer),
        renamed)
        << number;
    EXPECT_EQ(
        WithNames(renamed, {{0, "the_first_name"}, {1, "and_the_second_one"}}),
        model)
        << number;
  }
}

TEST(TfliteWrite, PaddingThatAnotherToolAppendsDoesNotStrandTheAnnex) {
  const std::string padding(12, '\0');
  const std::string padded =
      WithNames(IfModel(), {{0, std::string(99, 'n')}}) + padding;
  EXPECT_EQ(WithNames(padded, {{0, "serving_default_flag:0"}}),
            IfModel() + padding);
}

TEST(TfliteWrite, AMapBringsBackAllThatAnonymizeTook) {
  for (const auto& [title, model] : TfliteCases()) {
    for (const std::string& start :
         {model, ValueOrDie(RunOnBytes(model, NameFixPass())).model,
          ValueOrDie(RunOnBytes(model, RenamePass(PrefixAll("long/"))))
              .model}) {
      const Renamed hidden = ValueOrDie(RunOnBytes(start, AnonymizePass()));
      EXPECT_EQ(hidden.model.find("labels.txt"), std::string::npos) << title;
      EXPECT_EQ(ValueOrDie(Undo(hidden)).model, start) << title;
    }
  }
}

TEST(TfliteWrite, TheUsersOfASharedTableGetNamesOfTheirOwn) {
  const std::string fixed =
      ValueOrDie(RunOnBytes(SharedTableModel(), NameFixPass())).model;
  EXPECT_THAT(NamesOf(ValueOrDie(ReadTflite(fixed)), HolderKind::kValue),
              ElementsAre("in", "shared_1", "shared_2", "shared"));
  EXPECT_THAT(WithNames(SharedTableModel(),
                        {{1, "first"}, {2, "second"}, {3, "third"}}),
              Not(HasSubstr("shared")));
}

TEST(TfliteWrite, ASharedSubgraphIsRenamedInOnePlace) {
  const std::string renamed =
      WithNames(TfliteCases()["shared_subgraph"], {{2, "only_here"}});
  EXPECT_THAT(NamesOf(ValueOrDie(ReadTflite(renamed)), HolderKind::kValue),
              ElementsAre("a", "b", "only_here", "b"));
  EXPECT_EQ(renamed.substr(4, 4), "CIR0");
}

TEST(TfliteWrite, AStringThatOthersShareKeepsItsText) {
  Builder b;
  const Ref name = b.String("shared_text");
  const Ref signature =
      b.Table({{0, b.List({b.Table({{0, name}})})}, {2, b.String("key")}});
  const std::string model =
      b.Model({b.Chain({b.Tensor(nullptr, {{kTensorName, name}})})},
              {{kModelSignatures, b.List({signature})}});
  EXPECT_THAT(NamesOf(ValueOrDie(ReadTflite(WithNames(model, {{0, "x"}}))),
                      HolderKind::kSignature),
              ElementsAre("key", "shared_text"));
}

TEST(TfliteWrite, AStringThatAnUnknownFieldLeadsToKeepsItsText) {
  const std::string renamed =
      WithNames(TfliteCases()["unknown_fields"], {{0, "a"}, {1, "b"}});
  EXPECT_THAT(renamed, HasSubstr("borrowed"));
  EXPECT_THAT(renamed, Not(HasSubstr("own_name")));
}

TEST(TfliteWrite, ANameThatIsAlsoWeightsIsNotOverwritten) {
  Builder b;
  const Ref both = b.String("12345678");
  const std::string model = b.Model(
      {b.Chain({b.Tensor(nullptr, {{kTensorName, both},
                                   {kTensorBuffer, b.Buffer({{0, both}})}})})});
  EXPECT_THAT(WithNames(model, {{0, "x"}}), HasSubstr("12345678"));
}

TEST(TfliteWrite, SpareRoomEndsWhereAnUnknownObjectStarts) {
  Builder b;
  const std::string unknown(255, 'u');  // Its length starts as spare room does.
  const Ref neighbour = b.String(unknown);
  const Ref name = b.String("abc");
  const std::string model = b.Model(
      {b.Chain({b.Tensor(nullptr, {{kTensorName, name}})})}, {{15, neighbour}});
  ASSERT_THAT(model, HasSubstr(std::string("abc\0\xFF", 5)));
  EXPECT_THAT(WithNames(model, {{0, "abcd"}}),
              HasSubstr(std::string("\xFF\0\0\0", 4) + unknown));
}

TEST(TfliteWrite, ATensorWithNoNameFieldGetsOne) {
  const std::string fixed =
      ValueOrDie(RunOnBytes(NoNameFieldModel(), NameFixPass())).model;
  const Module module = ValueOrDie(ReadTflite(fixed));
  EXPECT_THAT(NamesOf(module, HolderKind::kValue),
              ElementsAre("in", "initializer", "out"));
  EXPECT_THAT(NamesOf(module, HolderKind::kGraph), ElementsAre("main"));
}

TEST(TfliteWrite, AnUnknownFieldIsCopiedOnlyIfItCannotBeAnOffset) {
  const std::string renamed =
      WithNames(NoNameFieldModel(0x44434241), {{1, "w"}});
  EXPECT_LT(renamed.find("ABCD"), renamed.rfind("ABCD"));
  EXPECT_THAT(TryRename(NoNameFieldModel(8), {{1, "w"}}),
              FailsWith("its field 20 is unknown and may be an offset"));
  EXPECT_THAT(TryRename(NoNameFieldModel(8), {{0, "needs_no_copy"}}), IsOk());
}

TEST(TfliteWrite, OutsideDataStaysWhereItIsIfItCan) {
  EXPECT_EQ(
      WithNames(OutsideDataModel(), {{0, "a_longer_name"}}).find("WEIGHTS!"),
      1024);
}

TEST(TfliteWrite, OutsideDataMovesByItsAlignmentWhenTablesGoInFront) {
  const size_t position =
      WithNames(OutsideDataModel(nullptr), {{0, "x"}}).find("WEIGHTS!");
  EXPECT_GT(position, 1024);
  EXPECT_EQ(position % 1024, 0);
}

TEST(TfliteWrite, NamesGoBeforeOutsideDataWhereTheEndIsOutOfReach) {
  constexpr uint64_t kReach = 100'000;
  const std::string model =
      WithZip(OutsideDataModel() + std::string(2 * kReach, '\0'), {{"a", "b"}});
  const std::string once =
      ValueOrDie(TryRename(model, {{0, "a_longer_name"}}, kReach));
  EXPECT_EQ(once.find("WEIGHTS!"), 1024 + 65536);
  EXPECT_EQ(ReadZipStrictly(once), ReadZipStrictly(model));
  const std::string twice =
      ValueOrDie(TryRename(once, {{0, "a_still_longer_name"}}, kReach));
  EXPECT_EQ(twice.size(), once.size());
  EXPECT_EQ(ValueOrDie(TryRename(twice, {{0, "input"}}, kReach)), model);
  // An annex at the end moves when it no longer fits there.
  EXPECT_EQ(ValueOrDie(TryRename(WithNames(model, {{0, "at_the_end"}}),
                                 {{0, "a_longer_name"}}, kReach)),
            once);
}

TEST(TfliteWrite, RefusesToPassTheFlatBuffersLimit) {
  const std::string model = IfModel();
  EXPECT_THAT(TryRename(model, {{0, std::string(99, 'n')}}, model.size() + 50),
              FailsWith("FlatBuffer's limit"));
  EXPECT_THAT(TryRename(model, {{0, "short"}}, model.size()), IsOk());
}

TEST(TfliteWrite, RefusesToMoveWhatACustomOperatorMayFindByPosition) {
  const std::string stray = OutsideDataModel(nullptr) + "unexplained";
  EXPECT_THAT(TryRename(stray, {{0, "x"}}),
              FailsWith("a custom operator may find them by their position"));
  EXPECT_EQ(WithNames(stray, {{1, "a_longer_name"}}).find("unexplained"),
            stray.find("unexplained"));

  Builder b;
  const Ref dispatch =
      b.Custom("DISPATCH_OP", {0}, {}, {{5, b.Bytes("another form")}});
  EXPECT_THAT(
      TryRename(
          b.Model({b.Subgraph("g", {b.Tensor(nullptr)}, {0}, {}, {dispatch})}),
          {{0, "x"}}),
      FailsWith("options of an unknown form"));
}

TEST(TfliteWrite, TakesOutNoZipThatWouldLeaveAnotherBehind) {
  const std::string once = WithZip(IfModel(), {{"labels.txt", "cat"}});
  for (const size_t lost : {0, 22}) {
    const std::string twice =
        WithZip(once.substr(0, once.size() - lost), {{"more.txt", "dog"}});
    for (const std::string& model :
         {twice, WithNames(twice, {{0, std::string(99, 'n')}})}) {
      Module module = ValueOrDie(ReadTflite(model));
      ASSERT_THAT(AnonymizePass().Run(module), IsOk());
      EXPECT_THAT(WriteTflite(module), FailsWith("all or part of another"));
    }
  }
}

TEST(TfliteWrite, TheZipsOffsetsComeOutExact) {
  const ZipFiles files = {{"labels.txt", "cat\ndog\n"},
                          {"vocabulary.txt", "a"}};
  for (const ZipStyle& style :
       {ZipStyle{false, false, ""}, ZipStyle{true, false, ""},
        ZipStyle{false, true, ""}, ZipStyle{true, true, ""}}) {
    for (const Renames& renames : {Renames{{0, "i"}}, Renames{{0, "longer"}},
                                   Renames{{1, "in_a_new_field"}}}) {
      EXPECT_EQ(ReadZipStrictly(WithNames(
                    WithZip(NoNameFieldModel(), files, style), renames)),
                files);
    }
  }
  EXPECT_EQ(ReadZipStrictly(
                WithNames(WithZip(IfModel(), {}), {{0, std::string(99, 'n')}})),
            ZipFiles());
  const std::string commented =
      WithNames(WithZip(NoNameFieldModel(), files, {false, false, "hello"}),
                {{0, "longer"}});
  EXPECT_THAT(commented, testing::EndsWith("hello"));
  EXPECT_EQ(ReadZipStrictly(commented.substr(0, commented.size() - 5)), files);
}

TEST(TfliteWrite, RefusesAllEditsButThoseOfNames) {
  Module module = ValueOrDie(ReadTflite(IfModel()));
  EXPECT_THAT(WriteOnnx(module), FailsWith("ONNX has no signatures"));
  module.SetName(NodeId(0), "choice");
  EXPECT_THAT(WriteTflite(module), FailsWith("an operator cannot have a name"));
  module.SetName(NodeId(0), "");
  module.SetAttribute(NodeId(0), "then_subgraph_index", int64_t{2});
  EXPECT_THAT(WriteTflite(module), FailsWith("more than names was edited"));
  EXPECT_THAT(WriteTflite(Module()), FailsWith("not read from such a file"));
}

TEST(TfliteWrite, WeightsInAnotherFileAreReadAndGoWithTheModel) {
  Builder b;
  const ScratchFolder folder;
  const Ref external = b.Table({{0, 77}, {2, int64_t{2}}, {3, int64_t{8}}});
  const std::string model =
      b.Model({b.Chain({b.Tensor("w", {{10, 77}})})},
              {{8, b.List({b.Table({{0, b.String("w.bin")}})})},
               {9, b.List({external})}});
  folder.Write("a/w.bin", "..12345678..");
  folder.Write("b/other", "");
  const Module module =
      ValueOrDie(ReadTfliteFile(folder.Write("a/m.tflite", model)));
  std::string storage;
  EXPECT_EQ(ValueOrDie(module.TensorBytes(TensorId(0), storage)), "12345678");
  ASSERT_THAT(WriteTfliteFile(module, folder.Path("b/m.tflite")), IsOk());
  EXPECT_EQ(folder.Read("b/w.bin"), "..12345678..");
}

}  // namespace
}  // namespace namekeep::tflite_write_test
