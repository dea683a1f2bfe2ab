#include "namekeep/converters/netdef/netdef.h"

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/modules.h"
#include "namekeep/tests/support/netdef_cases.h"
#include "namekeep/tests/support/onnx_bytes.h"

namespace namekeep::netdef_test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// The binary form.
std::string Encoded(const std::string& text) {
  return ValueOrDie(WriteNetDef(ValueOrDie(ReadNetDefText(text))));
}

std::string Case(const std::string& title) { return NetDefCases().at(title); }

Module Read(const std::string& text) {
  return ValueOrDie(ReadNetDef(Encoded(text)));
}

absl::StatusOr<std::string> After(const std::string& text, Pass&& pass) {
  Module module = Read(text);
  NK_RETURN_IF_ERROR(pass.Run(module).status());
  return WriteNetDef(module);
}

RenamePass Setting(const std::string& from, const std::string& to) {
  RenameOptions options;
  options.names.push_back({from, to});
  return RenamePass(options);
}

NameFixPass FixOfValues() {
  NameFixOptions options;
  options.keep_unnamed = true;
  return NameFixPass(options);
}

absl::StatusOr<std::string> Exported(std::string_view ir,
                                     const NetDefWriteOptions& options = {}) {
  return WriteNetDef(ValueOrDie(ParseIr(ir)), options);
}

TEST(NetDef, UsesCaffe2sFieldNumbers) {
  using onnx_bytes::Bytes;
  EXPECT_EQ(Encoded(NetOp("Relu", "x", "y",
                          "arg { name: 'k' i: 3 } control_input: 'c'") +
                    NetEnds("x", "y")),
            Bytes(2, Bytes(1, "x") + Bytes(2, "y") + Bytes(4, "Relu") +
                         Bytes(5, Bytes(1, "k") + onnx_bytes::Int(3, 3)) +
                         Bytes(8, "c")) +
                Bytes(7, "x") + Bytes(8, "y"));
}

TEST(NetDef, ReadsTheSameWhereAControlInputComesBeforeANet) {
  using onnx_bytes::Bytes;
  const std::string net = Encoded(NetOp("Neg", "x", "t"));
  const std::string argument = Bytes(5, Bytes(1, "then_net") + Bytes(8, net));
  const auto read = [](const std::string& fields) {
    return PrintIr(ValueOrDie(ReadNetDef(Bytes(2, Bytes(4, "If") + fields))));
  };
  EXPECT_EQ(read(Bytes(8, "c") + argument), read(argument + Bytes(8, "c")));
}

TEST(NetDef, MakesAValueOfEachWriteAndMapsTheLast) {
  ValuesByName blobs;
  NetDefReadOptions options;
  options.blobs = &blobs;
  const Module module = ValueOrDie(ReadNetDefText(Case("reuse"), options));
  EXPECT_THAT(ValueNames(module), ElementsAre("a", "u", "x", "x"));
  EXPECT_EQ(blobs.size(), 5U);
  EXPECT_EQ(module.kind(module.producer(blobs["a"])), "caffe2::Add");
  EXPECT_THAT(module.outputs(module.main_graph()), ElementsAre(blobs["x"]));
  EXPECT_EQ(module.operands(module.producer(blobs["x"]))[0], blobs["a"]);
}

TEST(NetDef, ShowsEachVersionInIrText) {
  EXPECT_THAT(PrintIr(Read(Case("reuse"))), HasSubstr(R"(
  %a.1 = caffe2::Add(%a, %b) # namekeep: tie %a.1 = %a
  %u = caffe2::Sub(%b, %c)
  %x.1 = caffe2::Mul(%u, %a.1)
  %x = caffe2::Sum(%a.1, %x.1, %u)
  return (%x))"));
}

TEST(NetDef, GivesArgumentsTheirTypes) {
  const Module module = Read(Case("arguments"));
  EXPECT_THAT(PrintIr(module),
              AllOf(HasSubstr("i=42"), HasSubstr("ints=[14, -18]"),
                    HasSubstr(R"(strings=["Winter", ""])"),
                    HasSubstr("empty=annotate(List[int], [])"),
                    HasSubstr(R"(t=tensor(Float(2), [1., 2.], "two"))"),
                    HasSubstr("tensors=[tensor(Long(1), [5])]")));
  EXPECT_EQ(*module.FindAttribute(FindNode(module, "n"), "f"),
            AttributeValue(double{0.1F}));
  EXPECT_EQ(module.regions(FindNode(module, "n")).size(), 2U);
}

TEST(NetDef, ComesBackByteForByteEvenWhenEncodedAnew) {
  for (const auto& [title, text] : NetDefCases()) {
    const std::string bytes = Encoded(text) + onnx_bytes::Int(99, 1);
    Module module = ValueOrDie(ReadNetDef(bytes));
    const std::string name(module.name(module.main_graph()));
    module.SetName(module.main_graph(), "edited");
    module.SetName(module.main_graph(), name);
    EXPECT_EQ(ValueOrDie(WriteNetDef(module)), bytes) << title;
  }
}

TEST(NetDef, ThroughIrTextIsAsAfterAFix) {
  for (const auto& [title, text] : NetDefCases()) {
    std::string through_text = ValueOrDie(Exported(PrintIr(Read(text))));
    std::string fixed = ValueOrDie(After(text, FixOfValues()));
    // Only there does a net precede other arguments, which text cannot say.
    for (std::string* net : {&through_text, &fixed}) {
      if (title == "do") *net = PrintIr(ValueOrDie(ReadNetDef(*net)));
    }
    EXPECT_EQ(through_text, fixed) << title;
  }
}

TEST(NetDef, PartsNoBlobOfAnOperatorThatMayDoMoreThanCompute) {
  const std::string copy = NetOp("Copy", "x", "a");
  for (const std::string& ops :
       {NetOp("Accumulate", "x", "a") + NetOp("Relu", "a", "y"),
        NetOp("Alias", "a", "b") + NetOp("Scale", "a", "a") +
            NetOp("Add", "a b", "y"),
        NetOp("Alias", "a", "b") + NetOp("Scale", "b", "b") +
            NetOp("Add", "a b", "y"),
        NetOp("MomentumSGDUpdate", "a x x", "a") + NetOp("Relu", "a", "y"),
        NetOp("NeverHeardOf", "a", "a") + NetOp("Relu", "a", "y")}) {
    const std::string net = copy + ops + NetEnds("x", "y");
    EXPECT_EQ(ValueOrDie(After(net, FixOfValues())), Encoded(net)) << ops;
    EXPECT_EQ(ValueOrDie(WriteNetDef(ValueOrDie(ParseIr(PrintIr(Read(net)))))),
              Encoded(net))
        << ops;
  }
}

TEST(NetDef, FixRenamesIntermediatesAndLeavesState) {
  EXPECT_EQ(ValueOrDie(After(Case("reuse"), FixOfValues())),
            Encoded(NetOp("Add", "a b", "a") + NetOp("Sub", "b c", "u") +
                    NetOp("Mul", "u a", "x.1") + NetOp("Sum", "a x.1 u", "x") +
                    NetEnds("a b c", "x")));
  EXPECT_THAT(ValueNames(ValueOrDie(ReadNetDef(
                  ValueOrDie(After(Case("digits"), FixOfValues()))))),
              ElementsAre("1.1", "1"));
}

TEST(NetDef, FixLeavesWhatMustShareAName) {
  for (const char* title :
       {"in_place", "if", "do", "recurrent", "recurrent_text"}) {
    EXPECT_EQ(ValueOrDie(After(Case(title), FixOfValues())),
              Encoded(Case(title)))
        << title;
  }
}

TEST(NetDef, RenamingFollowsABlobEverywhere) {
  for (const auto& [title, blob] :
       std::vector<std::pair<std::string, std::string>>{
           {"reuse", "a"},
           {"reuse", "x"},
           {"control", "t"},
           {"in_place", "t"},
           {"if", "t"},
           {"if", "x"},
           {"do", "in"},
           {"do", "y"},
           {"recurrent", "states"},
           {"recurrent", "x"},
           {"recurrent", "h_next"},
           {"recurrent_text", "h_prev"},
           {"undeclared", "w"}}) {
    EXPECT_EQ(ValueOrDie(After(Case(title), Setting(blob, "new"))),
              Encoded(absl::StrReplaceAll(Case(title),
                                          {{'"' + blob + '"', "\"new\""}})))
        << title << " " << blob;
  }
}

TEST(NetDef, RenamingKeepsDatabaseKeys) {
  EXPECT_EQ(
      ValueOrDie(After(Case("load_save"), Setting("w", "v"))),
      Encoded(NetOp("Load", "", "v b",
                    "arg { name: 'source_blob_names' strings: ['w', 'b'] }") +
              NetOp("Save", "v", "",
                    "arg { name: 'blob_name_overrides' strings: 'w' }")));
  EXPECT_THAT(After(Case("load_all"), Setting("w", "v")),
              FailsWith("database key"));
}

TEST(NetDef, RefusesToMergeTwoBlobs) {
  EXPECT_THAT(After(Case("reuse"), Setting("u", "b")), FailsWith("\"b\""));
  Module module = Read(Case("reuse"));
  module.SetName(FindValue(module, "u"), "a");
  EXPECT_THAT(WriteNetDef(module), FailsWith("which by then holds"));
}

TEST(NetDef, RefusesANameThatAnOperatorUsesWithoutListingIt) {
  const std::string net = NetOp("RecurrentNetworkGradient", "a", "b",
                                R"(arg { name: "w.rename" s: "v" })");
  for (const char* name : {"timestep", "w", "v"}) {
    EXPECT_THAT(After(net, Setting("b", name)),
                FailsWith("which an operator already uses"));
  }
  EXPECT_THAT(After(net, Setting("b", "c")), IsOk());
}

TEST(NetDef, ExportsAParsedGraph) {
  EXPECT_EQ(
      ValueOrDie(Exported(R"(graph(%a : Tensor, %b : Tensor):
                %c = aten::mul(%a, %b)
                %1 = prim::Constant[value=1]()
                %d = caffe2::Add[f=3.0, ss=["x"]](%a, %c, %1)
                return (%c, %d))")),
      Encoded(NetOp("aten::mul", "a b", "c") +
              NetOp("prim::Constant", "", "1", "arg { name: 'value' i: 1 }") +
              NetOp("Add", "a c 1", "d",
                    "arg { name: 'f' f: 3 } arg { name: 'ss' strings: 'x' }") +
              NetEnds("a b", "c d")));
}

TEST(NetDef, NumbersTheUnnamedValuesOfAGraphBuiltByHand) {
  const Module again = ValueOrDie(
      ReadNetDef(ValueOrDie(WriteNetDef(ChainWithValueNames({"", "0", ""})))));
  EXPECT_THAT(ValueNames(again), ElementsAre("1", "0", "2"));
}

TEST(NetDef, StripsOnlyAMatchingPrefix) {
  NetDefReadOptions reading;
  reading.prefix = "foo::";
  const std::string net = NetOp("MatMul", "a", "b") + NetEnds("a", "b");
  const Module module = ValueOrDie(ReadNetDefText(net, reading));
  EXPECT_THAT(PrintIr(module), HasSubstr("foo::MatMul"));
  EXPECT_THAT(ValueOrDie(WriteNetDef(module)), Not(HasSubstr("::")));
  NetDefWriteOptions writing;
  writing.prefix = "foo::";
  EXPECT_THAT(ValueOrDie(WriteNetDef(Read(net), writing)),
              HasSubstr("caffe2::MatMul"));
}

TEST(NetDef, RefusesByNameWhatItCannotExpress) {
  for (const auto& [body, cause] : std::map<std::string, std::string>{
           {"prim::If(%a)\nblock0():\n-> ()", "has no blocks"},
           {"%w = namekeep::initializer[value=tensor(Float(), [1])]()",
            "such as \"w\""},
           {"x::y[v=<Tensor>]()", "attribute \"v\": its data is elided"},
           {"x::y[v=tensor(Float(99), ...)]()", "elided"},
           {"x::y[v=type(Tensor)]()", "has no types"},
           {"x::y(later(%b))\n%b = x::z()", "must be in order"},
           {"x::y() # namekeep: netdef \"\\012\\001a\"", "`netdef` comment"}}) {
    EXPECT_THAT(Exported("graph(%a):\n" + body + "\nreturn ()"),
                FailsWith(cause))
        << body;
  }
}

TEST(NetDef, SaysWhereBadInputIs) {
  EXPECT_THAT(ReadNetDefText("op {\n  inptu: 'x'\n}"),
              AllOf(FailsWith("line 2"), FailsWith("inptu")));
  const std::string bytes = Encoded(Case("reuse"));
  EXPECT_THAT(ReadNetDef(bytes.substr(0, 5)), FailsWith("byte 0"));
}

TEST(NetDef, RefusesNestingPastTheLimit) {
  const auto nested = [](int depth) {
    std::string text;
    for (int i = 0; i < depth; ++i) {
      text += "op { type: 'If' arg { name: 'then_net' n { ";
    }
    return text + std::string(3 * static_cast<size_t>(depth), '}');
  };
  EXPECT_THAT(ReadNetDefText(nested(kMaxNesting)), IsOk());
  EXPECT_THAT(ReadNetDefText(nested(kMaxNesting + 1)), FailsWith("256"));
  EXPECT_THAT(ReadNetDefText(nested(100000)), FailsWith("limit"));
}

TEST(NetDef, ReadsTextAsPeopleSaveIt) {
  const std::string clean = "# A comment.\n" + Case("arguments");
  for (const std::string& saved :
       {"\xEF\xBB\xBF" + clean, absl::StrReplaceAll(clean, {{"\n", "\r\n"}}),
        absl::StrReplaceAll(clean, {{"\n", "\r"}})}) {
    EXPECT_EQ(Encoded(saved), Encoded(clean));
    EXPECT_EQ(ValueOrDie(WriteNetDefText(ValueOrDie(ReadNetDefText(saved)))),
              saved);
  }
}

}  // namespace
}  // namespace namekeep::netdef_test
