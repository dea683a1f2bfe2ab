// Reads any bytes as safetensors, renames, writes, and reads again.
// It requires that an unedited write is identical, that a renamed file reads
// back with the new names and the same tensors, and that a map leads back.

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/safetensors/safetensors.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/matching/diff.h"
#include "namekeep/matching/restore.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/rename.h"

namespace namekeep::fuzz {
namespace {

absl::StatusOr<Module> Read(std::string_view bytes) {
  return SafetensorsFormat().read({"", bytes, nullptr}, {});
}

std::string Written(const Module& module) {
  return Expect(file::BytesOf(SafetensorsFormat().encode(module, {})),
                "it is written");
}

std::string Checkpoint(const std::string& header, const std::string& data) {
  std::string bytes(8, '\0');
  bytes[0] = static_cast<char>(header.size());
  bytes[1] = static_cast<char>(header.size() >> 8);
  return bytes + header + data;
}

}  // namespace

void TestOneInput(std::string_view input) {
  SafetensorsIndexFormat().read({"", input, nullptr}, {}).IgnoreError();
  absl::StatusOr<Module> read = Read(input);
  if (!read.ok()) return;
  Require(Verify(*read).ok(), "the module is sound");
  Require(Written(*read) == input, "an unedited write is identical");
  if (!NameFixPass().Run(*read).ok()) return;
  const std::string fixed = Written(*read);
  const Module original = Expect(Read(fixed), "the repaired file loads");

  Module module = Expect(Read(fixed), "it loads again");
  const MapRecorder recorder(module);
  RenameOptions undo;
  undo.map = recorder.Finish(
      Expect(AnonymizePass().Run(module), "it is anonymized").renames);
  undo.reverse = true;
  const std::string hidden = Written(module);
  module = Expect(Read(hidden), "the anonymized file loads");
  Require(Diff(original, module).verdict != DiffVerdict::kDifferent,
          "only names changed");
  Expect(RenamePass(undo).Run(module), "the map is reversed");
  const std::string back = Written(module);
  Require(
      Diff(original, Expect(Read(back), "the reversed file loads")).verdict ==
          DiffVerdict::kIdentical,
      "the map leads back");
  RestorePass(original).Run(module).IgnoreError();
}

std::vector<std::string> Seeds() {
  return {
      Checkpoint("{}", ""),
      Checkpoint(
          R"({"__metadata__":{"format":"pt","tied":"w"},)"
          R"("w":{"dtype":"F16","shape":[1,2],"data_offsets":[2,6]},)"
          R"("\u00e9":{"dtype":"U8","shape":[2],"data_offsets":[0,2]}}  )",
          "abcdef"),
      Checkpoint(
          R"({"w":{"dtype":"F4","shape":[2],"data_offsets":[0,1]},)"
          R"("w":{"dtype":"BOOL","shape":[],"data_offsets":[1,2]},)"
          R"("":{"dtype":"I64","shape":[0],"data_offsets":[2,2]},"__metadata__":null})",
          "ab"),
      R"({"metadata": {"total_size": 2}, "weight_map": {"w": "a.safetensors"}})",
  };
}

}  // namespace namekeep::fuzz
