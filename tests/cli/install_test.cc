#include <filesystem>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/tests/support/scratch_folder.h"

namespace namekeep {
namespace {

using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;

class Install : public testing::Test {
 protected:
  Install() {
    folder_.Write("model.onnx", ReadWholeFile("examples/duplicate_names.onnx"));
  }

  // As `bazel run` starts it, in another folder than the user's.
  ProcessResult RunInstaller(const std::string& arguments) const {
    return folder_.Run(
        "cli/install",
        "export HOME=\"$PWD/home\" "
        "BUILD_WORKING_DIRECTORY=\"$PWD\"; cd \"${1%/*/*}\"; $1 " +
            arguments);
  }

  void ExpectSelfContained(const std::string& prefix) const {
    const std::string program = "'" + prefix + "/bin/namekeep'";
    const ProcessResult fixed =
        folder_.Run("/", "env -i " + program + " fix model.onnx -o fixed.onnx");
    EXPECT_EQ(fixed.exit_status, 0) << fixed.err;
    EXPECT_THAT(fixed.out, HasSubstr("gate_1"));
    // Every library is the prefix's or the system's.
    const ProcessResult strangers = folder_.Run(
        "/", "env -i LD_TRACE_LOADED_OBJECTS=1 " + program +
                 " >libraries && grep -q libc.so libraries && ! grep '=>' "
                 "libraries | grep -Ev '=> (/usr)?/lib' | grep -Fv \"=> $PWD/" +
                 prefix + "/\"");
    EXPECT_EQ(strangers.exit_status, 0) << strangers.out;
    EXPECT_THAT(
        folder_.Run("/", "readelf --dynamic " + program + " | grep PATH").out,
        Not(HasSubstr("[/")));
  }

  ScratchFolder folder_;
};

TEST_F(Install, GivesAProgramThatNeedsNothingOutsideItsPrefix) {
  const ProcessResult result = RunInstaller("--prefix 'my tools'");
  ASSERT_EQ(result.exit_status, 0) << result.err;
  ExpectSelfContained("my tools");
}

TEST_F(Install, ReplacesItsOwnFilesAndNoOthers) {
  folder_.Write("home/.local/bin/namekeep", "old");
  const std::string stale =
      folder_.Write("home/.local/lib/namekeep/old.so", "");
  folder_.Write("home/.local/lib/other.so", "kept");
  ASSERT_EQ(RunInstaller("--prefix=~/.local").exit_status, 0);
  ExpectSelfContained("home/.local");
  EXPECT_FALSE(std::filesystem::exists(stale));
  EXPECT_EQ(folder_.Read("home/.local/lib/other.so"), "kept");
  EXPECT_EQ(folder_.Run("/", "ls -A home/.local").out, "bin\nlib\nshare\n");
}

TEST_F(Install, LeavesAFolderOfTheSameNameThatIsNotItsOwn) {
  for (const std::string part : {"bin", "lib", "share/doc"}) {
    const std::string file =
        folder_.Write("p/" + part + "/namekeep/main.cc", "");
    EXPECT_THAT(RunInstaller("--prefix p").err,
                HasSubstr("no part of an earlier install"));
    EXPECT_TRUE(std::filesystem::remove(file));
  }
  EXPECT_EQ(RunInstaller("--prefix p").exit_status, 0);
  EXPECT_EQ(RunInstaller("--prefix p").exit_status, 0);
}

TEST_F(Install, SaysWhatIsWrongWithItsArguments) {
  for (const auto& [arguments, cause] :
       {std::pair("", "--prefix needs a folder"),
        std::pair("--prefix", "--prefix needs a folder"),
        std::pair("--perfix x", "unknown argument \"--perfix\""),
        std::pair("--prefix model.onnx/x", "cannot write to")}) {
    const ProcessResult result = RunInstaller(arguments);
    EXPECT_EQ(result.exit_status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
  EXPECT_THAT(folder_.Entries(), testing::ElementsAre("model.onnx"));
}

TEST_F(Install, TarballRunsAnywhereWithItsLicencesAndTheModulesVersion) {
  const std::string module = ReadWholeFile("MODULE.bazel");
  const std::string key = "version = \"";
  const size_t start = module.find(key) + key.size();
  const std::string version =
      module.substr(start, module.find('"', start) - start);
  ASSERT_EQ(folder_
                .Run("cli/namekeep.tar.gz",
                     "tar xf \"$1\" && mv namekeep-" + version + " moved")
                .exit_status,
            0);
  ExpectSelfContained("moved");
  EXPECT_EQ(
      folder_.Run("/", "ln -s moved/bin/namekeep link; ./link --version").out,
      "namekeep " + version + "\n");

  const std::string docs = "moved/share/doc/namekeep/";
  EXPECT_THAT(folder_.Entries(),
              IsSupersetOf({docs + "LICENSE", docs + "docs/cli.md"}));
  for (const std::string file :
       {"abseil-cpp/LICENSE", "cli11/LICENSE", "flatbuffers/LICENSE",
        "nlohmann_json/LICENSE.MIT", "protobuf/LICENSE", "re2/LICENSE"}) {
    EXPECT_THAT(folder_.Read(docs + "third-party/" += file),
                HasSubstr("opyright"));
  }
}

}  // namespace
}  // namespace namekeep
