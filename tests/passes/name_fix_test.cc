#include "namekeep/passes/name_fix.h"

#include <memory>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/ir/verifier.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/onnx_bytes.h"

namespace namekeep::name_fix_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

PassResult Fix(Module& module, const NameFixOptions& options = {}) {
  return ValueOrDie(NameFixPass(options).Run(module));
}

NameFixOptions With(std::shared_ptr<NameGenerator> generator) {
  NameFixOptions options;
  options.generator = std::move(generator);
  return options;
}

class FixedStems : public NameGenerator {
 public:
  explicit FixedStems(std::string stem) : stem_(std::move(stem)) {}
  std::string GenerateNodeName(const Module& /*module*/,
                               NodeId /*node*/) override {
    return stem_;
  }
  std::string GenerateValueName(const Module& /*module*/,
                                ValueId /*value*/) override {
    return stem_;
  }

 private:
  std::string stem_;
};

TEST(NameFix, LeavesAnUncontestedSuffixedNameAlone) {
  Module module = ChainWithValueNames({"x", "x", "x_1"});
  Fix(module);
  EXPECT_THAT(ValueNames(module), ElementsAre("x", "x_2", "x_1"));
}

TEST(NameFix, NamesNodesAfterOperatorsAndValuesAfterProducers) {
  Module module = ChainWithValueNames({"", ""});
  Fix(module);
  EXPECT_THAT(NodeNames(module), ElementsAre("Step", "Step_1"));
  EXPECT_THAT(ValueNames(module),
              ElementsAre("Step_output_0", "Step_1_output_0"));
}

TEST(NameFix, SimpleGeneratorGivesNodeAndVButPrefersAnExistingName) {
  Module module = ChainWithValueNames({"", "x", "x", ""});
  module.SetName(NodeId(2), "n");
  module.SetName(NodeId(3), "n");
  Fix(module, With(std::make_shared<SimpleNameGenerator>()));
  EXPECT_THAT(NodeNames(module), ElementsAre("node", "node_1", "n", "n_1"));
  EXPECT_THAT(ValueNames(module), ElementsAre("v", "x", "x_1", "v_1"));
}

TEST(NameFix, MakesAUsersStemsUniqueAndAsksOnlyWhereNeeded) {
  Module module = ChainWithValueNames({"x", "x", "", "mine"});
  Fix(module, With(std::make_shared<FixedStems>("mine")));
  EXPECT_THAT(ValueNames(module), ElementsAre("x", "mine_1", "mine_2", "mine"));
  EXPECT_THAT(NodeNames(module),
              ElementsAre("mine", "mine_1", "mine_2", "mine_3"));
}

TEST(NameFix, FallsBackWhereAGeneratorGivesNoStem) {
  Module module = ChainWithValueNames({""});
  Fix(module, With(std::make_shared<FixedStems>("")));
  EXPECT_THAT(NodeNames(module), ElementsAre("node"));
  EXPECT_THAT(ValueNames(module), ElementsAre("v"));
}

TEST(NameFix, KeepUnnamedStillNamesWhatTheFormatRequires) {
  NameFixOptions options;
  options.keep_unnamed = true;
  Module formatless = ChainWithValueNames({""});
  EXPECT_FALSE(Fix(formatless, options).changed);

  Module onnx = NewOnnxModule(18);
  AddOp(onnx, onnx.main_graph(), "onnx::Neg", {}, "");
  Fix(onnx, options);
  EXPECT_THAT(NodeNames(onnx), ElementsAre(""));
  EXPECT_THAT(ValueNames(onnx), ElementsAre("Neg_output_0"));
  EXPECT_EQ(onnx.name(onnx.main_graph()), "main");
}

TEST(NameFix, UniqueAcrossTheModelReachesIntoFunctions) {
  using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
  const auto model = [](const char* input, const char* node) {
    return Model(Node("F", "in", "out", "n", Domain("local"))) +
           Function("F", input, "r", {NodeFields("Neg", input, "r", node)});
  };
  Module module = ValueOrDie(ReadOnnx(model("in", "n")));
  NameFixOptions options;
  options.unique = Uniqueness::kModel;
  Fix(module, options);
  EXPECT_EQ(ValueOrDie(WriteOnnx(module)), model("in_1", "n_1"));
}

TEST(NameFix, LastConstantWinsOnRequest) {
  using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
  const auto model = [](const char* first, const char* second) {
    return Model(Constant(first, "k1", {1}) + Node("Neg", "w", "t", "a") +
                 Constant(second, "k2", {1}) + Node("Add", "t w", "out", "b") +
                 Constant("w", "k3", {2}));
  };
  Module module = ValueOrDie(ReadOnnx(model("w", "w")));
  NameFixOptions options;
  options.last_constant_wins = true;
  Fix(module, options);
  EXPECT_EQ(ValueOrDie(WriteOnnx(module)), model("w_1", "w_2"));
}

TEST(NameFix, LastConstantDoesNotWinWhereNoRuntimeLetsIt) {
  using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
  const auto model = [](const char* last) {
    return Model(
        If("out", "if",
           Graph("then", "", "r",
                 Constant("w", "k1", {1}) + Node("Neg", "w", "r", "a") +
                     Constant(last, "k2", {2}))),
        "in c");
  };
  Module module = ValueOrDie(ReadOnnx(model("w")));
  NameFixOptions options;
  options.last_constant_wins = true;
  EXPECT_FALSE(NameFixPass(options).Run(module).ok());
  options.bind_in_order = true;
  Fix(module, options);
  EXPECT_EQ(ValueOrDie(WriteOnnx(module)), model("w_1"));
}

TEST(NameFix, RenamesTiedValuesTogether) {
  Module module = ChainWithValueNames({"x", "x", "x"});
  module.Tie(module.results(NodeId(1))[0], module.results(NodeId(2))[0]);
  Fix(module);
  EXPECT_THAT(ValueNames(module), ElementsAre("x", "x_1", "x_1"));
}

TEST(NameFix, ReturnsEachHolderWithItsOldAndNewName) {
  Module module = ChainWithValueNames({"x", "x"});
  NameFixOptions options;
  options.keep_unnamed = true;
  const NameMap renames = Fix(module, options).renames;
  ASSERT_EQ(renames.size(), 1U);
  EXPECT_EQ(renames[0].holder.value(), module.results(NodeId(1))[0]);
  EXPECT_EQ(module.names().text(renames[0].from), "x");
  EXPECT_EQ(module.names().text(renames[0].to), "x_1");
}

TEST(NameFix, KeepsNewNamesWithinTheLimit) {
  const std::string longest(kMaxNameBytes, 'x');
  Module module = ChainWithValueNames({longest, longest, longest});
  Fix(module);
  EXPECT_THAT(Verify(module), IsOk());
  EXPECT_FALSE(Fix(module).changed);
}

TEST(NameFix, CountsTheWarningsThatItDoesNotList) {
  Module module = ValueOrDie(ReadOnnx(
      onnx_bytes::Model(onnx_bytes::Node("Sum", "a b d e", "out", "n"))));
  NameFixOptions options;
  options.max_diagnostics_per_code = 1;
  const PassResult result = Fix(module, options);
  ASSERT_EQ(result.diagnostics.size(), 2U);
  EXPECT_EQ(result.diagnostics[0].name, "a");
  EXPECT_THAT(result.diagnostics[1].message, HasSubstr("3 more"));
}

TEST(NameFix, RepairsTheDeepestNestingAllowed) {
  Module module = ValueOrDie(ReadOnnx(onnx_bytes::NestedModel(kMaxNesting)));
  EXPECT_EQ(Fix(module).renames.size(), size_t{kMaxNesting});
  Module fixed = ValueOrDie(ReadOnnx(ValueOrDie(WriteOnnx(module))));
  EXPECT_FALSE(Fix(fixed).changed);
}

}  // namespace
}  // namespace namekeep::name_fix_test
