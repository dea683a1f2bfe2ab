// Runs a copy of bazelw with stand-ins for the programs that it looks for.

#include <filesystem>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/tests/support/scratch_folder.h"

namespace namekeep {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// Prints its arguments, one a line.
constexpr const char* kEcho = R"(printf '%s\n' "$@")";

class Bazelw : public testing::Test {
 protected:
  Bazelw() {
    for (const std::string name :
         {"bazelw", "bazel/cache.sh", "bazel/environment.txt"}) {
      folder_.Write("my checkout/" + name, ReadWholeFile(name));
    }
    AddProgram("gcc", "");
    folder_.Run("/bin/sh",
                "for tool in bash cat cksum cp cut mkdir mv rm touch; do ln -s "
                "\"$(command -v $tool)\" bin; done");
  }

  void AddProgram(const std::string& name, const std::string& script) const {
    std::filesystem::permissions(
        folder_.Write("bin/" + name, "#!/bin/sh\n" + script),
        std::filesystem::perms::owner_all);
  }

  // Its environments hold a Bazel that echoes. It logs each call in "created".
  void AddCondaClient(const std::string& name) const {
    AddProgram("echo-bazel", kEcho);
    AddProgram(name,
               "echo \"$@\" >>created; mkdir -p \"$5/bin\" && cp "
               "bin/echo-bazel \"$5/bin/bazel-real\"");
  }

  ProcessResult Run() const {
    return folder_.Run(
        "/bin/sh",
        R"(PATH="$PWD/bin" NAMEKEEP_CACHE="$PWD/cache" CC=gcc bin/bash 'my checkout/bazelw' run 'a b')");
  }

  ScratchFolder folder_;
};

TEST_F(Bazelw, SaysWhatToInstall) {
  const ProcessResult result = Run();
  EXPECT_EQ(result.exit_status, 2);
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("micromamba"), HasSubstr("Bazelisk")));
}

TEST_F(Bazelw, UsesTheUsersBazelWithoutTheEnvironmentsSettings) {
  const std::string settings =
      folder_.Write("my checkout/.bazelrc.prefix", "common --noenable_bzlmod");
  AddProgram("bazel", kEcho);
  EXPECT_EQ(Run().out, "run\na b\n");
  EXPECT_FALSE(std::filesystem::exists(settings));
}

TEST_F(Bazelw, PrefersACondaClientAndMakesTheEnvironmentOnce) {
  AddProgram("bazel", "exit 9");
  AddCondaClient("conda");
  EXPECT_EQ(Run().out, "run\na b\n");
  const std::string created = folder_.Read("created");
  EXPECT_THAT(created, HasSubstr("--override-channels --channel conda-forge"));
  EXPECT_EQ(Run().out, "run\na b\n");
  EXPECT_EQ(folder_.Read("created"), created);
  EXPECT_THAT(folder_.Read("my checkout/.bazelrc.prefix"),
              HasSubstr("NAMEKEEP_PREFIX=\"" + folder_.Path("cache")));
}

TEST_F(Bazelw, StartsAfreshAfterAFailedSetUp) {
  AddProgram("mamba", "mkdir -p \"$5\"; exit 1");
  EXPECT_THAT(Run().err, HasSubstr("could not make the environment"));
  AddCondaClient("mamba");
  EXPECT_EQ(Run().out, "run\na b\n");
}

}  // namespace
}  // namespace namekeep
