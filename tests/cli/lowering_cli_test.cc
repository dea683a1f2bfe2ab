#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/tests/support/program_fixture.h"
#include "namekeep/tests/support/tflite_bytes.h"
#include "namekeep/tests/support/tflite_cases.h"

namespace namekeep {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class LoweringCli : public ProgramTest {
 protected:
  LoweringCli() {
    tflite_bytes::Builder b;
    folder_.Write(
        "m.tflite",
        b.Model(
            {b.Chain({b.Tensor("in:0"), b.Tensor("t"), b.Tensor("t"),
                      b.Tensor(nullptr)}),
             b.Chain({b.Tensor("p"), b.Tensor("q")})},
            {{tflite_bytes::kModelSignatures,
              b.List({b.Signature("first", 0, {{"x", 0}}, {{"y", 3}}),
                      b.Signature("second", 1, {{"u", 0}}, {{"v", 1}})})}}));
  }

  std::string Values(const std::string& model) {
    return Run("$1 list " + model +
               " | awk '$2 != \"node\" && $2 != \"graph\" {printf \"%s \", "
               "$1}'")
        .out;
  }
};

TEST_F(LoweringCli, FixesNamesAndTellsWhatIsLeftOut) {
  EXPECT_THAT(Run("$1 convert m.tflite -o m.onnx").err,
              AllOf(HasSubstr("TFLite to ONNX"),
                    HasSubstr("--signature KEY chooses another: \"second\""),
                    HasSubstr("--from-signature")));
  EXPECT_EQ(Values("m.onnx"), "in:0 ADD_output_0 t t_1 ");
  Run("$1 check --strict m.onnx");
  Run("$1 opt m.tflite --passes "
      "keep-entry,fix,tfl-to-nn,nn-to-canon,canon-to-onnx -o o.onnx && cmp "
      "m.onnx o.onnx");
}

TEST_F(LoweringCli, UsesASignaturesNamesAndRecordsThem) {
  Run("$1 convert m.tflite --signature second --from-signature -o m.onnx "
      "--map-out map.json");
  EXPECT_EQ(Values("m.onnx"), "u v ");
  folder_.Write("names.txt", "q\np\n");
  EXPECT_EQ(Run("$1 remap names.txt --map map.json -o -").out, "v\nu\n");
  Run("$1 rename m.onnx --map map.json --reverse -o back.onnx");
  EXPECT_EQ(Values("back.onnx"), "p q ");
}

TEST_F(LoweringCli, EachStepWorksFromText) {
  Run("$1 opt m.tflite --passes keep-entry,fix -o 0.ir && $1 opt 0.ir --passes "
      "tfl-to-nn -o 1.ir && "
      "$1 opt 1.ir --passes nn-to-canon -o 2.ir && $1 opt 2.ir --passes "
      "canon-to-onnx -o 3.onnx");
  Run("$1 convert m.tflite -o m.onnx && cmp m.onnx 3.onnx");
}

TEST_F(LoweringCli, RefusesAndWritesNothing) {
  folder_.Write("if.tflite", IfModel());
  ExpectRefusal("$1 convert if.tflite -o m.onnx --map-out map.json",
                "if.tflite: not supported: the operator IF");
  ExpectRefusal("$1 convert m.tflite --signature third -o m.onnx",
                "the model has \"first\", \"second\"");
  ExpectRefusal("$1 convert m.tflite --from-signature -o m.ir",
                "only for TFLite");
  ExpectRefusal(
      "$1 opt m.tflite --passes fix,tfl-to-nn,nn-to-canon,canon-to-onnx",
      "keep-entry");
  ExpectRefusal("$1 opt m.tflite --passes tfl-to-nn -o n.tflite", "cannot");
}

}  // namespace
}  // namespace namekeep
