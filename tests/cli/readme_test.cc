// Keeps the README and the examples true.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/tests/support/scratch_folder.h"

namespace namekeep {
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
  EXPECT_EQ(folder_.Run("examples/make_duplicate_names", "$1").out, example_);
}

TEST_F(Readme, ShowsWhatTheCommandsPrint) {
  for (const std::string arguments :
       {"fix examples/duplicate_names.onnx -o fixed.onnx",
        "check examples/duplicate_names.onnx"}) {
    const std::string output =
        folder_.Run("cli/namekeep", "$1 " + arguments + " 2>&1").out;
    EXPECT_THAT(output, HasSubstr("gate"));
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
                .Run("examples/fix_names",
                     "$1 examples/duplicate_names.onnx fixed.onnx")
                .exit_status,
            0);
  EXPECT_EQ(
      folder_.Run("cli/namekeep", "$1 check --strict fixed.onnx").exit_status,
      0);
}

}  // namespace
}  // namespace namekeep
