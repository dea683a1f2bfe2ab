// Runs the real program. In each command, $1 is namekeep.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/program_fixture.h"
#include "namekeep/tests/support/scratch_folder.h"
#include "nlohmann/json.hpp"

namespace namekeep {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
using Json = nlohmann::json;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::string TwoNodes(Text first, Text second) {
  return Model(Node("Neg", "in", "t", first) +
               Node("Relu", "t", "out", second));
}

size_t Count(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string::npos;
       at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

class Cli : public ProgramTest {
 protected:
  Cli() {
    folder_.Write("bad.onnx", TwoNodes("n", "n"));
    folder_.Write("good.onnx", TwoNodes("n", "n_1"));
  }

  void WriteManyFaults() {
    std::string body;
    for (int i = 0; i < 101; ++i) {
      body += Node("Neg", "in", "v" + std::to_string(i), "n");
    }
    folder_.Write("many.onnx", Model(body, "in", "v0"));
  }
};

TEST_F(Cli, CheckExitsWithOneOnErrorsOnly) {
  EXPECT_EQ(Run("$1 check good.onnx").err, "good.onnx: no name faults\n");
  const ProcessResult result = Run("$1 check bad.onnx", 1);
  EXPECT_THAT(
      result.out,
      testing::StartsWith(
          "bad.onnx: error: node name \"n\" is used twice [duplicate-node]\n"));
  EXPECT_EQ(result.err,
            "bad.onnx: 1 error, 0 warnings; `namekeep fix` repairs 1\n");
}

TEST_F(Cli, StrictCountsWarningsButNotNotes) {
  folder_.Write("stale.onnx",
                Model(Node("Neg", "in", "out", "n") + ValueInfo("gone")));
  folder_.Write("unnamed.onnx", TwoNodes("", ""));
  Run("$1 check stale.onnx");
  Run("$1 check --strict stale.onnx", 1);
  EXPECT_EQ(Count(Run("$1 check --strict unnamed.onnx").out, "\n"), 1U);
}

TEST_F(Cli, CheckListsTheFirstFewFaultsOrAll) {
  WriteManyFaults();
  const ProcessResult brief = Run("$1 check many.onnx", 1);
  EXPECT_EQ(Count(brief.out, "error:"), 10U);
  EXPECT_THAT(brief.err, AllOf(HasSubstr("100 errors"), HasSubstr("--all"),
                               HasSubstr("90 duplicate-node")));
  EXPECT_EQ(Count(Run("$1 check --all many.onnx", 1).out, "error:"), 100U);
}

TEST_F(Cli, CheckGoesOnPastAnUnreadableModel) {
  const Json models = Json::parse(
      Run("$1 check --json gone.onnx bad.onnx good.onnx", 2).out)["models"];
  ASSERT_EQ(models.size(), 3U);
  EXPECT_THAT(models[0]["error"].get<std::string>(), HasSubstr("No such file"));
  EXPECT_EQ(models[1]["errors"], 1);
  EXPECT_EQ(models[1]["diagnostics"][0]["places"][1]["detail"],
            "node 1 (Relu \"n\")");
  EXPECT_EQ(models[2]["diagnostics"], Json::array());
}

TEST_F(Cli, PathsAreTakenAsTheyAre) {
  folder_.Write("[a,b]", TwoNodes("a", "b"));
  folder_.Write("list", TwoNodes("a", "b"));
  EXPECT_EQ(Count(Run("$1 check '[a,b]' list").err, "no name faults"), 2U);
  Run("$1 fix '[a,b]' -o '[c, d]' && cmp '[a,b]' '[c, d]'");
}

TEST_F(Cli, ListsNamesWithKindScopeTypeAndShape) {
  EXPECT_EQ(
      Run("$1 list --interface good.onnx").out,
      "in\tinput\tmain\tfloat32\t[2]\t\nout\toutput\tmain\tfloat32\t[2]\t\n");
  folder_.Write("if.onnx",
                Model(If("out", "if",
                         Graph("then", "", "r", Node("Neg", "in", "r", "n"))) +
                          ValueInfo("in", TensorType("batch ?"), 11),
                      "c"));
  EXPECT_THAT(Run("$1 list if.onnx").out,
              AllOf(HasSubstr("n\tnode\tmain/If@0/then_branch\tonnx::Neg\t"),
                    HasSubstr("batch\tdim\tmain\t")));
  EXPECT_EQ(
      Json::parse(
          Run("$1 list --interface --json if.onnx").out)["names"][0]["shape"],
      Json::parse(R"(["batch", null])"));
}

TEST_F(Cli, HostileNamesStayText) {
  const std::string name = "\x1b[2J\n\"\xff";
  folder_.Write("odd.onnx", TwoNodes(name, name));
  for (const char* command : {"check", "list", "fix --dry-run", "check --json",
                              "list --json", "fix --dry-run --json"}) {
    const std::string out =
        Run(std::string("$1 ") + command + " odd.onnx; true").out;
    EXPECT_THAT(out, AllOf(HasSubstr("[2J"), Not(HasSubstr("\x1b")),
                           Not(HasSubstr("\xff"))))
        << command;
  }
  EXPECT_EQ(
      Json::parse(
          Run("$1 fix --dry-run --json odd.onnx").out)["renames"][0]["old_hex"],
      "1b5b324a0a22ff");
}

TEST_F(Cli, FixSaysWhatItRenamed) {
  const ProcessResult result = Run("$1 fix bad.onnx -o out.onnx");
  EXPECT_EQ(result.out,
            "node \"n\" -> \"n_1\" at main, node 1 (Relu \"n_1\")\n");
  EXPECT_EQ(result.err, "bad.onnx: renamed 1 node; wrote out.onnx\n");
  EXPECT_EQ(folder_.Read("out.onnx"), folder_.Read("good.onnx"));
}

TEST_F(Cli, FixListsTheFirstFewRenamesOrAll) {
  WriteManyFaults();
  EXPECT_THAT(Run("$1 fix many.onnx --dry-run").out, HasSubstr("and 80 more"));
  EXPECT_EQ(Count(Run("$1 fix many.onnx --dry-run --all").out, "\n"), 100U);
  EXPECT_EQ(Json::parse(Run("$1 fix many.onnx --dry-run --json").out)["renames"]
                .size(),
            100U);
}

TEST_F(Cli, FixPassesItsOptionsOn) {
  folder_.Write(
      "m.onnx",
      Model(If("out", "", Graph("then", "", "e", Node("Neg", "in", "e", "n"))),
            "in c"));
  EXPECT_THAT(Run("$1 fix m.onnx --dry-run").err,
              HasSubstr(": would name 1 node;"));
  EXPECT_THAT(Run("$1 fix m.onnx --dry-run --keep-unnamed").err,
              HasSubstr("nothing to rename"));
  EXPECT_THAT(Run("$1 fix m.onnx --dry-run --keep-unnamed --unique=model").err,
              HasSubstr("would rename 1 value;"));
}

TEST_F(Cli, FixWarnsOfWhatItCannotRepairAndStillSucceeds) {
  folder_.Write("m.onnx", Model(Node("Neg", "gone", "out", "n")));
  EXPECT_THAT(Run("$1 fix m.onnx -o out.onnx").err,
              HasSubstr("warning: value \"gone\" is read but never defined"));
  EXPECT_EQ(folder_.Read("out.onnx"), folder_.Read("m.onnx"));
}

TEST_F(Cli, FixesInPlaceOrInAPipeAndADryRunWritesNothing) {
  EXPECT_EQ(Run("cat bad.onnx | $1 fix - -o -").out, folder_.Read("good.onnx"));
  Run("$1 fix bad.onnx --in-place --dry-run && $1 fix bad.onnx -o out.onnx "
      "--dry-run");
  EXPECT_EQ(folder_.Read("bad.onnx"), TwoNodes("n", "n"));
  Run("$1 fix bad.onnx --in-place");
  EXPECT_EQ(folder_.Read("bad.onnx"), folder_.Read("good.onnx"));
  EXPECT_THAT(folder_.Entries(), ElementsAre("bad.onnx", "good.onnx"));
}

TEST_F(Cli, LooksForNoExternalDataBesideStandardInput) {
  std::string body;
  for (int i = 0; i < 30; ++i) {
    body +=
        Bytes(5, ExternalTensor("w" + std::to_string(i), std::to_string(i)));
  }
  folder_.Write("m.onnx", Model(body, "", "w0"));
  EXPECT_THAT(Run("$1 fix - -o out.onnx <m.onnx").err,
              AllOf(HasSubstr("came from no folder"), HasSubstr("20 more")));
}

TEST_F(Cli, RefusesBadInput) {
  folder_.Write("cut.onnx", TwoNodes("a", "b").substr(0, 30));
  folder_.Write("empty.onnx", "");
  folder_.Write("lfs.onnx", "version https://git-lfs.github.com/spec/v1\r\n");
  folder_.Write("deep.onnx", NestedModel(300));
  for (const std::string command :
       {"$1 check ", "$1 list ", "$1 fix -o good.onnx ",
        "$1 fix --in-place "}) {
    ExpectRefusal(command + "cut.onnx",
                  "cut.onnx: not a whole ONNX model: truncated at byte 2");
    ExpectRefusal(command + "empty.onnx", "the file is empty");
    ExpectRefusal(command + "lfs.onnx", "Git LFS pointer");
    ExpectRefusal(command + "deep.onnx", "nested deeper than the limit of 256");
    ExpectRefusal(command + "gone.onnx", "No such file");
    Run("mkdir -p empty");
    ExpectRefusal(command + "empty", "folder");
  }
}

TEST_F(Cli, RefusesAnUnwritableOutput) {
  ExpectRefusal("$1 fix bad.onnx -o gone/out.onnx",
                "gone/out.onnx: cannot write in its folder");
  ExpectRefusal("$1 fix bad.onnx -o good.onnx/out.onnx", "Not a directory");
  ExpectRefusal("$1 fix bad.onnx -o .", "folder");
}

TEST_F(Cli, AWriteThatRunsOutOfRoomHarmsNothing) {
  folder_.Write("big.onnx",
                Model(Initializer("w", std::vector<float>(100000))));
  ExpectRefusal("ulimit -f 16; $1 fix big.onnx -o good.onnx",
                "good.onnx: cannot write: File too large");
  ExpectRefusal("ulimit -f 16; $1 fix big.onnx -o new.onnx", "File too large");
#ifdef __linux__
  ExpectRefusal("$1 fix big.onnx -o /dev/full", "No space left");
  ExpectRefusal("$1 list big.onnx >/dev/full",
                "cannot write to standard output");
#endif
}

TEST_F(Cli, RefusesBadUsage) {
  ExpectRefusal("$1", "no command given");
  ExpectRefusal("$1 fixx bad.onnx", "unknown command \"fixx\"");
  ExpectRefusal("$1 fix bad.onnx", "-o FILE or --in-place");
  ExpectRefusal("$1 fix bad.onnx -o good.onnx --in-place", "not both");
  ExpectRefusal("$1 fix bad.onnx good.onnx",
                "unexpected argument \"good.onnx\"");
  ExpectRefusal("$1 fix bad.onnx --dry-run --unique=all", "--unique");
  ExpectRefusal("$1 check --strcit bad.onnx", "unknown option \"--strcit\"");
  ExpectRefusal("$1 check", "MODEL is required");
}

TEST_F(Cli, EveryHelpHasAnExample) {
  for (const std::string command : {"", "check", "list", "fix"}) {
    EXPECT_THAT(Run("$1 " + command + " --help").out,
                HasSubstr("Example:\n  namekeep " + command));
  }
}

TEST_F(Cli, PathsUnderBazelRunMeanTheUsersFolder) {
  Run("export BUILD_WORKING_DIRECTORY=\"$PWD\"; mkdir -p "
      "namekeep.runfiles/main && cd namekeep.runfiles/main && $1 check "
      "good.onnx");
  Run("export BUILD_WORKING_DIRECTORY=/ NAMEKEEP_WORKING_DIRECTORY=\"$PWD\"; "
      "cd namekeep.runfiles/main && $1 check good.onnx");
  Run("BUILD_WORKING_DIRECTORY=/ $1 check good.onnx");
}

}  // namespace
}  // namespace namekeep
