#include "namekeep/tests/support/renaming_promises.h"

#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "gtest/gtest.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/autoname.h"
#include "namekeep/passes/legalize.h"
#include "namekeep/passes/name_profile.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/plain_binding.h"
#include "namekeep/tests/support/plain_model.h"

namespace namekeep {
namespace {

RenamePass PrefixPass() {
  RenameOptions options;
  options.prefix = std::string(130, '/');  // Long enough to widen a length.
  options.kinds = {HolderKind::kValue, HolderKind::kNode, HolderKind::kGraph,
                   HolderKind::kDim, HolderKind::kTensor};
  return RenamePass(options);
}

LegalizePass ShorteningPass() {
  LegalizeOptions options;
  options.profile = ValueOrDie(BuiltinProfile("c"));
  options.profile.max_bytes = 2;
  return LegalizePass(options);
}

// Makes the one-letter names meaningless, so that autoname has work to do.
RenamePass NumberingPass() {
  RenameOptions options;
  options.rewrites.push_back(
      {"numbers", [](std::string_view name) {
         return absl::StrJoin(std::vector<uint8_t>(name.begin(), name.end()),
                              ".");
       }});
  options.kinds = {HolderKind::kValue, HolderKind::kNode, HolderKind::kGraph};
  return RenamePass(options);
}

}  // namespace

std::vector<Renamed> RenameInEveryWay(const std::string& model) {
  absl::StatusOr<Renamed> first = RunOnBytes(model, PrefixPass());
  // A prefix parts a pinned name from its namesakes.
  if (IsRefusalToGuess(first.status())) return {};
  std::vector<Renamed> steps = {ValueOrDie(std::move(first))};
  steps.push_back(ValueOrDie(RunOnBytes(steps.back().model, ShorteningPass())));
  steps.push_back(ValueOrDie(RunOnBytes(steps.back().model, NumberingPass())));
  steps.push_back(ValueOrDie(RunOnBytes(steps.back().model, AutonamePass())));
  EXPECT_FALSE(
      ValueOrDie(RunOnBytes(steps.back().model, AutonamePass())).changed);
  steps.push_back(ValueOrDie(RunOnBytes(steps.back().model, AnonymizePass())));
  return steps;
}

void ExpectEachStepToReplayAndUndo(std::string model,
                                   const std::vector<Renamed>& steps) {
  for (const Renamed& step : steps) {
    EXPECT_EQ(step.changed, step.model != model);
    EXPECT_EQ(ValueOrDie(ApplyMap(model, step.map)).model, step.model);
    EXPECT_EQ(ValueOrDie(Undo(step)).model, model);
    model = step.model;
  }
}

std::map<std::string, std::string> PlainEdges(const std::string& model) {
  const PlainGraph graph = DecodeModel(model);
  std::map<std::string, std::string> edges = BindPlainly(graph).edges;
  for (auto& [use, value] : edges) {
    if (absl::StartsWith(value, "undefined")) value = "undefined";
  }
  return edges;
}

}  // namespace namekeep
