// Runs the real program's renaming commands. In each command, $1 is namekeep.

#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/program_fixture.h"
#include "namekeep/tests/support/scratch_folder.h"
#include "nlohmann/json.hpp"

namespace namekeep {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
using ::testing::AllOf;
using ::testing::HasSubstr;

std::string Chain(Text middle, Text in = "in", Text node = "/fc/Neg") {
  return ModelOf(
      Bytes(1, Bytes(1, in) + Bytes(2, middle) + Bytes(3, node) +
                   Bytes(4, "Neg")) +
      Bytes(1, Bytes(1, middle) + Bytes(2, "out") + Bytes(4, "Abs")) +
      Bytes(2, "g") + ValueInfo(in, TensorType(), 11) +
      ValueInfo("out", TensorType(), 12));
}

class RenameCli : public ProgramTest {
 protected:
  RenameCli() { folder_.Write("m.onnx", Chain("17")); }
};

TEST_F(RenameCli, TakesNamesWithAnyPunctuation) {
  for (const std::string name : {"a=b", "a:0", "/a/b", "a,b", "a b", "[a,b]",
                                 "{}", "%%", "-a", "a=", "=a"}) {
    Run("$1 rename --set '17=" + name + "' m.onnx -o a.onnx");
    EXPECT_EQ(folder_.Read("a.onnx"), Chain(name));
    Run("$1 rename --set '" + name + "=x=y' a.onnx -o b.onnx");
    EXPECT_EQ(folder_.Read("b.onnx"), Chain("x=y"));
    Run("$1 rename --pair '" + name + "' 17 a.onnx -o b.onnx");
    EXPECT_EQ(folder_.Read("b.onnx"), Chain("17"));
  }
}

TEST_F(RenameCli, DoesNotGuessWhereTheOldNameEnds) {
  folder_.Write("a.onnx", Chain("a=b", "a"));
  ExpectRefusal("$1 rename a.onnx --set a=b=c -o b.onnx", "use --pair");
}

TEST_F(RenameCli, CombinesRulesOfEverySort) {
  Run(R"($1 rename m.onnx --in-place --set-input 0=x --regex '^/fc/(.*)' '\1' --prefix p --set-output 0=out --kind node --kind value)");
  EXPECT_EQ(folder_.Read("m.onnx"), Chain("p17", "x", "Neg"));
  Run("$1 rename m.onnx --in-place --regex '^p' '' --keep-interface --scope "
      "main");
  EXPECT_EQ(folder_.Read("m.onnx"), Chain("17", "x", "Neg"));
}

TEST_F(RenameCli, EveryCommandsMapLeadsBack) {
  for (const std::string command :
       {"rename --prefix p", "legalize --profile c", "legalize --max-length 2",
        "autoname", "anonymize", "fix"}) {
    Run("$1 " + command + " m.onnx -o a.onnx --map-out map.json");
    EXPECT_NE(folder_.Read("a.onnx"), Chain("17")) << command;
    Run("$1 rename a.onnx --map map.json --reverse -o b.onnx");
    EXPECT_EQ(folder_.Read("b.onnx"), Chain("17")) << command;
    EXPECT_THAT(Run("$1 " + command + " --help").out, HasSubstr("Example"));
  }
}

TEST_F(RenameCli, ADryRunWritesNoMapEither) {
  const std::vector<std::string> entries = folder_.Entries();
  const auto report = nlohmann::json::parse(
      Run("$1 anonymize m.onnx --dry-run -o a.onnx --map-out map.json --json")
          .out);
  EXPECT_EQ(report["renames"][0]["old"], "in");
  EXPECT_EQ(report["written"], false);
  EXPECT_EQ(folder_.Entries(), entries);
}

TEST_F(RenameCli, MapsGoThroughPipes) {
  folder_.Write("list.txt", "17\n");
  EXPECT_EQ(Run("$1 rename m.onnx --prefix p -o a.onnx --map-out - | $1 remap "
                "list.txt --map - -o -")
                .out,
            "p17\n");
}

TEST_F(RenameCli, RefusesBadRequestsAndWritesNothing) {
  folder_.Write("bad.csv", "in,x\n17\n");
  folder_.Write("good.csv", "in,x\n");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"rename", "give a rule"},
      {"rename --set in", "OLD=NEW"},
      {"rename --set in=x,out=y", "several rules"},
      {"rename --pair in --dry-run", "a value is missing before --dry-run"},
      {"rename --set-input first=x", "N=NEW"},
      {"rename --prefix ''", "prefix is empty"},
      {"rename --regex '(' x", "not valid RE2"},
      {"rename --set inn=x", "did you mean \"in\""},
      {"rename --set in=out", "both be called"},
      {"rename --prefix p --reverse", "need --map"},
      {"rename --prefix p --kind edge", "--kind"},
      {"rename --map none.csv", "none.csv"},
      {"rename --map bad.csv", "bad.csv: line 2"},
      {"legalize", "--profile"},
      {"legalize --profile cobol", "--profile"},
      {"legalize --max-length 0", "--max-length"},
  };
  for (const auto& [command, cause] : cases) {
    ExpectRefusal("$1 " + command + " m.onnx -o a.onnx --map-out map.json",
                  cause);
  }
  ExpectRefusal("$1 anonymize m.onnx -o a.onnx --map-out ./a.onnx",
                "overwrite the model");
  ExpectRefusal("$1 anonymize m.onnx -o a.onnx --map-out m.onnx",
                "overwrite the model");
  ExpectRefusal("$1 anonymize m.onnx --in-place --map-out none/map.json",
                "none/map.json");
  ExpectRefusal("$1 anonymize m.onnx --in-place --map-out /dev/full",
                "/dev/full");
  ExpectRefusal("$1 anonymize m.onnx -o /dev/full --map-out map.json",
                "/dev/full");
  ExpectRefusal("$1 rename m.onnx --map good.csv -o good.csv",
                "overwrite the map");
  ExpectRefusal("$1 rename m.onnx --map good.csv -o a.onnx --map-out good.csv",
                "overwrite the map");
  folder_.Write("e.onnx", Model(Bytes(5, ExternalTensor("out", "weights"))));
  folder_.Write("weights", "12345678");
  folder_.Write("to/file", "");
  for (const std::string path : {"weights", "to/weights"}) {
    ExpectRefusal("$1 anonymize e.onnx -o to/a.onnx --map-out " + path,
                  "external data");
  }
  ExpectRefusal("$1 remap bad.csv -o a.txt", "--map");
  ExpectRefusal("$1 remap m.onnx --map good.csv -o a.txt", "binary");
}

TEST_F(RenameCli, CheckWithAProfileReportsWhatLegalizeRepairs) {
  Run("$1 check m.onnx");
  const ProcessResult result = Run("$1 check m.onnx --profile c", 1);
  EXPECT_THAT(
      result.out,
      HasSubstr("value name \"17\" starts with a digit [illegal-name]"));
  EXPECT_THAT(result.err, HasSubstr("`namekeep legalize` repairs 2"));
  Run("$1 legalize m.onnx --profile c --in-place && $1 check m.onnx --profile "
      "c");
  Run("$1 check m.onnx --max-length 3", 1);
}

TEST_F(RenameCli, RemapListsWhatItCouldNotPlace) {
  folder_.Write("table",
                "TRT-8601-EntropyCalibration2\nin: 1\n17: 2\nghost: 3\n");
  Run("$1 rename m.onnx --set in=x -o a.onnx --map-out map.json");
  const auto report = nlohmann::json::parse(
      Run("$1 remap table --map map.json --dry-run --json").out);
  EXPECT_EQ(report["renames"],
            nlohmann::json::parse(R"([{"old": "in", "new": "x", "line": 2}])"));
  EXPECT_EQ(report["diagnostics"][0]["name"], "ghost");
  EXPECT_THAT(
      Run("$1 remap table --map map.json --in-place").err,
      AllOf(HasSubstr("line 4: \"ghost\""),
            HasSubstr("renamed 1 of 3 names (tensorrt); could not place 1")));
  EXPECT_EQ(folder_.Read("table"),
            "TRT-8601-EntropyCalibration2\nx: 1\n17: 2\nghost: 3\n");
}

}  // namespace
}  // namespace namekeep
