// The fuzz target of every namekeep_pass_fuzzer.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/testing/pass_fuzzing.h"

namespace namekeep::fuzz {

void TestOneInput(std::string_view input) {
  // A half each, so that a change to the one leaves the other as it is.
  Choices of_model(input.substr(0, input.size() / 2));
  Choices of_pass(input.substr(input.size() / 2));
  RandomModuleOptions options;
  const std::unique_ptr<Pass> pass = PassToFuzz(of_pass, options);
  Module module = RandomModule(of_model, options);
  if (options.clashing_names) Expect(NameFixPass().Run(module), "it is fixed");
  const absl::StatusOr<bool> ran =
      CheckPassOn(*pass, Expect(WriteOnnx(module), "the model is written"));
  if (!ran.ok()) Require(false, ran.status().message(), PrintIr(module));

  // A pass that refuses everything would else be found faultless.
  static int tries_left = 5000;
  static bool has_run = false;
  has_run |= *ran;
  Require(has_run || --tries_left > 0, "the pass accepts some model");
}

std::vector<std::string> Seeds() { return NoiseSeeds(8, 192); }

}  // namespace namekeep::fuzz
