// Whatever goes wrong while writing, the old file is whole or the new one is.

#include <unistd.h>

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/module.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/program_fixture.h"
#include "namekeep/tests/support/status_checks.h"

namespace namekeep {
namespace {

class WriteFaults : public ProgramTest {
 protected:
  WriteFaults() {
    using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
    // Larger than a pipe holds.
    old_ = Model(Initializer("w", std::vector<float>(1 << 18)) +
                 Node("Add", "in w", "out", "n"));
    folder_.Write("m.onnx", old_);
    folder_.Write("map.json", "the old map");
  }

  void ExpectNothingChanged(const std::vector<std::string>& entries = {
                                "m.onnx", "map.json"}) {
    EXPECT_TRUE(folder_.Read("m.onnx") == old_);
    EXPECT_EQ(folder_.Read("map.json"), "the old map");
    EXPECT_EQ(folder_.Entries(), entries);
  }

  const std::string rename_ = "$1 rename m.onnx --prefix p_ ";
  std::string old_;
};

TEST_F(WriteFaults, AFullDiskForEitherFileKeepsBoth) {
  ExpectRefusal(rename_ + "--in-place --map-out /dev/full", "No space left");
  ExpectRefusal(rename_ + "-o /dev/full --map-out map.json", "No space left");
  ExpectRefusal("ulimit -f 100; " + rename_ + "--in-place --map-out map.json",
                "cannot write");
}

TEST_F(WriteFaults, AClosedPipeForTheModelKeepsTheOldMap) {
  Run(rename_ + "-o - --map-out map.json | head -c 1");
  ExpectNothingChanged();
}

TEST_F(WriteFaults, AKillInMidWriteLeavesNoTrace) {
  // Once a byte has come, the map is written and the model is not.
  Run("mkfifo pipe; " + rename_ +
      "-o pipe --map-out map.json & exec 3<pipe; head -c 1 <&3; kill -KILL $!; "
      "wait; rm pipe");
  ExpectNothingChanged();
}

TEST_F(WriteFaults, TheOutputMayBeTheInputThroughALinkAndKeepsItsPermissions) {
  Run("chmod 640 m.onnx && ln -s m.onnx link && " + rename_ +
      "-o link --map-out map.json && test -L link");
  EXPECT_EQ(Run("stat -c %a m.onnx").out, "640\n");
  EXPECT_FALSE(folder_.Read("m.onnx") == old_);
  Run("$1 rename m.onnx --map map.json --reverse -o m.onnx");
  EXPECT_TRUE(folder_.Read("m.onnx") == old_);
}

TEST_F(WriteFaults, AReadOnlyFileOrFolderKeepsBoth) {
  // Root must first give up its right to write anywhere.
  const std::string rename =
      (geteuid() == 0 ? "setpriv --bounding-set=-dac_override " : "") + rename_;
  Run("chmod 444 m.onnx");
  ExpectRefusal(rename + "--in-place --map-out map.json",
                "m.onnx: cannot write: Permission denied");
  Run("chmod 644 m.onnx && chmod 444 map.json");
  ExpectRefusal(rename + "--in-place --map-out map.json",
                "map.json: cannot write: Permission denied");
  Run("chmod 555 .");
  ExpectRefusal(rename + "--in-place", "cannot write in its folder");
  Run("chmod 755 .");
}

TEST_F(WriteFaults, AFullDiskForTheDataOrTheMapLeavesNoneOfTheThree) {
  using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
  folder_.Write("in/m.onnx", Model(Bytes(5, ExternalTensor("out", "w.bin"))));
  folder_.Write("in/w.bin", old_);
  const std::string rename = "$1 rename in/m.onnx --prefix p_ -o m.onnx ";
  ExpectRefusal("ulimit -f 100; " + rename + "--map-out map.json",
                "w.bin: cannot write");
  ExpectRefusal(rename + "--map-out /dev/full", "No space left");
}

TEST_F(WriteFaults, AModelIsNotReplacedIfWhatMustComeFirstFails) {
  Module module = ValueOrDie(ReadOnnxFile(folder_.Path("m.onnx")));
  module.SetName(module.main_graph(), "edited");
  WriteOptions options;
  options.before_commit = [] { return absl::AbortedError("no map"); };
  EXPECT_THAT(WriteOnnxFile(module, folder_.Path("m.onnx"), options),
              FailsWith("no map"));
  ExpectNothingChanged();
}

}  // namespace
}  // namespace namekeep
