// Reads any bytes as a name map.
// It requires that printing a recorded map is a fixed point; a refused map
// changes nothing, and a written one makes no new fault.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/round_trip.h"

namespace namekeep::fuzz {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)

std::string TheModel() {
  return Model(Node("Neg", "in", "a", "n") + Node("Abs", "a", "a", "n") +
                   If("out", "if",
                      Graph("then", "", "b",
                            Node("Neg", "a", "b", "") +
                                ValueInfo("b", TensorType("x y")))),
               "in c");
}

std::string Printed(const StoredMap& map) {
  std::string text;
  Require(
      PrintNameMap(map, [&](std::string_view piece) { text += piece; }).ok(),
      "a recorded map prints");
  return text;
}

void TestAsMap(std::string_view input, bool reverse) {
  MapReadOptions reading;
  reading.is_name = [](std::string_view name) {
    return name == "in" || name == "a";
  };
  reading.reverse = reverse;
  const absl::StatusOr<MapReadResult> read = ParseNameMap(input, reading);
  if (!read.ok()) return;
  if (read->map.origin.has_value()) {
    const std::string printed = Printed(read->map);
    Require(
        Printed(
            Expect(ParseNameMap(printed), "what is printed can be read").map) ==
            printed,
        "printing is a fixed point");
  }

  const std::string model = TheModel();
  Module module = Expect(ReadOnnxView(model), "the model loads");
  const size_t faults = NameCheck(module).fault_count();
  RenameOptions options;
  options.map = read->map;
  options.reverse = reverse;
  options.loose = (input.size() & 1) != 0;
  if (!RenamePass(options).Run(module).ok()) {
    Require(Expect(WriteOnnx(module), "it can be written") == model,
            "a refusal changes nothing");
  } else if (!read->map.origin.has_value()) {
    Require(WriteOnnx(module).ok(), "what is renamed can be written");
    Require(NameCheck(module).fault_count() == faults,
            "a written map makes no new fault");
  }
}

}  // namespace

void TestOneInput(std::string_view input) {
  TestAsMap(input, /*reverse=*/false);
  TestAsMap(input, /*reverse=*/true);
}

std::vector<std::string> Seeds() {
  const Renamed anonymized =
      Expect(RunOnBytes(TheModel(), AnonymizePass()), "the seed is made");
  return {
      anonymized.map,
      R"({"in": "x\u00e9", "a": "y"})",
      "\uFEFFA title,\r\nkind;old;new\r\nnode;\"n\";\"x\"\"\"\r\n;;\r\n;in;z",
      "sep=,\n# in,z\nin,a\na,in\n",
      std::string("\xFF\xFE\x61\0\t\0x\0", 8),
      Expect(RunOnBytes(TheModel(), NameFixPass()), "the seed is made").map,
  };
}

}  // namespace namekeep::fuzz
