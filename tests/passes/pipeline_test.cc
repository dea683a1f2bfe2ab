#include "namekeep/passes/pipeline.h"

#include <functional>
#include <memory>
#include <utility>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/status_checks.h"

namespace namekeep::pipeline_test {
namespace {

using Body = std::function<absl::StatusOr<PassResult>(Module&)>;

class TestPass : public Pass {
 public:
  explicit TestPass(Body body) : body_(std::move(body)) {}
  std::string_view name() const override { return "mine"; }
  absl::StatusOr<PassResult> Run(Module& module) override {
    return body_(module);
  }

 private:
  Body body_;
};

std::unique_ptr<Pass> MakePass(Body body) {
  return std::make_unique<TestPass>(std::move(body));
}

PassResult UseAnInnerValueOutside(Module& module) {
  module.AddOutput(
      module.main_graph(),
      module.AddInput(module.AddRegion(NodeId(0), "body"), "inner"));
  return {true, {}, {}};
}

TEST(Pipeline, MapsFromTheFirstNamesToTheLast) {
  Module module = ChainWithValueNames({"x", "y"});
  const ValueId y = FindValue(module, "y");
  NameFixOptions options;
  options.keep_unnamed = true;
  Pipeline pipeline;
  pipeline.Add(MakePass([&](Module& m) {
    const Rename rename = {Holder(y), m.name_id(y), m.names().Intern("x")};
    m.SetName(y, rename.to);
    return PassResult{true, {rename}, {}};
  }));
  pipeline.Add(std::make_unique<NameFixPass>(options));

  const PassResult result = ValueOrDie(pipeline.Run(module));
  EXPECT_TRUE(result.changed);
  ASSERT_EQ(result.renames.size(), 1U);
  EXPECT_EQ(module.names().text(result.renames[0].from), "y");
  EXPECT_EQ(module.names().text(result.renames[0].to), "x_1");
}

TEST(Pipeline, NamesThePassThatBrokeTheModule) {
  Module module = ChainWithValueNames({"x"});
  EXPECT_THAT(Pipeline().Add(MakePass(UseAnInnerValueOutside)).Run(module),
              FailsWith("pass \"mine\" broke the module"));
}

TEST(Pipeline, DoesNotBlameAPassForABrokenInput) {
  Module module = ChainWithValueNames({"x"});
  UseAnInnerValueOutside(module);
  EXPECT_THAT(Pipeline().Add(std::make_unique<NameFixPass>()).Run(module),
              FailsWith("before any pass"));
}

TEST(Pipeline, VerifiesOnlyIfAskedTo) {
  Module module = ChainWithValueNames({"x"});
  EXPECT_THAT(Pipeline({/*verify=*/false})
                  .Add(MakePass(UseAnInnerValueOutside))
                  .Run(module),
              IsOk());
}

TEST(Pipeline, CatchesAFalseReportOfNoChange) {
  Module module = ChainWithValueNames({"x"});
  const auto sneaky = [](Module& m) {
    m.SetName(NodeId(0), "n");
    return PassResult();
  };
  EXPECT_THAT(Pipeline().Add(MakePass(sneaky)).Run(module),
              FailsWith("reported no change"));
}

TEST(Pipeline, NamesThePassThatMadeACycle) {
  Module module = ChainWithValueNames({"x", "y"});
  const auto loop_back = [](Module& m) {
    m.SetUse(m.operand_use(NodeId(0), 0), FindValue(m, "y"));
    return PassResult{true, {}, {}};
  };
  EXPECT_THAT(Pipeline().Add(MakePass(loop_back)).Run(module),
              FailsWith("pass \"mine\" made a cycle"));
  EXPECT_THAT(Pipeline().Add(std::make_unique<NameFixPass>()).Run(module),
              IsOk());
}

TEST(Pipeline, StopsAtAFailure) {
  Module module = ChainWithValueNames({"x", "x"});
  Pipeline pipeline;
  pipeline.Add(MakePass([](Module&) { return absl::NotFoundError("no luck"); }))
      .Add(std::make_unique<NameFixPass>());
  EXPECT_THAT(pipeline.Run(module), FailsWith("pass \"mine\" failed: no luck"));
  EXPECT_THAT(ValueNames(module), testing::ElementsAre("x", "x"));
}

}  // namespace
}  // namespace namekeep::pipeline_test
