#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/tests/support/netdef_cases.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/program_fixture.h"
#include "namekeep/tests/support/scratch_folder.h"

namespace namekeep {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ConvertCli : public ProgramTest {
 protected:
  ConvertCli() {
    using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
    folder_.Write("net.pbtxt", NetDefCases().at("reuse"));
    folder_.Write("predict.pbtxt",
                  NetOp("FC", "x w", "y") + NetEnds("x w", "y"));
    folder_.Write("init.pbtxt", NetOp("ConstantFill", "", "w") +
                                    NetOp("ConstantFill", "", "spare"));
    folder_.Write("m.onnx", Model(Initializer("w", std::vector<float>(100)) +
                                  Node("Add", "in w", "t", "n") +
                                  Node("Neg", "t", "t", "n") +
                                  Node("Neg", "t", "out", "")));
  }
};

TEST_F(ConvertCli, GoesAmongTheThreeForms) {
  Run("$1 convert net.pbtxt -o a.pb && $1 convert a.pb -o b.pbtxt && $1 "
      "convert b.pbtxt -o c.pb");
  EXPECT_EQ(folder_.Read("a.pb"), folder_.Read("c.pb"));
  Run("$1 convert a.pb -o d.ir && $1 convert d.ir -o e.pbtxt && $1 convert "
      "e.pbtxt -o f.ir");
  EXPECT_EQ(folder_.Read("d.ir"), folder_.Read("f.ir"));
  EXPECT_THAT(folder_.Read("e.pbtxt"),
              AllOf(HasSubstr("\"x.1\""), Not(HasSubstr("\"a.1\""))));
}

TEST_F(ConvertCli, KnowsAFormatByItsContent) {
  Run("$1 convert net.pbtxt --to netdef -o a && $1 convert a --to ir -o b");
  EXPECT_EQ(Run("$1 list --interface b").out,
            Run("$1 list --interface - < a").out);
  EXPECT_THAT(Run("$1 convert a --op-prefix c2:: --to ir -o -").out,
              HasSubstr("c2::bar"));
}

TEST_F(ConvertCli, TellsWhatTheTargetCannotHold) {
  EXPECT_THAT(
      Run("$1 convert m.onnx -o m.ir").err,
      AllOf(HasSubstr("elides the data of 1 tensor"), HasSubstr("[not-kept]")));
  folder_.Write("t.ir", "graph(%a : int):\n  return (%a)\n");
  EXPECT_THAT(Run("$1 convert t.ir -o t.pb").err,
              HasSubstr("types of 1 value"));
  ExpectRefusal("$1 convert m.ir -o back.onnx", "elided");
  ExpectRefusal("$1 convert m.ir -o back.pb", "elided");
}

TEST_F(ConvertCli, RefusesOtherPairs) {
  ExpectRefusal("$1 convert m.onnx -o m.tflite",
                "cannot convert ONNX to TFLite");
  ExpectRefusal("$1 convert net.pbtxt -o net.onnx",
                "cannot convert NetDef text to ONNX");
  ExpectRefusal("$1 convert net.pbtxt -o net.txt", "say which format");
}

TEST_F(ConvertCli, ShowsThePlaceOfAnErrorAndWritesNothing) {
  folder_.Write("bad.ir", "graph(%a):\n  return (%b)\n");
  EXPECT_THAT(Run("$1 convert bad.ir -o bad.pb", 2).err,
              AllOf(HasSubstr("bad.ir: line 2, column 11"), HasSubstr("^")));
  Run("test ! -e bad.pb");
  folder_.Write("empty.pbtxt", "");
  ExpectRefusal("$1 convert empty.pbtxt -o bad.pb", "is empty");
}

TEST_F(ConvertCli, RenamesAModelsTwoFilesTogether) {
  const std::string command =
      "$1 rename predict.pbtxt --init-net init.pbtxt -o p.pbtxt ";
  ExpectRefusal(command + "--set w=v", "--init-net-out");
  ExpectRefusal(command + "--set w=spare --init-net-out i.pbtxt", "\"spare\"");
  Run(command + "--set w=v --init-net-out i.pbtxt --map-out map.json");
  for (const char* file : {"p.pbtxt", "i.pbtxt"}) {
    EXPECT_THAT(folder_.Read(file),
                AllOf(HasSubstr("\"v\""), Not(HasSubstr("\"w\""))));
  }
  Run("$1 rename p.pbtxt --init-net i.pbtxt --map map.json --reverse "
      "--in-place");
  EXPECT_THAT(folder_.Read("i.pbtxt"), HasSubstr("\"w\""));
}

TEST_F(ConvertCli, OptRunsPassesInOrderWithTheirOptions) {
  const ProcessResult result =
      Run("$1 opt m.onnx --passes 'fix{keep-unnamed}, rename{set=t_1=\"a b\"}' "
          "--print-after-each --time-passes");
  EXPECT_THAT(result.out, HasSubstr("%\"a b\" = onnx::Neg(%t)"));
  EXPECT_THAT(result.err, AllOf(HasSubstr("# after name-fix\ngraph("),
                                HasSubstr("%t_1"), HasSubstr(" ms  rename")));
  Run("$1 opt m.onnx --passes fix -o a.onnx && $1 fix m.onnx -o b.onnx && cmp "
      "a.onnx b.onnx");
}

TEST_F(ConvertCli, OptListsPassesAndRefusesWhatItDoesNotKnow) {
  EXPECT_THAT(Run("$1 opt --list-passes").out,
              AllOf(HasSubstr("legalize"), HasSubstr("max-length=N")));
  ExpectRefusal("$1 opt m.onnx --passes legalise", "\"legalize\"");
  ExpectRefusal("$1 opt m.onnx --passes 'fix{uniq=model}'", "uniq");
  ExpectRefusal("$1 opt m.onnx --passes 'fix{unique=model'", "never closed");
}

}  // namespace
}  // namespace namekeep
