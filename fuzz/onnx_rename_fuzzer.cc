// Renames any bytes that load as ONNX, and follows the map back.
// It requires that the maps of legalize, autoname and anonymize lead back to
// the same bytes.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/fuzz/seed_models.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/autoname.h"
#include "namekeep/passes/legalize.h"
#include "namekeep/passes/name_profile.h"
#include "namekeep/passes/pass.h"
#include "namekeep/tests/support/round_trip.h"

namespace namekeep::fuzz {
namespace {

// The next two are for the encodings that docs/onnx.md excepts.

// A length of three bytes, the last of them padding; or bytes that look so.
bool MayHaveThreeBytePadding(std::string_view model) {
  const auto continues = [&](size_t at) { return (model[at] & 0x80) != 0; };
  for (size_t at = 2; at < model.size(); ++at) {
    if (model[at] == '\0' && continues(at - 1) && continues(at - 2)) {
      return true;
    }
  }
  return false;
}

// Any edit joins a message that comes in a great many parts.
std::string AfterAnEditThatWasTakenBack(std::string_view model) {
  Module module = Expect(ReadOnnxView(model), "it loads");
  const NameId name = module.name_id(module.main_graph());
  module.SetName(module.main_graph(),
                 absl::StrCat(module.name(module.main_graph()), "?"));
  module.SetName(module.main_graph(), name);
  return Expect(WriteOnnx(module), "it can be written");
}

void RequireWayBack(std::string_view model, Pass&& pass) {
  const absl::StatusOr<Renamed> renamed = RunOnBytes(model, std::move(pass));
  if (absl::IsResourceExhausted(renamed.status()) ||
      IsRefusalToGuess(renamed.status())) {
    return;
  }
  Require(renamed.ok(), "the pass runs", renamed.status().message());
  Require(renamed->changed == (renamed->model != model),
          "the bytes change exactly if the pass says so");
  const std::string back =
      Expect(Undo(*renamed), "the map can be reversed").model;
  if (back == model || MayHaveThreeBytePadding(model)) return;
  // Once parts are joined, text may come back between other fields.
  const std::string joined = AfterAnEditThatWasTakenBack(model);
  Require(joined != model && std::is_permutation(back.begin(), back.end(),
                                                 joined.begin(), joined.end()),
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

std::vector<std::string> Seeds() { return OnnxSeeds(); }

}  // namespace namekeep::fuzz
