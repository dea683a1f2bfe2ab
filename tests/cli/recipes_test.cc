// Runs every recipe of the manual, on files that have the names it mentions.

#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/tests/support/code_blocks.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/scratch_folder.h"
#include "namekeep/tests/support/tflite_bytes.h"
#include "namekeep/tests/support/tflite_cases.h"

namespace namekeep::recipes_test {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
using ::testing::HasSubstr;

class Recipes : public testing::Test {
 protected:
  void Follow(const std::string& commands) {
    folder_.Write("model.onnx", model_);
    folder_.Write("calibration.cache",
                  "TRT-8601-EntropyCalibration2\ninput.1: 3c010a14\n");
    folder_.Write("nodes_to_exclude.txt", "/model/fc/MatMul\n");
    folder_.Write("names.csv", CodeBlocks(recipes_, "csv").at(0));
    folder_.Write("model.tflite", IfModel());
    for (const char* name : {"float.tflite", "detector.tflite"}) {
      tflite_bytes::Builder b;
      folder_.Write(name, b.Model({b.Chain({b.Tensor("x"), b.Tensor("y")})}));
    }
    const std::string extension =
        absl::StrContains(commands, "out.onnx") ? ".onnx" : ".tflite";
    const ProcessResult result = folder_.Run(
        "set -e; rm -f out.onnx out.tflite; PATH=$BUILT/cli:$PATH\n" +
        commands + "namekeep check --strict out" + extension);
    EXPECT_EQ(result.exit_status, 0) << commands << result.err;
    // Only the way there and back may end where it began.
    EXPECT_EQ(
        folder_.Read("out" + extension) == folder_.Read("model" + extension),
        absl::StrContains(commands, "--reverse") ||
            absl::StrContains(commands, "restore"))
        << commands;
  }

  ScratchFolder folder_;
  std::string recipes_ = ReadWholeFile("docs/recipes.md");
  // A batch of one matrix, whose product with a vector is split in three.
  std::string model_ =
      ModelOf(Graph("g", "", "",
                    Node("MatMul", "input.1 onnx::MatMul_636",
                         "/model/fc/MatMul_output_0", "/model/fc/MatMul") +
                        Node("Split", "/model/fc/MatMul_output_0",
                             "boxes scores rest:0", "split",
                             Attribute("axis", 2, Int(3, 1)) +
                                 Attribute("num_outputs", 2, Int(3, 3))) +
                        Initializer("onnx::MatMul_636") +
                        ValueInfo("rest:0", TensorType("unk__6 unk__7")) +
                        ValueInfo("input.1", TensorType("1 6 2"), 11) +
                        ValueInfo("boxes", TensorType("1 2"), 12) +
                        ValueInfo("scores", TensorType("1 2"), 12)));
};

TEST_F(Recipes, EachChangesTheModelAndLeavesItSound) {
  const std::vector<std::string> blocks = CodeBlocks(recipes_, "sh");
  ASSERT_GE(blocks.size(), 10U);
  for (const std::string& commands : blocks) Follow(commands);
  EXPECT_EQ(folder_.Read("nodes_to_exclude.txt"), "model_fc_MatMul\n");
}

TEST_F(Recipes, SoDoThoseOfEachRelease) {
  for (const std::string release : {"0.1.0", "0.2.0"}) {
    recipes_ = ReadWholeFile("tests/releases/" + release + "/commands.md");
    size_t followed = 0;
    for (const std::string& commands : CodeBlocks(recipes_, "sh")) {
      // readme_test runs Bazel's commands.
      if (absl::StrContains(commands, "bazelw")) continue;
      Follow(commands);
      ++followed;
    }
    EXPECT_GE(followed, 13U) << release;
  }
}

TEST_F(Recipes, SoDoThoseOfTheReadme) {
  for (const std::string& commands :
       CodeBlocks(ReadWholeFile("README.md"), "sh")) {
    if (absl::StartsWith(commands, "namekeep ")) Follow(commands);
  }
  EXPECT_THAT(folder_.Read("out.cache"), HasSubstr("input_1: 3c010a14"));
}

}  // namespace
}  // namespace namekeep::recipes_test
