// Keeps the README and the examples true.

#include <string>

#include "absl/strings/match.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/tests/support/code_blocks.h"
#include "namekeep/tests/support/scratch_folder.h"

namespace namekeep::readme_test {
namespace {

using ::testing::HasSubstr;

class Readme : public testing::Test {
 protected:
  Readme() { folder_.Write("examples/duplicate_names.onnx", example_); }

  std::string readme_ = ReadWholeFile("README.md");
  std::string example_ = ReadWholeFile("examples/duplicate_names.onnx");
  ScratchFolder folder_;
};

TEST_F(Readme, ExampleModelIsWhatItsProgramMakes) {
  EXPECT_EQ(folder_.Run("$BUILT/examples/make_duplicate_names").out, example_);
}

TEST_F(Readme, ShowsWhatTheCommandsPrint) {
  for (const std::string arguments :
       {"fix examples/duplicate_names.onnx -o fixed.onnx",
        "check examples/duplicate_names.onnx", "check fixed.onnx"}) {
    const std::string output =
        folder_.Run("$BUILT/cli/namekeep " + arguments + " 2>&1").out;
    EXPECT_THAT(output, HasSubstr(".onnx: "));
    EXPECT_THAT(readme_, HasSubstr(arguments));
    EXPECT_THAT(readme_, HasSubstr(output));
  }
}

TEST_F(Readme, CppExampleIsTheCompiledOneAndRepairsTheModel) {
  const std::string source = ReadWholeFile("examples/fix_names.cc");
  EXPECT_THAT(
      readme_,
      HasSubstr("```cpp\n" + source.substr(source.find("#include \"namekeep")) +
                "```"));
  EXPECT_EQ(folder_
                .Run("$BUILT/examples/fix_names examples/duplicate_names.onnx "
                     "fixed.onnx")
                .exit_status,
            0);
  EXPECT_EQ(
      folder_.Run("$BUILT/cli/namekeep check --strict fixed.onnx").exit_status,
      0);
}

// Bazel cannot run inside a test, so this stands in for it with what it built.
constexpr const char* kBazelw = R"(#!/bin/sh
[ "$*" = "test //..." ] && exit  # This test is a part of that.
[ "$1" = run ] && shift || exit 9
[ "$1 $2" = "-c opt" ] && shift 2
program="$BUILT/cli/${1#//cli:}" && [ "$2" = -- ] && shift 2 || exit 9
RUNFILES_DIR="$BUILT/.." exec "$program" "$@"
)";

TEST_F(Readme, BazelCommandsRepairTheModelAndInstallTheProgram) {
  folder_.Write("bazelw", kBazelw);
  for (const std::string& commands :
       CodeBlocks(readme_ + ReadWholeFile("tests/releases/0.1.0/commands.md") +
                      ReadWholeFile("tests/releases/0.2.0/commands.md"),
                  "sh")) {
    // recipes_test and tests/consumer run the others.
    if (!absl::StartsWith(commands, "./bazelw ")) continue;
    const ProcessResult result = folder_.Run(
        "set -e; chmod +x bazelw; export HOME=\"$PWD\"\n" + commands);
    EXPECT_EQ(result.exit_status, 0) << commands << result.err;
  }
  EXPECT_EQ(folder_.Run(".local/bin/namekeep check fixed.onnx").exit_status, 0);
}

}  // namespace
}  // namespace namekeep::readme_test
