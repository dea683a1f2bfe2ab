#include "namekeep/converters/text/text.h"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/ir_texts.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/name_cases.h"
#include "namekeep/tests/support/netdef_cases.h"
#include "namekeep/tests/support/tflite_cases.h"

namespace namekeep::text_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string Reprinted(std::string_view text) {
  return PrintIr(ValueOrDie(ParseIr(text)));
}

NodeId FirstNode(const Module& module) {
  return *module.nodes(module.main_graph()).begin();
}

TEST(ParseIr, MapsEveryNameToItsValue) {
  ValuesByName values = {{"stale", ValueId(0)}};
  const Module module = ValueOrDie(ParseIr(R"(
      graph(%0 : Tensor, %1 : Tensor):
        %2 = foo::add(%0, %1)
        %res, %3 = foo::mul(%0, %2)
        %x, %y = foo::combine(%res, %2, %3)
        return (%x, %y, %res))",
                                           values));
  const NodeId add = FirstNode(module);
  const NodeId mul = module.next(add);
  EXPECT_EQ(values.size(), 7U);
  EXPECT_THAT(module.inputs(module.main_graph()),
              ElementsAre(values["0"], values["1"]));
  EXPECT_THAT(module.results(add), ElementsAre(values["2"]));
  EXPECT_THAT(module.results(mul), ElementsAre(values["res"], values["3"]));
  EXPECT_THAT(module.results(module.next(mul)),
              ElementsAre(values["x"], values["y"]));
  EXPECT_THAT(module.outputs(module.main_graph()),
              ElementsAre(values["x"], values["y"], values["res"]));
  for (const auto& [name, value] : values) EXPECT_EQ(module.name(value), name);
}

TEST(ParseIr, MapsARedefinedNameToTheLastValue) {
  ValuesByName values;
  const Module module =
      ValueOrDie(ParseIr("graph(%x):\n %x = a::b(%x)\n return (%x)", values));
  EXPECT_THAT(module.results(FirstNode(module)), ElementsAre(values["x"]));
  EXPECT_THAT(module.operands(FirstNode(module)),
              ElementsAre(module.inputs(module.main_graph())[0]));
}

TEST(ParseIr, HidesABlocksNamesAfterIt) {
  const std::string start =
      "graph(%x):\n a::b()\n  block0():\n   %x, %t = a::c()\n   -> ()\n";
  EXPECT_THAT(ParseIr(start + " return (%t)"),
              FailsWith("a block that has ended"));
  ValuesByName values;
  const Module module = ValueOrDie(ParseIr(start + " return (%x)", values));
  EXPECT_THAT(module.outputs(module.main_graph()), ElementsAre(values["x"]));
  EXPECT_EQ(module.kind(values["x"]), ValueKind::kInput);
}

TEST(ParseIr, GivesAttributesTheirTypes) {
  const Module module = ValueOrDie(ParseIr(R"(graph():
      a::b[i=-42, f=3., s='x\101', is=[1, 2], fs=[1, 2.5], ss=["a"], other=1j]()
      return ())"));
  std::vector<AttributeValue> values;
  for (const AttributeId id : module.attributes(FirstNode(module))) {
    values.push_back(module.attribute_value(id));
  }
  EXPECT_EQ(values,
            (std::vector<AttributeValue>{
                int64_t{-42}, 3.0, std::string_view("xA"),
                std::vector<int64_t>{1, 2}, std::vector<double>{1, 2.5},
                std::vector<std::string_view>{"a"}, TextAttribute{"1j"}}));
}

TEST(ParseIr, KeepsWhatPyTorchPrints) {
  EXPECT_EQ(Reprinted(PyTorchText()), PyTorchText());
  EXPECT_EQ(Reprinted(absl::StrReplaceAll(
                PyTorchText(),
                {{"prim::Print", " = prim::Print"}, {"=1  2", "= 1  2"}})),
            PyTorchText());
}

TEST(ParseIr, ReadsPyTorchsEscapesOfOtherBytesThanAscii) {
  const Module module =
      ValueOrDie(ParseIr(R"ir(graph(): a::b[s="\0)+\/.)"]() return ())ir"));
  EXPECT_EQ(*module.FindAttribute(FirstNode(module), "s"),
            AttributeValue(std::string_view("é")));
}

TEST(ParseIr, KeepsEveryAddition) {
  EXPECT_EQ(Reprinted(ExtendedText()), ExtendedText());
}

TEST(ParseIr, ReadsTextAsPeopleSaveIt) {
  for (const std::string_view clean : {PyTorchText(), ExtendedText()}) {
    const auto with = [&](std::string_view line_end) {
      return absl::StrReplaceAll(clean, {{"\n", line_end}});
    };
    for (const std::string& saved :
         {with("\r\n"), with("\r"), with(" \t\n"), with("\n\n"),
          "\n    " + with("\n    "), absl::StrCat("\xEF\xBB\xBF", clean),
          absl::StrReplaceAll(clean, {{"\n  ", "\n\t"}}),
          std::string(clean.substr(0, clean.size() - 1))}) {
      EXPECT_EQ(Reprinted(saved), clean) << saved;
    }
  }
}

TEST(ParseIr, PointsAtTheError) {
  EXPECT_EQ(ParseIr("graph(%a):\n  %b = x::y(%a, %c)\n  return (%b)")
                .status()
                .message(),
            "line 2, column 17: the value \"c\" is not defined\n"
            "    %b = x::y(%a, %c)\n"
            "                  ^");
}

TEST(ParseIr, ReadsTheEscapesThatUnseenCharactersArePrintedAs) {
  const std::string printed =
      Reprinted("graph():\n  x::y[a=other(\"\uFEFF\")]()\n  return ()");
  EXPECT_THAT(printed, HasSubstr("\\ufeff"));
  EXPECT_EQ(Reprinted(printed), printed);
  EXPECT_THAT(Reprinted("graph(%\"caf\\u00e9\"):\n  return ()"),
              HasSubstr("caf\u00e9"));
}

TEST(ParseIr, NamesTheCauseOfEachError) {
  for (const auto& [body, cause] : std::map<std::string, std::string>{
           {"", "expected a node or \"return\""},
           {"%b = relu(%a)", "an operator, such as"},
           {"x::y[s=\"open]()", "never closed"},
           {"x::y[s=\"\\q\"]()", "unknown escape"},
           {R"(x::y[s="\u12"]())", "unknown escape"},
           {"x::y[a=1 b=2]()", "is missing"},
           {"x::y(%a %a)", "expected \",\""},
           {"x::y() # namekeep: glue %a", "newer namekeep"},
           {"x::y() # namekeep: tie %a = %z\nreturn ()",
            "\"z\" is not defined"},
           {"%b = namekeep::initializer()", "must have the form"},
           {"x::y[t=tensor(Char(1), [300])]()", "no number of the type int8"},
           {"return ()\nreturn ()", "\"with\" or the end"}}) {
    EXPECT_THAT(ParseIr("graph(%a):\n" + body), FailsWith(cause)) << body;
  }
}

TEST(ParseIr, RefusesNestingPastTheLimitAndSurvivesDeepBrackets) {
  EXPECT_THAT(ParseIr(PrintIr(NestedLoops(kMaxNesting))), IsOk());
  EXPECT_THAT(ParseIr(PrintIr(NestedLoops(kMaxNesting + 1))),
              FailsWith("limit of 256"));
  const std::string deep =
      std::string(1000000, '[') + std::string(1000000, ']');
  const std::string text =
      "graph(%a : T" + deep + "):\n  x::y[v=" + deep + "]()\n  return ()\n";
  EXPECT_TRUE(Reprinted(text) == text);
}

TEST(PrintIr, TellsNamesakesApartWithoutChangingTheModule) {
  const Module module = ChainWithValueNames({"x", "x", "x.1", "", "0"});
  EXPECT_THAT(ValueNames(ValueOrDie(ParseIr(PrintIr(module)))),
              ElementsAre("x.2", "x", "x.1", "1", "0"));
  EXPECT_THAT(ValueNames(module), ElementsAre("x", "x", "x.1", "", "0"));
}

TEST(PrintIr, QuotesWhatTheBareSyntaxCannotHold) {
  const std::vector<std::string> names = {"a/b",
                                          "a b",
                                          "1a",
                                          "in.1",
                                          "\"",
                                          "\\",
                                          "\n",
                                          "\xFF",
                                          "é",
                                          "_",
                                          "a#b",
                                          "\x1b[0m",
                                          std::string(1, '\0')};
  const std::string text = PrintIr(ChainWithValueNames(names));
  EXPECT_EQ(ValueNames(ValueOrDie(ParseIr(text))), names);
  EXPECT_THAT(text, HasSubstr("%\"a/b\""));
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
}

void ExpectToParseBack(const Module& module) {
  const std::string text = PrintIr(module);
  const absl::StatusOr<Module> again = ParseIr(text);
  ASSERT_THAT(again, IsOk()) << text;
  EXPECT_EQ(Structure(*again), Structure(module));
  EXPECT_EQ(PrintIr(*again), text);
}

TEST(PrintIr, PrintsModulesOfEveryFormat) {
  for (const std::string& model : NameCaseModels()) {
    ExpectToParseBack(ValueOrDie(ReadOnnx(model)));
  }
  for (const auto& [title, model] : TfliteCases()) {
    ExpectToParseBack(ValueOrDie(ReadTflite(model)));
  }
  for (const auto& [title, net] : NetDefCases()) {
    ExpectToParseBack(ValueOrDie(ReadNetDefText(net)));
  }
}

}  // namespace
}  // namespace namekeep::text_test
