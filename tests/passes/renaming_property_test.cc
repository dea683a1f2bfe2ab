// What every renaming promises, on the name cases and on random nested graphs.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "gtest/gtest.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/name_cases.h"
#include "namekeep/tests/support/plain_binding.h"
#include "namekeep/tests/support/plain_model.h"
#include "namekeep/tests/support/renaming_promises.h"
#include "namekeep/tests/support/round_trip.h"

namespace namekeep::renaming_property_test {
namespace {

constexpr uint32_t kSeeds = 400;

TEST(Renaming, EveryNameCaseComesBackByteForByte) {
  for (const NameCase& name_case : NameCases()) {
    SCOPED_TRACE(name_case.title);
    ExpectEachStepToReplayAndUndo(name_case.model,
                                  RenameInEveryWay(name_case.model));
  }
}

TEST(Renaming, RandomGraphsKeepTheirEdgesAndComeBackByteForByte) {
  size_t refused = 0;
  for (uint32_t seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    const std::string model = EncodeModel(RandomGraph(seed));
    const std::vector<Renamed> steps = RenameInEveryWay(model);
    for (const Renamed& step : steps) {
      EXPECT_EQ(PlainEdges(step.model), PlainEdges(model));
    }
    ExpectEachStepToReplayAndUndo(model, steps);
    refused += steps.empty() ? 1 : 0;
  }
  EXPECT_LT(refused, kSeeds / 3);
}

TEST(Renaming, TheMapOfAFixReplaysIt) {
  size_t replayed = 0;
  for (uint32_t seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    const std::string model = EncodeModel(WithoutRebinding(RandomGraph(seed)));
    const Renamed fixed = ValueOrDie(RunOnBytes(model, FixInOrder()));
    if (absl::StrContains(Codes(fixed.diagnostics, Severity::kNote),
                          "inserted-identity")) {
      continue;
    }
    ExpectEachStepToReplayAndUndo(model, {fixed});
    ++replayed;
  }
  EXPECT_GT(replayed, kSeeds / 10);
}

// Whether `from` and `to` would meet, by the written rules. Pinned names have
// rules of their own, so those graphs give no answer.
std::optional<bool> WouldCollide(const PlainBinding& binding,
                                 const std::string& from,
                                 const std::string& to) {
  std::vector<PlainDefinition> holders = binding.definitions;
  for (const auto& [use, value] : binding.edges) {
    if (std::string_view name = value;
        absl::ConsumePrefix(&name, "undefined ")) {
      holders.push_back({"", "/", std::string(name)});
    }
  }
  bool collides = false;
  for (const PlainDefinition& a : holders) {
    if (a.is_pinned && (a.name == from || a.name == to)) return std::nullopt;
    for (const PlainDefinition& b : holders) {
      collides |= a.name == from && b.name == to &&
                  (absl::StartsWith(a.graph, b.graph) ||
                   absl::StartsWith(b.graph, a.graph));
    }
  }
  return collides;
}

TEST(Renaming, RefusesExactlyWhereTwoNamesWouldMeet) {
  std::map<bool, size_t> outcomes;
  // Most pairs of names meet, so it takes more graphs to find ones that do not.
  for (uint32_t seed = 0; seed < 5 * kSeeds; ++seed) {
    const PlainGraph graph = RandomGraph(seed);
    const std::string model = EncodeModel(graph);
    const PlainBinding binding = BindPlainly(graph);
    std::set<std::string> names;
    for (const PlainDefinition& definition : binding.definitions) {
      names.insert(definition.name);
    }
    names.erase("");
    for (const std::string& from : names) {
      for (const std::string& to : names) {
        if (from == to) continue;
        SCOPED_TRACE(absl::StrCat(seed, ": ", from, " to ", to));
        RenameOptions options;
        options.names = {{from, to}};
        const absl::StatusOr<Renamed> renamed =
            RunOnBytes(model, RenamePass(options));
        ++outcomes[renamed.ok()];
        // The plain model does not know that an undefined name can be pinned.
        if (!renamed.ok() ||
            Codes(renamed->diagnostics, Severity::kNote) != "pinned") {
          EXPECT_EQ(WouldCollide(binding, from, to).value_or(!renamed.ok()),
                    !renamed.ok());
        }
        if (!renamed.ok()) continue;
        EXPECT_EQ(PlainEdges(renamed->model), PlainEdges(model));
        EXPECT_EQ(ValueOrDie(Undo(*renamed)).model, model);
      }
    }
  }
  EXPECT_GT(outcomes[true], kSeeds / 4);
  EXPECT_GT(outcomes[false], kSeeds / 4);
}

}  // namespace
}  // namespace namekeep::renaming_property_test
