#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/tests/support/program_fixture.h"
#include "namekeep/tests/support/scratch_folder.h"
#include "namekeep/tests/support/status_checks.h"
#include "namekeep/tests/support/tflite_bytes.h"
#include "namekeep/tests/support/tflite_cases.h"
#include "namekeep/tests/support/tflite_contents.h"
#include "namekeep/tests/support/zip_bytes.h"

namespace namekeep {
namespace {

using namespace tflite_bytes;  // NOLINT(google-build-using-namespace)
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class TfliteCli : public ProgramTest {
 protected:
  TfliteCli() { folder_.Write("if.tflite", IfModel()); }

  // After `command`, of the main graph for values.
  std::vector<std::string> NamesAfter(const std::string& command,
                                      HolderKind kind = HolderKind::kValue) {
    Run("$1 " + command + " -o out");
    const Module module = ValueOrDie(ReadTflite(folder_.Read("out")));
    std::vector<std::string> names = NamesOf(module, kind);
    if (kind == HolderKind::kValue) {
      names.resize(std::min<size_t>(names.size(), 3));
    }
    return names;
  }

  // A chain "a", "b", "c" with one signature for each pair of lists.
  void WriteSignatures(
      const std::vector<std::pair<Builder::Ends, Builder::Ends>>& signatures) {
    Builder b;
    std::vector<Ref> tables;
    tables.reserve(signatures.size());
    for (const auto& [inputs, outputs] : signatures) {
      tables.push_back(b.Signature("run", 0, inputs, outputs));
    }
    folder_.Write(
        "m.tflite",
        b.Model({b.Chain({b.Tensor("a"), b.Tensor("b"), b.Tensor("c")})},
                {{kModelSignatures, b.List(tables)}}));
  }
};

TEST_F(TfliteCli, ListShowsBothInterfacesSideBySide) {
  EXPECT_EQ(
      Run("$1 list if.tflite --interface").out,
      "serving_default_flag:0\tinput\tmain\tbool\t[2]\t\tflag "
      "(serving_default)\n"
      "serving_default_x:0\tinput\tmain\tfloat32\t[2]\t\tx (serving_default)\n"
      "StatefulPartitionedCall:1\toutput\tmain\tfloat32\t[2]\t\tlogits "
      "(serving_default)\n");
  EXPECT_THAT(
      Run("$1 list if.tflite --json").out,
      AllOf(HasSubstr(
                R"({"key":"serving_default","role":"output","name":"logits"})"),
            HasSubstr("tfl::IF"),
            HasSubstr(R"("name":"serving_default","kind":"signature")")));
}

TEST_F(TfliteCli, EverySignaturesSubgraphIsInterface) {
  Builder b;
  const auto chain = [&](const char* in, const char* out) {
    return b.Chain({b.Tensor(in), b.Tensor(out), b.Tensor(out)});
  };
  folder_.Write("m.tflite",
                b.Model({chain("a", "b"), chain("c", "d"), chain("e", "f")},
                        {{kModelSignatures,
                          b.List({b.Signature("second", 1, {}, {})})}}));
  EXPECT_EQ(Run("$1 list m.tflite --interface | cut -f1 | xargs").out,
            "a b c d\n");
  Run("$1 fix m.tflite --in-place && $1 rename m.tflite --prefix p "
      "--keep-interface --in-place");
  EXPECT_THAT(
      NamesOf(ValueOrDie(ReadTflite(folder_.Read("m.tflite"))),
              HolderKind::kValue),
      ElementsAre("a", "pb_1", "b", "c", "pd_1", "d", "pe", "pf", "pf_1"));
}

TEST_F(TfliteCli, FromSignatureRanksBetweenNamesAndRewrites) {
  EXPECT_THAT(NamesAfter("rename if.tflite --from-signature"),
              ElementsAre("flag", "x", "logits"));
  EXPECT_THAT(
      NamesAfter(
          "rename if.tflite --from-signature --set-input 1=image --prefix p/"),
      ElementsAre("flag", "image", "logits"));
  EXPECT_THAT(folder_.Read("out"), HasSubstr("p/argument"));
}

TEST_F(TfliteCli, FromSignatureRefusesACollisionOrNoSignature) {
  WriteSignatures({{{{"x", 0}}, {{"x", 2}}}});
  ExpectRefusal("$1 rename m.tflite --from-signature -o out",
                "would both be called \"x\"");
  EXPECT_THAT(NamesAfter("rename m.tflite --from-signature --set-output 0=y"),
              ElementsAre("x", "b", "y"));
  WriteSignatures({});
  ExpectRefusal("$1 rename m.tflite --from-signature -o out",
                "the model has no signature");
}

TEST_F(TfliteCli, FromSignatureWarnsOfATensorWithTwoNames) {
  WriteSignatures({{{}, {{"first", 2}, {"second", 2}}}});
  EXPECT_THAT(Run("$1 rename m.tflite --from-signature -o out").err,
              HasSubstr("[ambiguous-signature]"));
  EXPECT_THAT(NamesAfter("rename m.tflite --from-signature"),
              ElementsAre("a", "b", "first"));
}

TEST_F(TfliteCli, KindSignatureRenamesTheSignaturesOwn) {
  const auto after = [&](const std::string& rules) {
    return NamesAfter("rename if.tflite --kind signature " + rules,
                      HolderKind::kSignature);
  };
  EXPECT_THAT(after("--prefix p_"),
              ElementsAre("serving_default", "p_flag", "p_x", "p_logits"));
  EXPECT_THAT(after("--set serving_default=infer --set x=flag --set flag=x"),
              ElementsAre("infer", "x", "flag", "logits"));
  EXPECT_THAT(after("--set-input 1=logits"),
              ElementsAre("serving_default", "flag", "logits", "logits"));
  EXPECT_THAT(folder_.Read("out"), HasSubstr("serving_default_x:0"));
  ExpectRefusal(
      "$1 rename if.tflite --kind signature --set x=flag -o no",
      "signature \"x\" (main, signature 0, input 1) would both be called");
  ExpectRefusal("$1 rename if.tflite --set x=image -o no",
                "use --kind signature");
}

TEST_F(TfliteCli, LegalizeLeavesSignaturesUnlessAsked) {
  WriteSignatures({{{{"x:0", 0}}, {}}});
  EXPECT_THAT(
      NamesAfter("legalize m.tflite --profile c", HolderKind::kSignature),
      ElementsAre("run", "x:0"));
  Run("$1 check out --profile c");
  EXPECT_THAT(NamesAfter("legalize m.tflite --profile c --kind signature",
                         HolderKind::kSignature),
              ElementsAre("run", "x_0"));
}

TEST_F(TfliteCli, CheckFindsAndFixRepairsTensorNames) {
  Builder b;
  const int32_t one = b.Buffer("11111111");
  const int32_t two = b.Buffer("22222222");
  folder_.Write("m.tflite",
                b.Model({b.Subgraph(
                    "g",
                    {b.Tensor(nullptr), b.Tensor("w", {{kTensorBuffer, one}}),
                     b.Tensor("w", {{kTensorBuffer, two}}), b.Tensor("")},
                    {0}, {3}, {b.Operator(kAdd, {0, 1, 2}, {3})})}));
  const ProcessResult checked = Run("$1 check m.tflite", 1);
  EXPECT_THAT(checked.out,
              AllOf(HasSubstr("[missing-name]"), HasSubstr("[duplicate-value]"),
                    Not(HasSubstr("note"))));
  EXPECT_THAT(checked.err,
              HasSubstr("3 errors, 0 warnings; `namekeep fix` repairs 3"));
  EXPECT_THAT(Run("$1 fix m.tflite -o out && $1 check out").err,
              Not(HasSubstr("warning")));
  EXPECT_THAT(
      NamesOf(ValueOrDie(ReadTflite(folder_.Read("out"))), HolderKind::kValue),
      ElementsAre("input", "w_1", "w", "ADD_output_0"));
}

TEST_F(TfliteCli, CheckReportsSignaturesThatFixLeaves) {
  WriteSignatures({{{{"x", 0}, {"x", 1}}, {{"x", 2}, {nullptr, 2}}}, {}});
  const ProcessResult checked = Run("$1 check m.tflite", 1);
  EXPECT_THAT(checked.out, AllOf(HasSubstr("[duplicate-signature]"),
                                 HasSubstr("[duplicate-signature-name]"),
                                 HasSubstr("[missing-signature-name]")));
  EXPECT_THAT(checked.err, HasSubstr("3 errors"));
  EXPECT_THAT(Run("$1 fix m.tflite -o out && cmp m.tflite out").err,
              HasSubstr("warning: signature key \"run\" is used twice"));
}

TEST_F(TfliteCli, AnonymizeErasesTheOldNames) {
  EXPECT_THAT(Run("$1 anonymize if.tflite -o out").err,
              HasSubstr("4 signature names"));
  for (const char* name :
       {"default_x", "Partitioned", "argument", "weights", "main", "_branch"}) {
    EXPECT_THAT(folder_.Read("out"), Not(HasSubstr(name)));
  }
}

TEST_F(TfliteCli, AnonymizeSaysWhereACopyRemains) {
  folder_.Write("m.tflite", WithZip(TfliteCases()["stateful"] + "a main part",
                                    {{"a.txt", "one cell"}}));
  EXPECT_THAT(
      Run("$1 anonymize m.tflite -o out").err,
      AllOf(
          HasSubstr("\"cell\" remains in the metadata \"notes\""),
          HasSubstr("\"cell\" remains in the associated files"),
          HasSubstr("\"running_state\" remains in a variable's shared name"),
          HasSubstr("\"main\" remains in bytes that no known field refers to"),
          HasSubstr("1 doc string")));
  folder_.Write("u.tflite", TfliteCases()["unknown_fields"]);
  EXPECT_THAT(Run("$1 anonymize u.tflite -o out").err,
              HasSubstr("\"borrowed\" remains in a string that another field"));
}

TEST_F(TfliteCli, AnonymizeTellsOfANameThatAnEarlierRenamingHadToLeave) {
  folder_.Write("m.tflite", TfliteCases()["unknown_fields"]);
  EXPECT_THAT(Run("$1 rename m.tflite --prefix p --in-place && $1 anonymize "
                  "m.tflite -o out")
                  .err,
              HasSubstr("1 earlier name, such as \"borrowed\""));
}

TEST_F(TfliteCli, FixGivesASignatureItsMissingKey) {
  Builder b;
  folder_.Write(
      "m.tflite",
      b.Model({b.Chain({b.Tensor("a")})},
              {{kModelSignatures, b.List({b.Signature(nullptr, 0, {}, {})})}}));
  Run("$1 check m.tflite", 1);
  EXPECT_THAT(NamesAfter("fix m.tflite", HolderKind::kSignature),
              ElementsAre("serving_default"));
}

TEST_F(TfliteCli, TheDescriptionCanBeStrippedButNotTheMetadata) {
  folder_.Write("m.tflite", TfliteCases()["stateful"]);
  Run("$1 anonymize m.tflite --strip-docs -o out");
  EXPECT_THAT(folder_.Read("out"), Not(HasSubstr("a counter")));
  ExpectRefusal("$1 anonymize m.tflite --strip-metadata -o no",
                "the metadata cannot be stripped");
}

TEST_F(TfliteCli, AValidationSubgraphKeepsItsName) {
  Builder b;
  folder_.Write("m.tflite",
                b.Model({b.Chain({b.Tensor("a")}),
                         b.Subgraph("VALIDATION:main", {}, {}, {})}));
  EXPECT_THAT(NamesAfter("anonymize m.tflite", HolderKind::kGraph),
              ElementsAre("g0", "VALIDATION:main"));
  EXPECT_THAT(NamesAfter("legalize m.tflite --profile c", HolderKind::kGraph),
              ElementsAre("main", "VALIDATION:main"));
  EXPECT_THAT(NamesAfter("rename m.tflite --kind graph --scope subgraph.1 "
                         "--set VALIDATION:main=other",
                         HolderKind::kGraph),
              ElementsAre("main", "other"));
  EXPECT_THAT(
      Run("$1 rename m.tflite --kind graph --set main=VALIDATION:x -o out").err,
      HasSubstr("changes what it is"));
}

TEST_F(TfliteCli, AutonameKnowsTheOperands) {
  Builder b;
  folder_.Write(
      "m.tflite",
      b.Model({b.Subgraph(
          "g",
          {b.Tensor("t0"),
           b.Tensor("t1", {{kTensorBuffer, b.Buffer("12345678")}}),
           b.Tensor("t2"), b.Tensor("t3")},
          {0}, {3},
          {b.Operator(kConv, {0, 1}, {2}), b.Operator(kAdd, {2, 2}, {3})})}));
  EXPECT_THAT(NamesAfter("autoname m.tflite"),
              ElementsAre("t0", "CONV_2D_weight", "CONV_2D_output_0"));
}

TEST_F(TfliteCli, ALongNameWithManyUsesIsFixedButNotPrinted) {
  Builder b;
  folder_.Write(
      "m.tflite",
      b.Model({b.Subgraph(
          "g", {b.Tensor(std::string(100000, 'n').c_str()), b.Tensor("y")}, {0},
          {1}, {b.Operator(kAdd, std::vector<int32_t>(10000), {1})})}));
  Run("$1 fix m.tflite -o out");
  ExpectRefusal("$1 convert m.tflite -o m.ir", "repeat names for 1000000001");
}

TEST_F(TfliteCli, TheFormatComesFromTheContentThenTheExtension) {
  Run("cp if.tflite misnamed.onnx && $1 check misnamed.onnx");
  Run("cat if.tflite | $1 fix - -o - | cmp - if.tflite");
  folder_.Write("bad.tflite", IfModel().replace(4, 4, "XXXX"));
  ExpectRefusal("$1 fix bad.tflite -o out",
                "bad.tflite: not a TFLite model: its identifier");
  ExpectRefusal("$1 fix if.tflite --format circle -o out",
                "not a Circle model");
  ExpectRefusal("$1 fix if.tflite --format onnx -o out",
                "this is a TFLite model");
  folder_.Write("cut.tflite", IfModel().substr(0, 400));
  ExpectRefusal("$1 fix cut.tflite --in-place", "cut off");
}

}  // namespace
}  // namespace namekeep
