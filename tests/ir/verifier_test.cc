#include "namekeep/ir/verifier.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"

namespace namekeep::verifier_test {
namespace {

TEST(Verifier, AcceptsBrokenNames) {
  EXPECT_THAT(Verify(ChainWithValueNames({"x", "x", "", "\xff"})), IsOk());
}

TEST(Verifier, HoldsTheLimits) {
  EXPECT_THAT(Verify(NestedLoops(kMaxNesting)), IsOk());
  EXPECT_THAT(Verify(NestedLoops(kMaxNesting + 1)), FailsWith("limit of 256"));
  EXPECT_THAT(
      Verify(ChainWithValueNames({std::string(kMaxNameBytes + 1, 'x')})),
      FailsWith("longer than the limit"));
}

TEST(Verifier, FindsAUseOfASiblingsValue) {
  Module module = ChainWithValueNames({"a"});
  const ValueId hidden =
      module.AddInput(module.AddRegion(NodeId(0), "then"), "hidden");
  module.AddOutput(module.AddRegion(NodeId(0), "else"), hidden);
  EXPECT_THAT(Verify(module),
              FailsWith("main/Step@0/else, output 0: cannot see its value"));
}

TEST(Verifier, FindsAUseOfAnErasedValue) {
  Module module = ChainWithValueNames({"a"});
  const ValueId a = FindValue(module, "a");
  ASSERT_THAT(module.EraseNode(NodeId(0)), IsOk());
  module.AddOutput(module.main_graph(), a);
  EXPECT_THAT(Verify(module), FailsWith("uses an erased value"));
}

TEST(Verifier, FindsTiedValuesWithDifferentNames) {
  Module module = ChainWithValueNames({"a", "b"});
  module.Tie(FindValue(module, "a"), FindValue(module, "b"));
  EXPECT_THAT(Verify(module), FailsWith("is tied to"));
}

}  // namespace
}  // namespace namekeep::verifier_test
