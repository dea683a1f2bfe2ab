#include "namekeep/ir/module.h"

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"

namespace namekeep::module_test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

// in -> a -> b -> c, of which c is the output.
class ModuleTest : public testing::Test {
 protected:
  ModuleTest() { module_.AddOutput(main_, c_); }
  void TearDown() override { EXPECT_THAT(Verify(module_), IsOk()); }

  std::vector<NodeId> Users(ValueId value) const {
    std::vector<NodeId> users;
    for (const UseId use : module_.uses(value)) {
      users.push_back(module_.user(use));
    }
    return users;
  }
  NodeId Producer(ValueId value) const { return module_.producer(value); }

  Module module_ = ChainWithValueNames({"a", "b", "c"});
  GraphId main_ = module_.main_graph();
  ValueId in_ = FindValue(module_, "in");
  ValueId a_ = FindValue(module_, "a");
  ValueId b_ = FindValue(module_, "b");
  ValueId c_ = FindValue(module_, "c");
};

TEST_F(ModuleTest, SettingANameRenamesNothingElse) {
  module_.SetName(b_, "a");
  EXPECT_THAT(ValueNames(module_), ElementsAre("a", "a", "c"));
  EXPECT_THAT(module_.operands(Producer(c_)), ElementsAre(b_));
}

TEST_F(ModuleTest, OnlyARealChangeRaisesTheRevision) {
  const uint64_t revision = module_.revision();
  module_.SetName(a_, "a");
  module_.SetUse(module_.operand_use(Producer(b_), 0), a_);
  EXPECT_EQ(module_.revision(), revision);
  module_.SetName(a_, "z");
  EXPECT_GT(module_.revision(), revision);
}

TEST_F(ModuleTest, UseListsFollowEdits) {
  const NodeId twice = module_.AddNode(main_, "test::Add", {a_, ValueId(), a_});
  EXPECT_THAT(Users(a_), UnorderedElementsAre(Producer(b_), twice, twice));
  module_.SetUse(module_.operand_use(twice, 0), b_);
  EXPECT_THAT(Users(a_), UnorderedElementsAre(Producer(b_), twice));
  EXPECT_THAT(module_.operands(twice), ElementsAre(b_, ValueId(), a_));
}

TEST_F(ModuleTest, TakesOperandsFromItsOwnSpans) {
  NodeId node = module_.AddNode(main_, "test::Add", {a_, b_});
  for (int i = 0; i < 100; ++i) {
    node = module_.AddNode(main_, "test::Add", module_.operands(node));
  }
  EXPECT_THAT(module_.operands(node), ElementsAre(a_, b_));
}

TEST_F(ModuleTest, InsertsAndMovesNodes) {
  const NodeId first =
      module_.InsertNodeBefore(Producer(a_), "test::Step", {in_});
  module_.SetName(module_.results(first)[0], "new");
  EXPECT_THAT(ValueNames(module_), ElementsAre("new", "a", "b", "c"));
  ASSERT_THAT(module_.MoveNodeBefore(first, NodeId()), IsOk());
  ASSERT_THAT(module_.MoveNodeBefore(Producer(b_), Producer(a_)), IsOk());
  EXPECT_THAT(ValueNames(module_), ElementsAre("b", "a", "c", "new"));
  const NodeId inner =
      module_.AddNode(module_.AddRegion(first, "body"), "test::Step", {});
  EXPECT_THAT(module_.MoveNodeBefore(inner, first),
              FailsWith("within its own graph"));
}

TEST_F(ModuleTest, RefusesToEraseWhatIsInUse) {
  EXPECT_THAT(module_.EraseNode(Producer(a_)),
              FailsWith("\"a\": it is still in use"));
  EXPECT_THAT(module_.EraseNode(Producer(c_)), FailsWith("still in use"));
  EXPECT_THAT(module_.EraseValues({in_}), FailsWith("still in use"));
  EXPECT_THAT(ValueNames(module_), ElementsAre("a", "b", "c"));
}

TEST_F(ModuleTest, ErasingANodeReleasesWhatItsRegionsCapture) {
  const NodeId loop = module_.AddNode(main_, "test::Loop", {});
  const GraphId body = module_.AddRegion(loop, "body");
  const ValueId inner = AddOp(module_, body, "test::Step", {a_}, "inner");
  module_.AddOutput(module_.AddRegion(Producer(inner), "deeper"), a_);
  ASSERT_THAT(module_.EraseNode(loop), IsOk());
  EXPECT_THAT(Users(a_), ElementsAre(Producer(b_)));
  EXPECT_TRUE(module_.is_erased(body));
  EXPECT_TRUE(module_.is_erased(inner));
  EXPECT_THAT(module_.EraseNode(loop), FailsWith("already erased"));
}

TEST_F(ModuleTest, AnErasedResultIsAnOmittedSlot) {
  const NodeId split = module_.AddNode(main_, "test::Split", {a_}, 2);
  ASSERT_THAT(module_.EraseValues({module_.results(split)[0]}), IsOk());
  EXPECT_THAT(ValueNames(module_), ElementsAre("a", "b", "c", "(omitted)", ""));
}

TEST_F(ModuleTest, ReplacementTakesTheNameAndTheType) {
  const TypeId type =
      module_.InternType(Type::Dense(ElementType::kFloat32, {2}));
  module_.SetType(c_, type);
  ASSERT_THAT(module_.ReplaceAllUses(c_, b_), IsOk());
  ASSERT_THAT(module_.EraseNode(Producer(c_)), IsOk());
  EXPECT_THAT(module_.outputs(main_), ElementsAre(b_));
  EXPECT_THAT(ValueNames(module_), ElementsAre("a", "c"));
  EXPECT_EQ(module_.type(b_), type);
}

TEST_F(ModuleTest, ReplacementsOwnProducerKeepsReadingTheOldValue) {
  const NodeId clip =
      module_.InsertNodeBefore(Producer(b_), "test::Clip", {a_});
  ASSERT_THAT(module_.ReplaceAllUses(a_, module_.results(clip)[0]), IsOk());
  EXPECT_THAT(Users(a_), ElementsAre(clip));
  EXPECT_THAT(ValueNames(module_), ElementsAre("", "a", "b", "c"));
}

TEST_F(ModuleTest, ReplacementCanKeepItsOwnNameUnlessAnOutputNeedsTheOld) {
  ASSERT_THAT(module_.ReplaceAllUses(b_, a_, {NameHandover::kOnlyIfNeeded, {}}),
              IsOk());
  EXPECT_EQ(module_.name(a_), "a");
  ASSERT_THAT(module_.ReplaceAllUses(c_, a_, {NameHandover::kOnlyIfNeeded, {}}),
              IsOk());
  EXPECT_EQ(module_.name(a_), "c");
}

TEST_F(ModuleTest, ReplacingNeverChangesTheInterfaceNames) {
  EXPECT_THAT(module_.ReplaceAllUses(c_, in_),
              FailsWith("an output would lose its name"));
  ASSERT_THAT(module_.ReplaceAllUses(in_, a_), IsOk());
  ASSERT_THAT(module_.ReplaceAllUses(b_, in_), IsOk());
  EXPECT_EQ(module_.name(in_), "in");
  EXPECT_THAT(ValueNames(module_), ElementsAre("a", "b", "c"));
}

TEST_F(ModuleTest, RefusesAReplacementThatAUserCannotSee) {
  const ValueId inner =
      module_.AddInput(module_.AddRegion(Producer(c_), "body"), "inner");
  EXPECT_THAT(module_.ReplaceAllUses(a_, inner), FailsWith("not visible"));
  EXPECT_THAT(Users(inner), IsEmpty());
}

TEST_F(ModuleTest, AttributesAreReplacedByNameAndOwnTheirText) {
  const NodeId node = Producer(a_);
  module_.SetAttribute(node, "mode", int64_t{1});
  {
    const std::string text(100, 'x');
    module_.SetAttribute(node, "mode", std::string_view(text));
  }
  EXPECT_EQ(module_.attributes(node).size(), 1U);
  EXPECT_EQ(std::get<std::string_view>(*module_.FindAttribute(node, "mode")),
            std::string(100, 'x'));
  module_.RemoveAttribute(node, "mode");
  EXPECT_EQ(module_.FindAttribute(node, "mode"), nullptr);
}

TEST_F(ModuleTest, AChainThatComputesTheReplacementCanBeSpared) {
  const NodeId quantize =
      module_.InsertNodeBefore(Producer(b_), "test::Quantize", {a_});
  const NodeId restore = module_.InsertNodeBefore(
      Producer(b_), "test::Dequantize", module_.results(quantize));
  ReplaceOptions options;
  options.except = {quantize};
  ASSERT_THAT(module_.ReplaceAllUses(a_, module_.results(restore)[0], options),
              IsOk());
  EXPECT_THAT(Users(a_), ElementsAre(quantize));
}

TEST_F(ModuleTest, RefusesToMakeAFunctionReturnItsInput) {
  const GraphId function = module_.AddGraph(GraphRole::kFunction, "f");
  const ValueId input = module_.AddInput(function, "i");
  const ValueId copy = AddOp(module_, function, "test::Copy", {input}, "o");
  module_.AddOutput(function, copy);
  EXPECT_THAT(module_.ReplaceAllUses(copy, input), FailsWith("its own input"));
}

TEST_F(ModuleTest, ErasesManyValuesOrNone) {
  const TensorId data = module_.AddTensor({});
  const ValueId weight = module_.AddInitializer(main_, "w", data);
  ASSERT_THAT(module_.SetData(module_.AddInput(main_, "spare"), data), IsOk());
  EXPECT_THAT(module_.EraseValues({weight, in_}), FailsWith("still in use"));
  ASSERT_THAT(module_.EraseValues(module_.initializers(main_)), IsOk());
  EXPECT_THAT(module_.initializers(main_), IsEmpty());
  EXPECT_THAT(module_.inputs(main_), ElementsAre(in_));
}

TEST_F(ModuleTest, RemovingAnOutputFreesItsValue) {
  ASSERT_THAT(module_.RemoveOutput(module_.output_uses(main_)[0]), IsOk());
  EXPECT_THAT(module_.outputs(main_), IsEmpty());
  EXPECT_FALSE(module_.is_interface(c_));
  EXPECT_THAT(module_.EraseNode(Producer(c_)), IsOk());
}

TEST_F(ModuleTest, TiesMerge) {
  for (const ValueId value : {in_, a_, b_, c_}) module_.SetName(value, "x");
  module_.Tie(in_, a_);
  module_.Tie(b_, c_);
  EXPECT_FALSE(module_.are_tied(a_, b_));
  module_.Tie(a_, c_);
  EXPECT_THAT(module_.tied_values(b_), UnorderedElementsAre(in_, a_, b_, c_));
}

TEST_F(ModuleTest, SplitsAKindAtItsFirstSeparator) {
  const NodeId node = module_.AddNode(main_, "org.pytorch::aten::add", {});
  EXPECT_EQ(module_.dialect(node), "org.pytorch");
  EXPECT_EQ(module_.op(node), "aten::add");
}

}  // namespace
}  // namespace namekeep::module_test
