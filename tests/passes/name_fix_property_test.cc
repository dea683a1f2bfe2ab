// Checks the six promises on random nested graphs, from bytes to bytes.

#include <cstdint>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/tests/support/fix_promises.h"
#include "namekeep/tests/support/plain_model.h"

namespace namekeep::name_fix_property_test {
namespace {

constexpr uint32_t kSeeds = 600;

class NameFixProperty : public testing::TestWithParam<std::tuple<bool, bool>> {
};

TEST_P(NameFixProperty, KeepsAllSixPromises) {
  NameFixOptions options;
  options.unique =
      std::get<0>(GetParam()) ? Uniqueness::kModel : Uniqueness::kScope;
  options.keep_unnamed = std::get<1>(GetParam());
  int identities = 0;
  for (uint32_t seed = 0; seed < kSeeds && !HasFailure(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    identities += ExpectFixToKeepItsPromises(RandomGraph(seed), options);
  }
  EXPECT_GT(identities, 100) << "the random graphs no longer reach that case";
}

TEST(NameFix, ABranchsOutputsDoNotPairWithTheOuterValueThatItShadows) {
  const PlainGraph shadowing = {"then", {}, {"x"}, {}, {"x", "x"}, {}};
  const PlainGraph reading = {
      "else", {}, {}, {{"Neg", "n", false, {"x"}, {"r"}, {}}}, {"r", "r"}, {}};
  const PlainNode choice = {"Switch", "if",       false,
                            {"c"},    {"y", "z"}, {shadowing, reading}};
  const PlainGraph main = {"g", {"c", "x"}, {}, {choice}, {"y"}, {}};
  EXPECT_EQ(ExpectFixToKeepItsPromises(main, {}), 0);
}

INSTANTIATE_TEST_SUITE_P(AcrossModelAndKeepUnnamed, NameFixProperty,
                         testing::Combine(testing::Bool(), testing::Bool()));

}  // namespace
}  // namespace namekeep::name_fix_property_test
