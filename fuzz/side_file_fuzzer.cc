// Reads any bytes as a side file of any format, with or without a key.
// It requires that a remapped file reads back whole, and that swapping
// twice gives the same bytes.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "flatbuffers/flatbuffers.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/converters/names/remap.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/tests/support/onnx_notation.h"

namespace namekeep::fuzz {
namespace {

Module TheModule() {
  return Expect(ReadOnnx(OnnxFrom(R"((in, c) => (out, k0, k1) {
    [n] a = Neg(in)  [n] a = Abs(a)  [if] b = Neg(a)  out, k0, k1 = Split(b, c)
  })")),
                "the model loads");
}

// Its names split, stay, are shared with a node, and are hard to write.
StoredMap RecordedMap() {
  Module module = TheModule();
  const MapRecorder recorder(module);
  Expect(NameFixPass().Run(module), "it is fixed");
  RenameOptions options;
  options.names = {{"b", "two\nlines"},
                   {"c", "\"c\", d: '#"},
                   {"if", "in"},
                   {"k0", "key.0"},
                   {"k1", "key.1"}};
  options.kinds = {HolderKind::kValue, HolderKind::kNode};
  Expect(RenamePass(options).Run(module), "it is renamed");
  return recorder.Finish();
}

void SwapTwice(std::string_view input, RemapOptions options) {
  const StoredMap swap =
      Expect(ParseNameMap("in,a\na,in\n"), "the map loads").map;
  const absl::StatusOr<RemapResult> there = Remap(input, swap, options);
  if (!there.ok()) return;
  Require(there->renames.empty() == (there->bytes == input),
          "the bytes change exactly if a name does");
  options.format = there->format;
  const RemapResult back = Expect(Remap(there->bytes, swap, options),
                                  "what is remapped can be read");
  Require(back.renames.size() == there->renames.size(), "as many come back");
  // A name that was escaped, or in several parts, comes back plain.
  const bool is_plain = !absl::StrContains(input, '\\') &&
                        there->format != "triton" &&
                        !absl::StrContains(input, '\0');
  Require(back.bytes == input || !is_plain,
          "swapping twice gives the same bytes");
}

void FollowARecordedMap(std::string_view input, RemapOptions options) {
  static const auto* const kMap = new StoredMap(RecordedMap());
  options.reverse = (input.size() & 1) != 0;
  if ((input.size() & 6) == 6) options.kind = HolderKind::kNode;
  const absl::StatusOr<RemapResult> result = Remap(input, *kMap, options);
  if (!result.ok()) return;
  Require(result->renames.empty() == (result->bytes == input),
          "the bytes change exactly if a name does");
  options.format = result->format;
  Expect(Remap(result->bytes, StoredMap(), options),
         "what is remapped can be read");
}

std::string FlatTable() {
  flatbuffers::FlatBufferBuilder builder;
  const auto table = [&](const std::vector<flatbuffers::Offset<>>& fields) {
    const flatbuffers::uoffset_t start = builder.StartTable();
    flatbuffers::voffset_t slot = 2;
    for (const auto field : fields) builder.AddOffset(slot += 2, field);
    return flatbuffers::Offset<>(builder.EndTable(start));
  };
  std::vector<flatbuffers::Offset<>> entries;
  for (const char* name : {"a", "b", "in"}) {
    entries.push_back(table({builder.CreateString(name).Union(),
                             builder.CreateString("2.5").Union()}));
  }
  builder.Finish(table({builder.CreateVector(entries).Union()}));
  return {builder.GetBufferPointer(),
          builder.GetBufferPointer() + builder.GetSize()};
}

}  // namespace

void TestOneInput(std::string_view input) {
  static const auto* const kModule = new Module(TheModule());
  for (const std::vector<std::string>& keys :
       {std::vector<std::string>{}, {"skip"}}) {
    RemapOptions options;
    options.keys = keys;
    options.left = {"*"};
    SwapTwice(input, options);
    options.carried = std::exchange(options.left, {});
    FollowARecordedMap(input, options);
    const auto faults = CheckSideFile(input, *kModule, "m.onnx", {"", keys});
    for (size_t i = 0; faults.ok() && i < faults->size(); ++i) {
      Require(!(*faults)[i].message.empty(), "a fault has a message");
    }
  }
}

std::vector<std::string> Seeds() {
  return {
      "TRT-8601-EntropyCalibration2\nin: 3c010a14\na: 0\n",
      R"({"version": "1.0.0", "activation_encodings": [{"name": "a"}], "param_encodings": {"in": []}})",
      R"({"CLS": "TensorsData", "data": {"a": {"lowest": [NaN, -1e3]}}})",
      "in 2.5\na 1\n",
      "in, \"a\"\na\n",
      R"(["in", "a"])",
      "out\nb\nc\nif\nn\n",
      FlatTable(),
      R"(input [{name: "in" dims: [1, -1]}, {name: 'c'}] output <name: "o" "ut"> # a)",
      R"(ensemble_scheduling { step { model_name: "skip" input_map { key: "in" value: "a" } } })",
      R"({"model": {"decoder": {"filename": "m.onnx", "inputs": {"x": "in"}, "outputs": {"y": "k%d"}}}})",
      R"({"model": {"decoder": {"note": "c:1,b"}, "mtp": {"filename": "b"}}})",
      R"({"q": {"skip": ["in", "b", "c"], "other": ["a"]}})",
      "q:\n  skip:  # a\n    - in\n    - 'b'\n    - \"c\"\n---\nskip: [a, b]\n",
      "x: &x {a: 1}\nskip:\n  in: *x\n  c: |\n    text\n",
  };
}

}  // namespace namekeep::fuzz
