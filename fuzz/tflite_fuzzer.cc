// Reads any bytes as TFLite, renames, writes, and reads again.
// It requires that an unedited write is identical; after each of four passes in
// a row, the file reads back with the new names and every other known field
// unchanged.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/fuzz/seed_models.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/lowering/tfl_to_onnx.h"
#include "namekeep/matching/diff.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/tests/support/tflite_cases.h"
#include "namekeep/tests/support/tflite_contents.h"

namespace namekeep::fuzz {
namespace {

using Names = std::vector<std::vector<std::string>>;

Names AllNames(const Module& module) {
  return {NamesOf(module, HolderKind::kValue),
          NamesOf(module, HolderKind::kGraph),
          NamesOf(module, HolderKind::kSignature)};
}

void LookAtEverything(const Module& module) {
  Require(Verify(module).ok(), "the module is sound");
  NameCheck check(module);
  for (size_t fault = 0; fault < check.fault_count(); ++fault) {
    Require(!check.Describe(fault).message.empty(), "a fault has a message");
  }
  std::string storage;
  for (const TensorId data : module.tensor_ids()) {
    module.TensorBytes(data, storage).IgnoreError();
  }
}

// Returns the model as it was if the pass or the patch is refused.
std::string RunAndJudge(const std::string& model, std::string_view contents,
                        Pass&& pass) {
  Module module = Expect(ReadTfliteView(model), "it loads");
  const Names old_names = AllNames(module);
  if (!pass.Run(module).ok()) return model;
  const absl::StatusOr<std::string> written = WriteTflite(module);
  if (!written.ok()) return model;
  Require((*written == model) == (AllNames(module) == old_names),
          "the bytes change exactly if a name does");
  const Module again = Expect(ReadTfliteView(*written), "the result loads");
  Require(AllNames(again) == AllNames(module), "it has the new names");
  Require(ContentsButNames(*written) == contents, "all else is unchanged");
  return *written;
}

void RequireTextToComeBack(const std::string& model,
                           std::string_view contents) {
  Module module = Expect(ReadTfliteView(model), "it loads");
  const MapRecorder recorder(module);
  RenameOptions undo;
  undo.reverse = true;
  undo.map = recorder.Finish(
      Expect(AnonymizePass().Run(module), "it is anonymized").renames);
  const absl::StatusOr<std::string> hidden = WriteTflite(module);
  if (!hidden.ok()) return;
  Module back = Expect(ReadTfliteView(*hidden), "the result loads");
  Require(AllNames(back) == AllNames(module), "it has the new names");
  if (undo.map->texts.empty()) {
    return Require(ContentsButNames(*hidden) == contents,
                   "all else is unchanged");
  }
  Expect(RenamePass(undo).Run(back), "the map can be reversed");
  const absl::StatusOr<std::string> restored = WriteTflite(back);
  Require(!restored.ok() || ContentsButNames(*restored) == contents,
          "all text comes back");
}

}  // namespace

void TestOneInput(std::string_view input) {
  const absl::StatusOr<Module> module = ReadTfliteView(input);
  if (!module.ok()) return;
  Require(Expect(WriteTflite(*module), "it can be written") == input,
          "an unedited write is identical");
  LookAtEverything(*module);
  Module lowered = Expect(ReadTfliteView(input), "it loads");
  const absl::Status status = TflToOnnxPass().Run(lowered).status();
  Require(!absl::IsInternal(status), "the lowering leaves it sound",
          status.message());

  RenameOptions prefix;
  prefix.prefix = std::string(1 + input.size() / 4 % 7, 'p');
  prefix.kinds = {HolderKind::kValue, HolderKind::kGraph,
                  HolderKind::kSignature};
  RenameOptions from_signature;
  from_signature.from_signature = true;
  const std::string contents = ContentsButNames(input);
  // Each works on what the last wrote, so that annexes are taken apart too.
  std::string model(input);
  model = RunAndJudge(model, contents, RenamePass(prefix));
  model = RunAndJudge(model, contents, NameFixPass());
  model = RunAndJudge(model, contents, RenamePass(from_signature));

  RequireTextToComeBack(model, contents);

  Diff(*module, Expect(ReadTfliteView(model), "it loads"));
}

std::vector<std::string> Seeds() {
  std::vector<std::string> seeds = TfliteSeeds();
  RenameOptions prefix;
  prefix.prefix = "a_long_prefix/";
  seeds.push_back(
      RunAndJudge(IfModel(), ContentsButNames(IfModel()), RenamePass(prefix)));
  return seeds;
}

}  // namespace namekeep::fuzz
