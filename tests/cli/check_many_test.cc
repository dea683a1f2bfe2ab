// `check` on many files and folders.

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <map>
#include <mutex>
#include <numeric>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/cli/ordered_work.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/program_fixture.h"
#include "namekeep/tests/support/tflite_cases.h"
#include "nlohmann/json.hpp"

namespace namekeep {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
using Json = nlohmann::json;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

std::string Chain(const std::string& first, const std::string& second,
                  const std::string& more = "") {
  return Model(Node("Neg", "in", "t", first) +
               Node("Relu", "t", "out", second) + more);
}

class CheckMany : public ProgramTest {
 protected:
  CheckMany() { folder_.Write("zoo/good.onnx", Chain("a", "b")); }

  std::vector<std::string> Checked(const std::string& paths, int status = 0) {
    const Json report =
        Json::parse(Run("$1 check --json " + paths, status).out);
    std::vector<std::string> checked;
    for (const Json& model : report["models"]) checked.push_back(model["path"]);
    return checked;
  }
};

TEST_F(CheckMany, SearchesFoldersInOrderAndEndsWithATally) {
  folder_.Write("zoo/a/deep/bad.ONNX", Chain("n", "n"));
  folder_.Write("zoo/b/cut.onnx", Chain("a", "b").substr(0, 9));
  folder_.Write("zoo/c.tflite", IfModel());
  folder_.Write("zoo/stale.onnx", Chain("a", "b", ValueInfo("gone")));
  folder_.Write("zoo/notes.txt", "no model");
  folder_.Write("zoo/.git/x.onnx", "hidden");
  folder_.Write("zoo/._good.onnx", "what macOS adds to a zip");
  EXPECT_THAT(Checked("zoo/", 2),
              ElementsAre("zoo/a/deep/bad.ONNX", "zoo/b/cut.onnx",
                          "zoo/c.tflite", "zoo/good.onnx", "zoo/stale.onnx"));
  EXPECT_THAT(Run("$1 check zoo", 2).err,
              EndsWith("\n5 models: 2 clean, 1 with errors, 1 with only "
                       "warnings, 1 unreadable\n"));
  EXPECT_EQ(Json::parse(Run("$1 check zoo --json", 2).out)["summary"],
            Json::parse(R"({"models": 5, "clean": 2, "with_errors": 1,
                            "with_only_warnings": 1, "unreadable": 1})"));
  Run("rm -r zoo/b; $1 check zoo", 1);
  Run("rm -r zoo/a; $1 check zoo", 0);
  Run("$1 check zoo --strict", 1);
}

TEST_F(CheckMany, SkipsOtherProgramsFilesButNotDamagedNets) {
  folder_.Write("zoo/config.pbtxt",
                "name: \"m\"\nplatform: \"onnxruntime_onnx\"\n"
                "input [ { name: \"in\" dims: [2] } ]\n");
  folder_.Write("zoo/integers.pb", "\x08\x01\x10\x07\x3a\x01\x05");
  folder_.Write("zoo/scalar.pb", "\x10\x01\x42\x01x\x4a\x04wxyz");
  folder_.Write("zoo/input_0.pb", "\x08\x02\x10\x01");
  EXPECT_THAT(
      Run("$1 check zoo").err,
      EndsWith("1 model: 1 clean; skipped 4 other files (see --all)\n"));
  EXPECT_THAT(Run("$1 check zoo --all").err,
              HasSubstr("zoo/config.pbtxt: skipped"));
  EXPECT_EQ(Json::parse(Run("$1 check zoo --json").out)["skipped"][1]["path"],
            "zoo/input_0.pb");
  Run("$1 check zoo/config.pbtxt", 2);
  EXPECT_THAT(Run("rm zoo/good.onnx; $1 check zoo", 2).err,
              HasSubstr("no file in this folder is a model"));

  const std::string pointer = "version https://git-lfs.github.com/spec/v1\n";
  for (const auto& [name, contents] : std::map<std::string, std::string>{
           {"cut.pbtxt", "name: \"n\" op { type: "},
           {"mistyped.pbtxt", "nmae: \"n\" op { type: \"Relu\" }"},
           {"cut.ir", "graph(%x : Tensor):\n  %y = "},
           {"cut_net.pb", "\x0a\x01n\x12\x09\x0a\x01x"},
           {"cut_onnx.pb", Chain("a", "b").substr(0, 20)},
           {"empty.pb", ""},
           {"empty.ir", ""},
           {"pointer.pb", pointer},
           {"pointer.pbtxt", pointer}}) {
    folder_.Write(name + "/" += name, contents);
    EXPECT_THAT(Checked(name, 2), ElementsAre(name + "/" += name));
  }
  folder_.Write("zoo/onnx.pb", Chain("n", "n"));
  EXPECT_THAT(Checked("zoo", 1), ElementsAre("zoo/onnx.pb"));
}

TEST_F(CheckMany, FollowsLinksOnceAndWaitsForNoPipe) {
  folder_.Write("store/far.onnx", Chain("a", "b"));
  folder_.Write("zoo/real/near.onnx", Chain("a", "b"));
  Run("cd zoo; ln -s . loop; ln -s real alias; ln -s ../store outside; "
      "ln -s gone broken.onnx; mkfifo pipe.onnx; ln -s gone unmounted");
  EXPECT_THAT(Run("$1 check zoo", 2).err, HasSubstr("skipped 2 other files"));
  EXPECT_THAT(Checked("zoo", 2),
              ElementsAre("zoo/broken.onnx", "zoo/good.onnx",
                          "zoo/outside/far.onnx", "zoo/real/near.onnx"));
}

TEST_F(CheckMany, AFolderWithoutModelsIsAnError) {
  folder_.Write("docs/notes.txt", "");
  ExpectRefusal("$1 check docs", "docs: no file in this folder");
  EXPECT_THAT(Checked("docs zoo", 2), ElementsAre("docs", "zoo/good.onnx"));
}

TEST_F(CheckMany, PrintsTheSameWithAnyNumberOfJobs) {
  for (int i = 0; i < 60; ++i) {
    folder_.Write(absl::StrCat("zoo/", i, ".onnx"),
                  i % 7 == 0 ? "?" : Chain("n1", absl::StrCat("n", i % 3)));
  }
  const std::string serial = Run("$1 check zoo -j 1 2>&1", 2).out;
  EXPECT_THAT(serial, HasSubstr("61 models"));
  for (const std::string jobs : {"2", "9", "100000"}) {
    EXPECT_EQ(Run("$1 check zoo 2>&1 --jobs " + jobs, 2).out, serial);
  }
  ExpectRefusal("$1 check zoo --jobs 0", "--jobs takes a number from 1");
}

TEST(WorkInOrder, RunsAheadOfASlowTaskButOnlySoFar) {
  constexpr size_t kJobs = 3;
  std::mutex mutex;
  std::condition_variable changed;
  size_t finished = 0;
  std::atomic<size_t> open = 0;
  std::vector<size_t> concluded;
  cli::WorkInOrder(100, kJobs, [&](size_t index) -> cli::Conclusion {
    EXPECT_LE(++open, 2 * kJobs);
    std::unique_lock lock(mutex);
    // One thread alone would never get past this.
    changed.wait(lock, [&] { return index > 0 || finished >= 2 * kJobs - 1; });
    ++finished;
    changed.notify_all();
    return [&, index] {
      concluded.push_back(index);
      --open;
    };
  });
  std::vector<size_t> indexes(100);
  std::iota(indexes.begin(), indexes.end(), 0);
  EXPECT_EQ(concluded, indexes);
}

}  // namespace
}  // namespace namekeep
