// Renames any bytes that load as ONNX, and follows the map back.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/autoname.h"
#include "namekeep/passes/legalize.h"
#include "namekeep/passes/name_profile.h"
#include "namekeep/passes/pass.h"
#include "namekeep/tests/support/name_cases.h"
#include "namekeep/tests/support/round_trip.h"

namespace namekeep::fuzz {
namespace {

void RequireWayBack(std::string_view model, Pass&& pass) {
  const absl::StatusOr<Renamed> renamed = RunOnBytes(model, std::move(pass));
  if (absl::IsResourceExhausted(renamed.status())) return;
  Require(renamed.ok(), "the pass runs", renamed.status().message());
  Require(renamed->changed == (renamed->model != model),
          "the bytes change exactly if the pass says so");
  Require(Expect(Undo(*renamed), "the map can be reversed").model == model,
          "the reversed map gives the same bytes");
}

}  // namespace

void TestOneInput(std::string_view input) {
  if (!ReadOnnxView(input).ok()) return;
  LegalizeOptions options;
  options.profile = Expect(BuiltinProfile("torchscript"), "the profile exists");
  options.profile.max_bytes = 2 + input.size() % 30;
  RequireWayBack(input, LegalizePass(options));
  RequireWayBack(input, AutonamePass());
  RequireWayBack(input, AnonymizePass());
}

std::vector<std::string> Seeds() { return NameCaseModels(); }

}  // namespace namekeep::fuzz
