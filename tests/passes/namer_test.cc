#include "namekeep/names/namer.h"

#include <cstddef>
#include <optional>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/testing/status_matchers.h"

namespace namekeep::namer_test {
namespace {

using ::testing::ElementsAre;

TEST(Namer, GivesANameToTheStrongestClaimAndLeavesUncontestedOnesAlone) {
  Namer namer;
  namer.Ask("x");
  namer.Ask("x", /*precedence=*/1);
  namer.Ask("x_1");
  namer.Ask("");
  EXPECT_THAT(ValueOrDie(namer.Settle()), ElementsAre("x_2", "x", "x_1", "v"));
}

TEST(Namer, DoesWhatTheManualShows) {
  Namer namer({ValueOrDie(BuiltinProfile("c"))});
  namer.Ask("a.b");
  namer.Ask("x");
  namer.Ask("x", /*precedence=*/1);
  namer.Ask("x", 0, namer.AddScope());
  EXPECT_THAT(ValueOrDie(namer.Settle()),
              ElementsAre("a_b", "x_1", "x", "x_2"));
}

TEST(Namer, SiblingScopesShareANameUnlessAskedNotTo) {
  for (const bool everywhere : {false, true}) {
    Namer namer({std::nullopt, everywhere});
    const size_t first = namer.AddScope();
    const size_t second = namer.AddScope();
    namer.Ask("outer", 9, namer.AddScope(first));
    namer.Ask("t", 0, first);
    namer.Ask("t", 0, second);
    namer.Ask("outer");
    EXPECT_THAT(ValueOrDie(namer.Settle()),
                ElementsAre("outer_1", "t", everywhere ? "t_1" : "t", "outer"));
  }
}

TEST(Namer, MakesNamesLegalAndKeepsThemApart) {
  Namer namer({ValueOrDie(BuiltinProfile("c"))});
  namer.Reserve("main");
  for (const char* name : {"a/b", "a_b", "a.b", "int", "main", "0", "c/d"}) {
    namer.Ask(name);
  }
  EXPECT_THAT(
      ValueOrDie(namer.Settle()),
      ElementsAre("a_b_1", "a_b", "a_b_2", "int_", "main_1", "v0", "c_d"));
}

TEST(Namer, RefusesAScopeThatIsNotThereAndAProfileThatIsFull) {
  Namer lost;
  lost.Ask("x", 0, 7);
  EXPECT_THAT(lost.Settle(), FailsWith("there is no scope 7"));

  NameProfile tiny;
  tiny.allowed = {{'a', 'b'}};
  tiny.max_bytes = 1;
  Namer full({tiny});
  for (int i = 0; i < 3; ++i) full.Ask("a");
  EXPECT_THAT(full.Settle(), FailsWith("no legal name is left"));
}

TEST(Namer, TakesScopesOfAnyDepth) {
  Namer namer;
  size_t scope = Namer::kOutermost;
  for (int i = 0; i < 100000; ++i) {
    namer.Ask("t", 0, scope = namer.AddScope(scope));
  }
  EXPECT_EQ(ValueOrDie(namer.Settle()).back(), "t_99999");
}

}  // namespace

}  // namespace namekeep::namer_test
