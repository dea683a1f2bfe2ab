#include "namekeep/ir/walk.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"

namespace namekeep::walk_test {
namespace {

std::string Trace(const Module& module, Walk walk) {
  std::string trace;
  for (const WalkStep& step : walk) {
    if (step.event == WalkStep::kEnterGraph) {
      trace += std::string(module.label(step.graph)) + "{";
    }
    if (step.event == WalkStep::kEnterNode) trace += "(";
    if (step.event == WalkStep::kLeaveNode) trace += ")";
    if (step.event == WalkStep::kLeaveGraph) trace += "}";
  }
  return trace;
}

TEST(Walk, VisitsRegionsThenCompanionsThenOtherRoots) {
  Module module = ChainWithValueNames({"a", "b"});
  module.AddGraph(GraphRole::kFunction, "f");
  module.AddGraph(GraphRole::kAuxiliary, "step", module.main_graph());
  const GraphId then = module.AddRegion(NodeId(0), "then");
  module.AddNode(then, "test::Step", {});
  module.AddRegion(NodeId(0), "else");
  EXPECT_EQ(Trace(module, Walk(module)), "{(then{()}else{})()step{}}f{}");
  EXPECT_EQ(Trace(module, Walk(module, then)), "then{()}");
}

TEST(Walk, GoesOnAfterTheCurrentAndTheNextNodeAreErased) {
  Module module;
  for (int i = 0; i < 4; ++i) {
    module.AddRegion(module.AddNode(module.main_graph(), "test::Loop", {}),
                     "body");
  }
  std::vector<uint32_t> entered;
  for (const WalkStep& step : Walk(module)) {
    if (step.event != WalkStep::kEnterNode) continue;
    entered.push_back(step.node.index());
    const NodeId next = module.next(step.node);
    ASSERT_THAT(module.EraseNode(step.node), IsOk());
    ASSERT_THAT(module.EraseNode(next), IsOk());
  }
  EXPECT_THAT(entered, testing::ElementsAre(0, 2));
}

TEST(Walk, NeedsNoCallStackForDepth) {
  Module module = NestedLoops(200000);
  EXPECT_EQ(Trace(module, Walk(module)).size(),
            2 + 200000 * std::string("(body{})").size());
  EXPECT_THAT(module.EraseNode(NodeId(0)), IsOk());
}

}  // namespace
}  // namespace namekeep::walk_test
