// Writing to disk: replacing files, and external data.

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/scratch_folder.h"

namespace namekeep::onnx_file_test {
namespace {

namespace fs = std::filesystem;
using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
using ::testing::ElementsAre;
using ::testing::IsEmpty;

class OnnxFile : public testing::Test {
 protected:
  Module ReadWith(const std::string& body) {
    return ValueOrDie(ReadOnnxFile(from_.Write("m.onnx", Model(body))));
  }
  Module ReadWithData(Text location) {
    return ReadWith(Bytes(5, ExternalTensor("w", location)));
  }
  absl::StatusOr<WriteResult> WriteAway(const Module& module) {
    return WriteOnnxFile(module, to_.Path("out.onnx"));
  }
  std::string WarningsOf(const Module& module) {
    return Codes(ValueOrDie(WriteAway(module)).warnings, Severity::kWarning);
  }

  ScratchFolder from_;
  ScratchFolder to_;
};

TEST_F(OnnxFile, ReplacesItsOwnSourceThroughALinkAndKeepsThePermissions) {
  const std::vector<float> weights(100000, 1.5);
  Module module = ReadWith(Initializer("w", weights));
  fs::permissions(from_.Path("m.onnx"), fs::perms(0640));
  fs::create_symlink("m.onnx", from_.Path("link.onnx"));
  module.SetName(FindValue(module, "w"), "weight");
  ASSERT_THAT(WriteOnnxFile(module, from_.Path("link.onnx")), IsOk());
  EXPECT_EQ(from_.Read("m.onnx"), Model(Initializer("weight", weights)));
  EXPECT_EQ(fs::status(from_.Path("m.onnx")).permissions(), fs::perms(0640));
  EXPECT_TRUE(fs::is_symlink(from_.Path("link.onnx")));
  EXPECT_THAT(from_.Entries(), ElementsAre("link.onnx", "m.onnx"));
}

TEST_F(OnnxFile, CopiesExternalDataFromEveryKindOfTensorOnce) {
  from_.Write("a.bin", "AAAAAAAA");
  from_.Write("sub/b.bin", "BBBBBBBB");
  from_.Write("c.bin", "CCCCCCCC");
  const std::string constant =
      Node("Constant", "", "k", "k",
           Attribute("value", 4, Bytes(5, ExternalTensor("", "sub/b.bin"))));
  const Module module =
      ReadWith(Bytes(5, ExternalTensor("w", "a.bin")) +
               Bytes(5, ExternalTensor("v", "./a.bin")) +
               If("out", "if", Graph("then", "", "k", constant)) +
               Bytes(15, Bytes(1, ExternalTensor("s", "c.bin"))));
  EXPECT_EQ(ValueOrDie(WriteAway(module)).copied_files.size(), 3U);
  EXPECT_THAT(to_.Entries(),
              ElementsAre("a.bin", "c.bin", "out.onnx", "sub", "sub/b.bin"));
  EXPECT_EQ(to_.Read("sub/b.bin"), "BBBBBBBB");
  // The checker refuses links of either kind.
  EXPECT_EQ(fs::hard_link_count(to_.Path("a.bin")), 1U);
  EXPECT_THAT(ValueOrDie(WriteAway(module)).copied_files, IsEmpty());
}

TEST_F(OnnxFile, NeverOverwritesADifferentFile) {
  from_.Write("a.bin", "AAAAAAAA");
  from_.Write("w.bin", "12345678");
  to_.Write("w.bin", "12345679");
  EXPECT_THAT(WriteAway(ReadWith(Bytes(5, ExternalTensor("a", "a.bin")) +
                                 Bytes(5, ExternalTensor("w", "w.bin")))),
              FailsWith("a different file is in the way"));
  EXPECT_THAT(to_.Entries(), ElementsAre("w.bin"));
  EXPECT_EQ(to_.Read("w.bin"), "12345679");
}

TEST_F(OnnxFile, TakesBackItsCopiesWhenALaterOneFails) {
  from_.Write("new/a.bin", "AAAAAAAA");
  from_.Write("blocked/w.bin", "12345678");
  to_.Write("blocked", "a file, where a folder is needed");
  EXPECT_THAT(
      WriteAway(ReadWith(Bytes(5, ExternalTensor("a", "new/a.bin")) +
                         Bytes(5, ExternalTensor("w", "blocked/w.bin")))),
      FailsWith("blocked"));
  EXPECT_THAT(to_.Entries(), ElementsAre("blocked"));
}

TEST_F(OnnxFile, MakesTheFoldersThatALocationPassesThrough) {
  from_.Write("w.bin", "12345678");
  ASSERT_THAT(WriteAway(ReadWithData("a/../w.bin")), IsOk());
  EXPECT_EQ(to_.Read("a/../w.bin"), "12345678");
}

TEST_F(OnnxFile, WarnsOfMissingData) {
  EXPECT_EQ(WarningsOf(ReadWithData("gone.bin")), "external-data-missing");
  EXPECT_THAT(to_.Entries(), ElementsAre("out.onnx"));
}

TEST_F(OnnxFile, FollowsNoLocationOutOfTheModelsFolder) {
  const ScratchFolder elsewhere;
  const std::string secret = elsewhere.Write("secret", "12345678");
  fs::create_symlink(secret, from_.Path("link.bin"));
  fs::create_symlink(elsewhere.Path(""), from_.Path("folder"));
  const std::string relative = fs::relative(secret, from_.Path(""));
  for (const std::string& location :
       {secret, relative, "a/../" + relative, std::string("link.bin"),
        std::string("folder/secret")}) {
    const Module module = ReadWithData(location);
    EXPECT_EQ(WarningsOf(module), "external-data-not-copied") << location;
    std::string storage;
    EXPECT_THAT(module.TensorBytes(TensorId(0), storage),
                FailsWith("the model's folder"))
        << location;
    EXPECT_THAT(to_.Entries(), ElementsAre("out.onnx"));
  }
}

TEST_F(OnnxFile, WritesNoDataThroughALinkOutOfTheNewFolder) {
  const ScratchFolder elsewhere;
  from_.Write("sub/w.bin", "12345678");
  fs::create_symlink(elsewhere.Path(""), to_.Path("sub"));
  EXPECT_THAT(WriteAway(ReadWithData("sub/w.bin")), FailsWith("symbolic link"));
  EXPECT_THAT(elsewhere.Entries(), IsEmpty());
}

TEST_F(OnnxFile, RefusesToWriteTheModelOverItsOwnData) {
  const std::string data = from_.Write("w.bin", "12345678");
  EXPECT_THAT(WriteOnnxFile(ReadWithData("w.bin"), data),
              FailsWith("external data"));
  EXPECT_EQ(from_.Read("w.bin"), "12345678");
}

TEST_F(OnnxFile, DryRunSaysWhatItWouldCopyAndWritesNothing) {
  from_.Write("w.bin", "12345678");
  EXPECT_THAT(
      ValueOrDie(WriteOnnxFile(ReadWithData("w.bin"), to_.Path("out.onnx"),
                               {/*dry_run=*/true}))
          .copied_files,
      ElementsAre(to_.Path("w.bin")));
  EXPECT_THAT(to_.Entries(), IsEmpty());
}

TEST_F(OnnxFile, ComparesDuplicatesByTheirExternalBytes) {
  from_.Write("w.bin", "AAAAAAAAAAAAAAAABBBBBBBB");
  const auto code_with = [&](Text offset) {
    const Module module =
        ReadWith(Bytes(5, ExternalTensor("out", "w.bin")) +
                 Bytes(5, ExternalTensor("out", "w.bin", offset)));
    return std::string(NameCheck(module).code(0));
  };
  EXPECT_EQ(code_with("8"), "duplicate-value");
  EXPECT_EQ(code_with("16"), "conflicting-data");
  EXPECT_EQ(code_with("20"), "conflicting-data");
}

TEST_F(OnnxFile, ReadsSharedDataInPlaceAndOverlappingDataUpToALimit) {
  from_.Write("w.bin", std::string(200000, 'w'));
  const auto read_all = [&](int step) {
    std::string weights;
    for (int i = 0; i < 1000; ++i) {
      weights += Bytes(
          5, ExternalTensor("w", "w.bin", std::to_string(i * step), "100000"));
    }
    const Module module = ReadWith(weights);
    absl::Status status;
    std::string storage;
    for (const TensorId id : module.tensor_ids()) {
      status.Update(module.TensorBytes(id, storage).status());
    }
    EXPECT_THAT(storage, IsEmpty());
    return status;
  };
  EXPECT_THAT(read_all(0), IsOk());
  EXPECT_THAT(read_all(1), FailsWith("passes the limit on sharing"));
}

TEST(WriteOnnxFile, ReplacesNothingIfWhatMustComeFirstFails) {
  const ScratchFolder folder;
  const std::string old = Model(Node("Neg", "in", "out", "n"));
  Module module = ValueOrDie(ReadOnnxFile(folder.Write("m.onnx", old)));
  module.SetName(module.main_graph(), "edited");
  WriteOptions options;
  options.before_commit = [] { return absl::AbortedError("no map"); };
  EXPECT_THAT(WriteOnnxFile(module, folder.Path("m.onnx"), options),
              FailsWith("no map"));
  EXPECT_EQ(folder.Read("m.onnx"), old);
  EXPECT_THAT(folder.Entries(), testing::ElementsAre("m.onnx"));
}

}  // namespace
}  // namespace namekeep::onnx_file_test
