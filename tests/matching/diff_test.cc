#include "namekeep/matching/diff.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/matching/restore.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/ir_texts.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/name_cases.h"
#include "namekeep/tests/support/netdef_cases.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/tflite_bytes.h"
#include "namekeep/tests/support/tflite_cases.h"

namespace namekeep::diff_test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::string_view kText =
    R"(graph(%x : Float("n", "n"), %z : Float("m", 2)):
  %w = namekeep::initializer[value=tensor(Float(2), [1, 2])]()
  %a = onnx::Add(%x, %w)
  %dead = onnx::Neg(%z)
  %b = onnx::LeakyRelu[alpha=0.5](%z)
  %y = onnx::Sub(%a, %b) # namekeep: name "sub"
  return (%y))";

// The verdict, and then each item.
std::vector<std::string> DiffAfter(
    std::initializer_list<std::pair<std::string_view, std::string_view>>
        edits) {
  const Module first = ValueOrDie(ParseIr(kText));
  const Module second = ValueOrDie(ParseIr(absl::StrReplaceAll(kText, edits)));
  const auto name = [](const Module& module, Holder holder) {
    return holder.node().valid()
               ? module.op(holder.node())
               : module.names().text(internal::NameOf(module, holder));
  };
  const ModuleDiff diff = Diff(first, second);
  std::vector<std::string> items = {std::string(DiffVerdictName(diff.verdict))};
  for (const HolderPair& pair : diff.renamed) {
    items.push_back(
        absl::StrCat(name(first, pair.first), ">", name(second, pair.second)));
  }
  for (const ChangedPair& pair : diff.changed) {
    items.push_back(absl::StrCat(name(first, pair.first), ": ", pair.what));
  }
  for (const Holder holder : diff.removed) {
    items.push_back(absl::StrCat("-", name(first, holder)));
  }
  for (const Holder holder : diff.added) {
    items.push_back(absl::StrCat("+", name(second, holder)));
  }
  return items;
}

TEST(Diff, IgnoresTheOrderOfNodesAndAStatedDefault) {
  EXPECT_THAT(DiffAfter({}), ElementsAre("identical"));
  EXPECT_THAT(
      DiffAfter({{"  %a = onnx::Add(%x, %w)\n", ""},
                 {"  %y =", "  %a = onnx::Add[broadcast=0](%x, %w)\n  %y ="}}),
      ElementsAre("identical"));
}

TEST(Diff, ListsRenamesOfEveryKind) {
  EXPECT_THAT(
      DiffAfter(
          {{"%a", "%b"}, {"%b", "%a"}, {"\"n\"", "\"k\""}, {"sub", "minus"}}),
      ElementsAre("names-only", "a>b", "b>a", "Sub>Sub", "n>k"));
}

TEST(Diff, SaysWhatChanged) {
  EXPECT_THAT(DiffAfter({{"[1, 2]", "[1, 3]"}}),
              ElementsAre("different", "w: the data"));
  EXPECT_THAT(DiffAfter({{"0.5", "0.25"}}),
              ElementsAre("different", "LeakyRelu: the attribute \"alpha\""));
  EXPECT_THAT(DiffAfter({{"(%a, %b)", "(%b, %a)"}}),
              ElementsAre("different", "Sub: input 0"));
  EXPECT_THAT(DiffAfter({{"\"m\", 2", "\"m\", 3"}}),
              ElementsAre("different",
                          "z: the type, from float32[m,2] to float32[m,3]"));
  EXPECT_THAT(DiffAfter({{"onnx::Neg", "onnx::Abs"}, {"%dead", "%gone"}}),
              ElementsAre("different", "-Neg", "-dead", "+Abs", "+gone"));
}

TEST(Diff, NeedsDimensionsToBeRenamedOneToOne) {
  EXPECT_EQ(DiffAfter({{"\"m\"", "\"n\""}}).front(), "different");
  EXPECT_EQ(DiffAfter({{"\"n\", \"n\"", "\"n\", \"k\""}}).front(), "different");
}

TEST(Diff, ComparesWeightsHoweverTheyAreStored) {
  using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
  const auto model = [](uint32_t field) {
    return ValueOrDie(
        ReadOnnx(Model(Node("Add", "in w", "out", "") +
                       Bytes(5, Int(1, 2) + Int(2, 1) + Bytes(8, "w") +
                                    Bytes(field, Floats({1, 2}))))));
  };
  EXPECT_EQ(Diff(model(4), model(9)).verdict, DiffVerdict::kIdentical);
}

TEST(Diff, WarnsOfDataThatItCannotRead) {
  const Module module =
      ValueOrDie(ParseIr(absl::StrReplaceAll(kText, {{"[1, 2]", "..."}})));
  EXPECT_EQ(Codes(Diff(module, module).diagnostics, Severity::kWarning),
            "not-compared not-compared");
}

TEST(Diff, SeesAChangedScale) {
  const auto model = [](int32_t scale_bits) {
    tflite_bytes::Builder b;
    return ValueOrDie(ReadTflite(b.Model({b.Chain(
        {b.Tensor("a"),
         b.Tensor("b", {{4, b.Table({{2, b.Ints({scale_bits})}})}})})})));
  };
  EXPECT_EQ(Diff(model(1), model(1)).verdict, DiffVerdict::kIdentical);
  EXPECT_EQ(Diff(model(1), model(2)).verdict, DiffVerdict::kDifferent);
}

void ExpectEveryNameToComeBack(
    const std::function<Module()>& read,
    DiffVerdict if_changed = DiffVerdict::kNamesOnly) {
  const Module original = read();
  Module module = read();
  const bool changed = ValueOrDie(AnonymizePass().Run(module)).changed;
  EXPECT_EQ(Diff(original, module).verdict,
            changed ? if_changed : DiffVerdict::kIdentical)
      << PrintIr(original);
  ASSERT_THAT(RestorePass(original).Run(module), IsOk());
  EXPECT_EQ(PrintIr(module), PrintIr(original));
  EXPECT_THAT(Diff(original, module).renamed, IsEmpty());
}

TEST(Diff, SeesOnlyNamesAfterAnonymizingAnyAwkwardModel) {
  for (const std::string& model : NameCaseModels()) {
    ExpectEveryNameToComeBack([&] { return ValueOrDie(ReadOnnx(model)); });
  }
  for (const auto& entry : TfliteCases()) {
    ExpectEveryNameToComeBack(
        [&] { return ValueOrDie(ReadTflite(entry.second)); });
  }
  for (const auto& entry : NetDefCases()) {
    ExpectEveryNameToComeBack(
        [&] { return ValueOrDie(ReadNetDefText(entry.second)); });
  }
  // It elides a tensor.
  ExpectEveryNameToComeBack([] { return ValueOrDie(ParseIr(ExtendedText())); },
                            DiffVerdict::kInconclusive);
}

// Few kinds and few constants, so that many nodes are equal or dead.
Module RandomGraph(uint32_t seed, bool is_shuffled) {
  std::mt19937 random(seed);
  std::vector<std::string> lines;
  const auto earlier = [&](size_t count) {
    return absl::StrCat("later(%v", random() % count, ")");
  };
  for (size_t i = 1; i < 16; ++i) {
    const std::vector<std::string> choices = {
        absl::StrCat("Constant[value=tensor(Long(), [", random() % 2, "])]()"),
        "Identity(" + earlier(i) + ")", "Relu(" + earlier(i) + ")",
        "Add(" + earlier(i) + ", " + earlier(i) + ")"};
    lines.push_back(
        absl::StrCat("%v", i, " = onnx::", choices[random() % choices.size()]));
  }
  if (is_shuffled) std::shuffle(lines.begin(), lines.end(), random);
  return ValueOrDie(ParseIr(absl::StrCat(
      "graph(%v0):\n", absl::StrJoin(lines, "\n"), "\nreturn (%v15, %v14)")));
}

TEST(Diff, FindsTheSameStructureInAnyOrder) {
  for (uint32_t seed = 0; seed < 500; ++seed) {
    Module shuffled = RandomGraph(seed, true);
    EXPECT_EQ(Diff(RandomGraph(seed, false), shuffled).verdict,
              DiffVerdict::kIdentical);
    ASSERT_THAT(AnonymizePass().Run(shuffled), IsOk());
    EXPECT_EQ(Diff(RandomGraph(seed, false), shuffled).verdict,
              DiffVerdict::kNamesOnly)
        << PrintIr(RandomGraph(seed, false));
  }
}

}  // namespace
}  // namespace namekeep::diff_test
