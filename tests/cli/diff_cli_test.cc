#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/program_fixture.h"
#include "nlohmann/json.hpp"

namespace namekeep {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class DiffCli : public ProgramTest {
 protected:
  DiffCli() {
    using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
    const std::string start = Node("Neg", "in", "a", "") +
                              Node("Abs", "a", "b", "") +
                              Node("Exp", "b", "<&amp;\"\\N\n\xFF", "");
    folder_.Write(
        "m.onnx",
        Model(start + If("out", "if",
                         Graph("then", "", "r", Node("Neg", "b", "r", ""))),
              "in c"));
    folder_.Write("other.onnx", Model(Node("Neg", "in", "t", "n") +
                                      Node("Neg", "t", "out", "n")));
    Run("$1 anonymize m.onnx -o hidden.onnx");
  }
};

TEST_F(DiffCli, ExitsWithZeroOnlyForTheVerdictsAskedFor) {
  EXPECT_EQ(Run("$1 diff m.onnx m.onnx").out, "identical\n");
  EXPECT_THAT(Run("$1 diff m.onnx hidden.onnx", 1).out,
              StartsWith("names-only\nrenamed value \"in\" -> "));
  Run("$1 diff m.onnx hidden.onnx --ignore-names");
  const nlohmann::json report = nlohmann::json::parse(
      Run("$1 diff m.onnx other.onnx --ignore-names --json", 1).out);
  EXPECT_EQ(report["verdict"], "different");
  EXPECT_FALSE(report["removed"].empty());
}

TEST_F(DiffCli, SavesAMapThatLeadsBothWays) {
  Run("$1 diff m.onnx hidden.onnx --map-out map.json", 1);
  Run("$1 rename m.onnx --map map.json -o a.onnx && cmp a.onnx hidden.onnx");
  Run("$1 rename hidden.onnx --map map.json --reverse -o b.onnx && cmp b.onnx "
      "m.onnx");
  EXPECT_THAT(Run("$1 diff m.onnx other.onnx --map-out none.json", 1).err,
              HasSubstr("no map is saved"));
  Run("test ! -e none.json");
}

TEST_F(DiffCli, RestoreGivesTheOriginalBytes) {
  Run("$1 restore hidden.onnx --from m.onnx -o a.onnx && cmp a.onnx m.onnx");
}

TEST_F(DiffCli, RefusesBadUsageAndBadInput) {
  ExpectRefusal("$1 diff m.onnx missing.onnx", "missing.onnx");
  ExpectRefusal("$1 diff m.onnx hidden.onnx --map-out hidden.onnx",
                "would overwrite");
  ExpectRefusal("$1 restore hidden.onnx -o a.onnx", "--from");
  ExpectRefusal("$1 restore hidden.onnx --from m.onnx -o m.onnx",
                "would overwrite the reference");
  ExpectRefusal("$1 convert m.onnx -o g.dot --around nothing", "\"nothing\"");
  ExpectRefusal("$1 convert m.onnx -o g.dot --depth 1", "--around");
}

TEST_F(DiffCli, DrawsRegionsAsClustersAndNamesAsText) {
  Run("$1 convert m.onnx -o g.dot");
  EXPECT_THAT(
      folder_.Read("g.dot"),
      AllOf(HasSubstr("subgraph cluster"), HasSubstr("then_branch: then"),
            HasSubstr(R"(<&amp;amp;\"\\\\N\\n\\xff)"),
            Not(HasSubstr("#cf222e"))));
  EXPECT_THAT(Run("$1 convert other.onnx --to dot -o -").out,
              HasSubstr("Neg\\nn\", style=rounded, color=\"#cf222e\""));
}

TEST_F(DiffCli, DrawsOnlyThePartAroundAName) {
  EXPECT_THAT(Run("$1 convert m.onnx --to dot -o - --around a --depth 1").out,
              AllOf(HasSubstr("Neg"), HasSubstr("Abs"), Not(HasSubstr("Exp"))));
  EXPECT_THAT(Run("$1 convert m.onnx --to dot -o - --around a").out,
              AllOf(HasSubstr("Exp"), HasSubstr("cluster")));
}

}  // namespace
}  // namespace namekeep
