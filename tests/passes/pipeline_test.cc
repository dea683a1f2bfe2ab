#include "namekeep/passes/pipeline.h"

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"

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

// Of `in` and `x`, a chain with the output `y`.
Module WithOutput() {
  Module module = ChainWithValueNames({"x", "y"});
  module.AddOutput(module.main_graph(), FindValue(module, "y"));
  return module;
}

absl::Status RunEdit(const std::function<void(Module&)>& edit,
                     PassResult result = {true, {}, {}}) {
  Module module = WithOutput();
  TestPass pass([&](Module& m) {
    edit(m);
    return result;
  });
  return RunChecked(pass, module).status();
}

void ReturnAnother(Module& module) {
  module.SetUse(module.output_uses(module.main_graph())[0],
                FindValue(module, "x"));
}

TEST(Pipeline, NamesThePassThatLostAnInterfaceName) {
  EXPECT_THAT(RunEdit(ReturnAnother),
              FailsWith("pass \"mine\" lost the name of the output \"y\""));
  EXPECT_THAT(RunEdit([](Module& m) { m.SetName(FindValue(m, "in"), "a"); }),
              FailsWith("lost the name of the input \"in\""));
}

TEST(Pipeline, CatchesOutputsThatSwapTheirNames) {
  Module module = WithOutput();
  module.AddOutput(module.main_graph(), FindValue(module, "x"));
  TestPass swapping([](Module& m) {
    const ValueId x = FindValue(m, "x");
    m.SetName(FindValue(m, "y"), "x");
    m.SetName(x, "y");
    return PassResult{true, {}, {}};
  });
  EXPECT_THAT(RunChecked(swapping, module),
              FailsWith("lost the name of the output \"y\""));
}

TEST(Pipeline, LetsAReplacedOutputBecomeAnotherOutput) {
  EXPECT_THAT(RunEdit([](Module& m) {
                const ValueId replaced = FindValue(m, "y");
                ASSERT_THAT(m.ReplaceAllUses(replaced, FindValue(m, "x")),
                            IsOk());
                m.AddOutput(m.main_graph(), replaced);
              }),
              IsOk());
}

TEST(Pipeline, LetsAPassChangeTheInterfaceOnPurpose) {
  EXPECT_THAT(
      RunEdit(ReturnAnother, {true, {}, {}, /*changes_interface=*/true}),
      IsOk());
  Module module = WithOutput();
  TestPass reporting([](Module& m) {
    const ValueId y = FindValue(m, "y");
    const Rename rename = {Holder(y), m.name_id(y), m.names().Intern("z")};
    m.SetName(y, rename.to);
    return PassResult{true, {rename}, {}};
  });
  EXPECT_THAT(RunChecked(reporting, module), IsOk());
}

TEST(Pipeline, CountsWhatEachPassDidToNames) {
  Module module = ChainWithValueNames({"a", "b", "c", "d"});
  std::vector<size_t> counts;
  PipelineOptions options;
  options.on_names = [&](const Pass& /*pass*/, const NameTally& names) {
    counts = {names.kept, names.renamed, names.merged, names.gone};
  };
  TestPass pass([](Module& m) {
    m.SetName(FindValue(m, "a"), "first");
    EXPECT_THAT(m.ReplaceAllUses(FindValue(m, "c"), FindValue(m, "b")), IsOk());
    EXPECT_THAT(m.EraseNode(NodeId(2)), IsOk());
    EXPECT_THAT(m.EraseNode(NodeId(3)), IsOk());
    return PassResult{true, {}, {}};
  });
  ASSERT_THAT(RunChecked(pass, module, options), IsOk());
  EXPECT_THAT(counts, testing::ElementsAre(2, 1, 1, 1));
}

TEST(Pipeline, FollowsANameThatWasMovedByHandThroughLaterPasses) {
  Module module = WithOutput();
  const MapRecorder recorder(module);
  Pipeline pipeline;
  pipeline.Add(MakePass([](Module& m) {
    const ValueId fresh =
        AddOp(m, m.main_graph(), "test::Fused", {FindValue(m, "in")}, "y");
    m.SetUse(m.output_uses(m.main_graph())[0], fresh);
    EXPECT_THAT(m.EraseNode(NodeId(1)), IsOk());
    EXPECT_THAT(m.EraseNode(NodeId(0)), IsOk());
    return PassResult{true, {}, {}};
  }));
  pipeline.Add(MakePass([](Module& m) {
    m.SetName(FindValue(m, "y"), "z");
    AddOp(m, m.main_graph(), "test::Other", {}, "x");
    return PassResult{true, {}, {}, /*changes_interface=*/true};
  }));
  ASSERT_THAT(pipeline.Run(module), IsOk());

  const StoredMap map = recorder.Finish();
  ASSERT_EQ(map.renames.size(), 1U);
  EXPECT_EQ(map.renames[0].old_name + " " + map.renames[0].new_name, "y z");
  ASSERT_EQ(map.losses.size(), 1U);
  EXPECT_EQ(map.losses[0].old_name + " " + map.losses[0].pass, "x mine");
  EXPECT_TRUE(map.losses[0].reused);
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
