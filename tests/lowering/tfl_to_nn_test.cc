#include "namekeep/lowering/tfl_to_nn.h"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"

namespace namekeep::tfl_to_nn_test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kHeader =
    "graph(%x : Float(*, 5, 5, 2), %w : Float(3, 2, 2, 2), %b : Float(3)):\n";

Module Parsed(const std::string& body) {
  return ValueOrDie(ParseIr(absl::StrCat(kHeader, body, "\nreturn (%y)")));
}

absl::Status Lowering(const std::string& body) {
  Module module = Parsed(body);
  return TflToNnPass().Run(module).status();
}

TEST(TflToNn, GivesTheTensorToTheLastResultAndDerivesTheOtherNames) {
  Module module = Parsed(R"(%"y/Conv2D" = tfl::RELU(%x)
      %y = tfl::CONV_2D[stride_h=2, stride_w=1, fused_activation_function=3](%"y/Conv2D", %w, %b))");
  const ValueId y = FindValue(module, "y");
  ASSERT_THAT(TflToNnPass().Run(module), IsOk());
  EXPECT_THAT(ValueNames(module), ElementsAre("y/Conv2D", "y/Conv2D_1", "y"));
  EXPECT_THAT(NodeNames(module), ElementsAre("", "", ""));
  EXPECT_EQ(module.kind(module.producer(y)), "nn::Clamp");
  EXPECT_EQ(ShapeText(module, module.type(y)), "[batch,3,5,3]");
  EXPECT_THAT(PrintIr(module), HasSubstr("strides=[2, 1], pads=[0, 0, 1, 1]"));
}

TEST(TflToNn, AddsNothingForAnOmittedBias) {
  Module module =
      Parsed("%y = tfl::CONV_2D[stride_h=1, stride_w=1](%x, %w, _)");
  ASSERT_THAT(TflToNnPass().Run(module), IsOk());
  EXPECT_THAT(ValueNames(module), ElementsAre("y"));
}

TEST(TflToNn, ListsAllThatIsNotSupportedAndChangesNothing) {
  Module module = Parsed(R"(%a = tfl::RELU(%x)
      %s : stringTensor = tfl::SKIP_GRAM(%a)
      %g = tfl::SKIP_GRAM(%s)
      %i : Char(2) = tfl::CAST(%a)
      %m = tfl::MEAN(%i, %i)
      %y = tfl::ADD[fused_activation_function=4](%x, %x))");
  const uint64_t revision = module.revision();
  EXPECT_EQ(
      TflToNnPass().Run(module).status().message(),
      "not supported: the operators ADD with a fused TANH, MEAN on narrow "
      "integers without scales, SKIP_GRAM (2 times); 1 string tensor: \"s\"");
  EXPECT_EQ(module.revision(), revision);
}

TEST(TflToNn, NamesTheOperatorAndTheTensorOfBadInput) {
  for (const auto& [body, cause] : std::map<std::string, std::string>{
           {"%y = tfl::ADD(%x, %b)", "\"b\" (float32[3]) do not broadcast"},
           {"%y : Float(1, 5, 5, 9) = tfl::RELU(%x)",
            "but its output is \"y\" (float32[1,5,5,9])"},
           {"%y : Int(1, 5, 5, 2) = tfl::RELU(%x)",
            "but its output is \"y\" (int32"},
           {"%k = namekeep::initializer[value=tensor(Float(2), [1])]()\n%y = "
            "tfl::ADD(%x, %k)",
            "\"k\" cannot be read: it has 4 bytes of data, but float32[2] "
            "takes 8"},
           {"%y = tfl::RELU(later(%z))\n%z = tfl::RELU(%y)",
            "reads \"z\" before it is written; the graph has a cycle"},
           {"%y = tfl::RELU(later(%z))\n%z = tfl::RELU(%x)", "`sort`"},
           {"%y = tfl::CONV_2D(%x, %w, %b)", "stride_h is 0"},
           {"%y = tfl::CONV_2D[stride_h=1, stride_w=1](%x, %w, %w)",
            "the bias \"w\""},
           {"%y = tfl::DEPTHWISE_CONV_2D[stride_h=1, stride_w=1](%x, %w)",
            "the filter \"w\""},
           {"%y = tfl::MEAN(%x, %b)",
            "\"b\" (float32[3]) must be integers that are constant"},
           {"%y = tfl::MUL[fused_activation_function=5](%x, %x)",
            "activation 5"},
           {"%y = tfl::READ_VARIABLE(%x)", "is not the handle of a variable"},
           {"%y : CharTensor{scale=[1., 2.], axis=1} = tfl::QUANTIZE(%x)",
            "2 scales do not fit axis 1"},
           {"%k = namekeep::initializer[value=tensor(Int(), [3])]()\n"
            "%y, %i = tfl::TOPK_V2(%x, %k)",
            "has no 3 greatest"},
           {"%k = namekeep::initializer[value=tensor(Int(0), [])]()\n"
            "%y = tfl::BROADCAST_TO(%b, %k)",
            "does not broadcast to that shape"},
           {"%k = namekeep::initializer[value=tensor(Int(1), [1])]()\n"
            "%y = tfl::REVERSE_SEQUENCE[seq_dim=2, batch_dim=1](%x, %k)",
            "differ in their number of sequences"},
           {"%y = tfl::PAD(%x)", "no input 1"}}) {
    EXPECT_THAT(Lowering(body),
                AllOf(FailsWith("main, operator 0 ("),
                      FailsWith("which writes \"y\""), FailsWith(cause)))
        << body;
  }
}

}  // namespace
}  // namespace namekeep::tfl_to_nn_test
