// What only sets in at some size: bounded memory, and the second thread.

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/scratch_folder.h"
#include "namekeep/tests/support/tflite_bytes.h"
#include "namekeep/tests/support/tflite_contents.h"

namespace namekeep::large_file_test {
namespace {

constexpr int kMebibytes = 64;

class LargeFile : public testing::Test {
 protected:
  void SetUp() override {
    if (Resident() < 0) {
      GTEST_SKIP() << "the system does not say what is resident";
    }
  }

  // Fails if reading leaves a quarter of the file in memory.
  template <typename Read>
  Module ReadLeavingLittle(const std::string& bytes, Read read) {
    const std::string path = folder_.Write("model", bytes);
    const int64_t before = Resident();
    Module module = ValueOrDie(read(path));
    EXPECT_LT(Resident() - before, kMebibytes * 1024 / 4);
    return module;
  }

 private:
  // Of the process's mapped files, in KiB.
  static int64_t Resident() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
      int64_t size = 0;
      if (word == "RssFile:" && status >> size) return size;
    }
    return -1;
  }

  ScratchFolder folder_;
};

absl::StatusOr<Module> OpenOnnx(const std::string& path) {
  return ReadOnnxFile(path);
}

TEST_F(LargeFile, OnnxWeightsStayOutOfMemoryUntilTheyAreRead) {
  const std::vector<float> weights(size_t{1} << 18, 1.5);
  std::string body;
  for (int i = 0; i < kMebibytes; ++i) {
    body += onnx_bytes::Initializer(absl::StrCat("w", i), weights);
  }
  const Module module = ReadLeavingLittle(onnx_bytes::Model(body), OpenOnnx);
  EXPECT_TRUE(module.tensor(module.data(FindValue(module, "w7"))).bytes ==
              onnx_bytes::Floats(weights));
}

TEST_F(LargeFile, TfliteWeightsStayOutOfMemoryUntilTheyAreRead) {
  constexpr int32_t kFloats = 1 << 18;
  const std::string weights(kFloats * sizeof(float), 'w');
  tflite_bytes::Builder file;
  std::vector<tflite_bytes::Ref> tensors(kMebibytes);
  for (size_t i = 0; i < tensors.size(); ++i) {
    tensors[i] =
        file.Tensor(absl::StrCat("w", i).c_str(),
                    {{0, file.Ints({kFloats})},
                     {tflite_bytes::kTensorBuffer, file.Buffer(weights)}});
  }
  const Module module = ReadLeavingLittle(
      file.Model({file.Subgraph("main", tensors, {}, {0})}), ReadTfliteFile);
  EXPECT_TRUE(module.tensor(module.data(FindValue(module, "w7"))).bytes ==
              weights);
}

TEST(LargeGraph, EachTfliteTensorGetsItsOwnName) {
  tflite_bytes::Builder file;
  std::vector<std::string> names(40000);
  std::vector<tflite_bytes::Ref> tensors(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    names[i] = absl::StrCat("t", i % 30000);
    tensors[i] = file.Tensor(names[i].c_str());
  }
  const Module module =
      ValueOrDie(ReadTflite(file.Model({file.Chain(tensors)})));
  EXPECT_THAT(NamesOf(module, HolderKind::kValue),
              testing::ElementsAreArray(names));
}

}  // namespace
}  // namespace namekeep::large_file_test
