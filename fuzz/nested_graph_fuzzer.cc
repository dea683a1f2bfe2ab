// Builds nested ONNX graphs with clashing names from the bytes, and judges the
// naming passes by a plain model of binding.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/ir/module.h"
#include "namekeep/matching/diff.h"
#include "namekeep/matching/restore.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/testing/choices.h"
#include "namekeep/tests/support/fix_promises.h"
#include "namekeep/tests/support/plain_model.h"
#include "namekeep/tests/support/renaming_promises.h"
#include "namekeep/tests/support/round_trip.h"

namespace namekeep::fuzz {
namespace {

constexpr size_t kMaxBytes = 256;  // The plain model is slow.

void JudgeFix(const PlainGraph& graph, Choices& choices) {
  NameFixOptions options;
  options.unique =
      choices.Between(0, 1) == 1 ? Uniqueness::kModel : Uniqueness::kScope;
  options.keep_unnamed = choices.Between(0, 1) == 1;
  ExpectFixToKeepItsPromises(graph, options);
}

void JudgeRenamings(const std::string& model) {
  const std::vector<Renamed> steps = RenameInEveryWay(model);
  if (steps.empty()) return;
  for (const Renamed& step : steps) {
    Require(PlainEdges(step.model) == PlainEdges(model), "every edge is kept");
  }
  ExpectEachStepToReplayAndUndo(model, steps);

  const Module original = Expect(ReadOnnxView(model), "it loads");
  Module hidden = Expect(ReadOnnxView(steps.back().model), "the result loads");
  Require(Diff(original, hidden).verdict != DiffVerdict::kDifferent,
          "only names differ");
  Expect(RestorePass(original).Run(hidden), "the names can be restored");
  Require(Expect(WriteOnnx(hidden), "it can be written") == model,
          "every name comes back");
}

// Whatever is matched between two graphs, the model must stay writable and
// wired as it was.
void JudgeRestoringFrom(const std::string& reference,
                        const std::string& model) {
  const std::string fixed =
      Expect(RunOnBytes(model, FixInOrder()), "it can be fixed").model;
  const Module other = Expect(
      ReadOnnx(
          Expect(RunOnBytes(reference, FixInOrder()), "it can be fixed").model),
      "it loads");
  const absl::StatusOr<Renamed> restored =
      RunOnBytes(fixed, RestorePass(other));
  Require(restored.ok()
              ? PlainEdges(restored->model) == PlainEdges(fixed)
              : absl::StrContains(restored.status().message(), "not made from"),
          "restoring keeps every edge, or finds the two unrelated");
}

}  // namespace

void TestOneInput(std::string_view input) {
  Choices choices(input.substr(0, kMaxBytes));
  const auto below = [&](size_t bound) {
    return static_cast<size_t>(
        choices.Between(0, static_cast<int64_t>(bound) - 1));
  };
  // One trial an input, so that the quick ones do not wait for the slow.
  const size_t trial = below(8);
  PlainGraph graph = ChosenGraph(below);
  if (trial < 5) {
    JudgeFix(graph, choices);
  } else if (trial == 5) {
    graph.name = "g";  // A prefix is refused where nothing has a name.
    JudgeRenamings(EncodeModel(graph));
  } else {
    JudgeRestoringFrom(EncodeModel(ChosenGraph(below)), EncodeModel(graph));
  }
  Require(!testing::Test::HasFailure(), "every promise is kept");
}

std::vector<std::string> Seeds() { return NoiseSeeds(12, 64); }

}  // namespace namekeep::fuzz
