#include "namekeep/converters/names/map_file.h"

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/onnx_bytes.h"
#include "namekeep/tests/support/round_trip.h"

namespace namekeep::map_file_test {
namespace {

using namespace onnx_bytes;  // NOLINT(google-build-using-namespace)
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// As in "a>x b>y", for a model that has `names`.
absl::StatusOr<std::string> Pairs(Text bytes,
                                  std::set<std::string> names = {"a", "b"}) {
  MapReadOptions options;
  options.is_name = [&](Text name) {
    return names.count(std::string(name)) > 0;
  };
  NK_ASSIGN_OR_RETURN(const MapReadResult result, ParseNameMap(bytes, options));
  return absl::StrJoin(
      result.map.renames, " ", [](std::string* out, const StoredRename& entry) {
        absl::StrAppend(out, entry.old_name, ">", entry.new_name);
      });
}

std::string Utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + text) {
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8}) {
      bytes += static_cast<char>(unit >> shift);
    }
  }
  return bytes;
}

TEST(MapFile, ReadsATableHoweverItWasSaved) {
  for (const Text table :
       {"a,x\nb,y\n",
        "a,x\r\nb,y",
        "a,x\rb,y\r",
        "a\tx\nb\ty\n",
        "a;x\nb;y\n",
        "\uFEFFold,new\r\na,x\r\nb,y\r\n",
        "\"Old Name\";\"New Name\"\n\"a\";\"x\"\n\"b\";\"y\"\n",
        "\n a , x \n\n,\n\"b\" , \"y\"\u00A0\n,\n",
        "Renames for the demo,\n,\nfrom,to\na,x\nb,y\n",
        "Renames, second try\n\nTensor,Renamed to\na,x\nb,y\n",
        "Renames\na,x\nb,y\n",
        "```csv\na,x\nb,y\n```\n",
        "```json\n{\"a\": \"x\", \"b\": \"y\"}\n```",
        "sep=|\na|x\nb|y\n",
        "# old, then new\na,x\n#b,z\nb,y\n",
        ",a,x,,\n,b,y,,\n",
        "new_name,old_name\nx,a\ny,b\n",
        "id,oldName,note,newName\n1,a,,x\n2,b,\"two\nlines\",y\n",
        "{\"a\": \"x\", \"b\": \"y\"}",
        "\uFEFF// Map\r\n{\r\n\t\"\\u0061\":\"x\",\"b\":\"y\",}\r\n"}) {
    const absl::StatusOr<std::string> pairs = Pairs(table);
    ASSERT_THAT(pairs, IsOk()) << table;
    EXPECT_EQ(*pairs, "a>x b>y") << table;
  }
  EXPECT_EQ(ValueOrDie(Pairs(Utf16(u"old\tnew\r\na\t张\U0001F600\r\n", false))),
            "a>张\U0001F600");
  EXPECT_EQ(ValueOrDie(Pairs(Utf16(u"{\"a\": \"é\"}", true))), "a>é");
}

TEST(MapFile, NamesMayHoldDelimitersQuotesAndBlanks) {
  EXPECT_EQ(ValueOrDie(Pairs("\"p,q\",\"say \"\"x\"\"\"\nr;s,\" t \"\n")),
            "p,q>say \"x\" r;s> t ");
  EXPECT_EQ(ValueOrDie(Pairs("p,q;r\ts=t u\n")), "p,q;r>s=t u");
  EXPECT_EQ(ValueOrDie(Pairs("p ,x\n#q,y\n", {"p ", "#q"})), "p >x #q>y");
  EXPECT_EQ(ValueOrDie(Pairs("old,new\np,q;r\n")), "p>q;r");
  EXPECT_EQ(ValueOrDie(Pairs("[0]p,x\n")), "[0]p>x");
}

TEST(MapFile, NeverTakesARowOfNamesForAHeaderOrATitle) {
  EXPECT_EQ(ValueOrDie(Pairs("old_wieght,new_weight\na,x\n")),
            "old_wieght>new_weight a>x");
  EXPECT_EQ(ValueOrDie(Pairs("a,x\nsrc,dst\n")), "a>x src>dst");
  EXPECT_EQ(ValueOrDie(Pairs("typo,x\nsrc,dst\n")), "typo>x src>dst");
  EXPECT_THAT(Pairs("src,dst\na,x\n", {"src", "a"}),
              FailsWith("line 1: this reads like a header"));
  EXPECT_THAT(Pairs("target,src\na,x\n"),
              FailsWith("line 1: this reads like a header"));
  EXPECT_THAT(Pairs("new,old\na,x\n", {"new"}),
              FailsWith("line 1: this reads like a header"));
  EXPECT_EQ(ValueOrDie(Pairs("from,to\nto,x\n", {"to"})), "to>x");
  EXPECT_EQ(ValueOrDie(ParseNameMap("src,dst\na,x\n")).notes.size(), 1U);
  EXPECT_EQ(ValueOrDie(Pairs("#,old,new\n#12,a,x\n13,b,y\n")), "a>x b>y");
  for (const std::string row : {"a x", "a=x", "a -> x"}) {
    EXPECT_THAT(Pairs(row + "\nb,y\n"), FailsWith("line 1"));
    EXPECT_THAT(Pairs(row + "\nold,new\nb,y\n"), FailsWith("line 1"));
  }
  EXPECT_THAT(Pairs("a\nb,y\n"), FailsWith("line 1: \"a\" lacks a name"));
  EXPECT_THAT(Pairs("a;x\nb,y\n"), FailsWith("one kind of delimiter"));
  EXPECT_THAT(ValueOrDie(ParseNameMap("Renames\na,x\n")).notes,
              ElementsAre(testing::Field(
                  &Diagnostic::message,
                  "line 1: took \"Renames\" for a title, not an entry")));
}

TEST(MapFile, AKindColumnGivesEachRowItsKind) {
  const StoredMap map =
      ValueOrDie(ParseNameMap("kind,old,new\nNode,a,x\n,a,y\n")).map;
  EXPECT_EQ(map.renames[0].kind, HolderKind::kNode);
  EXPECT_EQ(map.renames[1].kind, std::nullopt);
  EXPECT_THAT(Pairs("kind,old,new\nedge,a,x\n"),
              FailsWith("line 2: unknown kind \"edge\""));
}

TEST(MapFile, GivesTheLineAndCauseOfWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "no entries"},
      {"old,new\n", "no entries"},
      {"{}", "no entries"},
      {"a,#N/A\n", "line 1: \"#N/A\" is a spreadsheet's error"},
      {"a,x\n#NAME?,y\n", "line 2: \"#NAME?\" is a spreadsheet's error"},
      {"a,x # why\n", "seems to end in a comment"},
      {"a,x\n\nb,\n", "line 3: \"b,\" lacks a name"},
      {"a x\nb y\n", "line 1: \"a x\" lacks a name"},
      {"a,x\nb,y,z\n", "line 2: \"b,y,z\" has an extra cell"},
      {"a;x\n\"b;y\n", "line 2: a quote is never closed"},
      {"a,x\n\"b\"c,y\n", "line 2: text follows a closing quote"},
      {"a,b;x\n",
       "line 1: every row splits in two at a comma, and also at a semicolon"},
      {"a,x\na,y\n", R"(line 2: "a" becomes "y" here, but "x" on line 1)"},
      {"a,caf\xE9\n", "line 1: \"a,caf\\xe9\" is not UTF-8"},
      {std::string("a\0,\0x\0", 6), "is not UTF-8"},
      {Utf16(u"a,x", false) + "y", "not valid UTF-16LE"},
      {"PK\x03\x04", R"(line 1: "PK\x03\x04" lacks a name)"},
      {"{\"a\": \"x\",\n \"a\": \"y\"}", "line 2: \"a\" becomes"},
      {"{\"a\": \"x\"\n \"b\": \"y\"}", "line 2: the JSON is not valid"},
      {"{\n\"a\": 1}", "line 2: the new name of \"a\" is not a string"},
      {R"({"a": ""})", "line 1: a name is empty"},
      {"{'a': 'x'}", "plain double quotes"},
      {R"({"a": "\q"})", "Invalid escape"},
      {R"({"a": "x"} {})", "must not be followed"},
      {R"([["a", "x"]])", "expected an object"},
      {"{\"a\":" + std::string(1000, '['), "deeper than the limit"},
  };
  for (const auto& [bytes, cause] : cases) {
    EXPECT_THAT(Pairs(bytes), FailsWith(cause)) << bytes;
  }
}

// Users keep such files, so this text must load, and fit this model, for good.
constexpr Text kVersion1 = R"({
  "format": "namekeep-name-map",
  "version": 1,
  "old_wiring": "890e7645bacac2b9",
  "new_wiring": "890e7645bacac2b9",
  "new_names": "8a1852e94923793d",
  "renames": [
    {"kind": "value", "old": "t", "new": "\u5f20\n", "old_nth": 1},
    {"kind": "value", "old_hex": "61ff", "new": "x", "in_function": true},
    {"kind": "node", "old": "n", "new": "m", "old_nth": 0, "new_nth": 0},
    {"kind": "node", "old": "n", "new": "m", "old_nth": 1, "new_nth": 1},
    {"kind": "dim", "old": "rows", "new": "columns"}
  ],
  "unchanged_values": [
    {"hex": "fe"},
    "t"
  ],
  "unchanged_nodes": []
}
)";

std::string Version1Model(Text t, Text a, Text n, Text dim) {
  return Model(Node("Neg", "\xFE", "t", n) + Node("Abs", "t", t, n) +
                   ValueInfo("\xFE", TensorType(dim)),
               "\xFE", t) +
         Function("F", a, a, {});
}

TEST(MapFile, Version1IsWrittenAndReadAsDocumented) {
  const std::string before = Version1Model("t", "a\xFF", "n", "rows");
  const std::string after = Version1Model("张\n", "x", "m", "columns");
  RenameOptions options;
  options.kinds = {HolderKind::kValue, HolderKind::kNode, HolderKind::kDim};
  options.names = {{"a\xFF", "x"}, {"n", "m"}, {"rows", "columns"}};
  options.outputs = {{0, "张\n"}};
  EXPECT_EQ(ValueOrDie(RunOnBytes(before, RenamePass(options))).map,
            absl::StrReplaceAll(kVersion1, {{"5f20", "5F20"}}));
  EXPECT_EQ(ValueOrDie(ApplyMap(before, kVersion1)).model, after);
  EXPECT_EQ(ValueOrDie(Undo({after, std::string(kVersion1), true, {}})).model,
            before);
}

TEST(MapFile, ARecordedMapSurvivesBeingSavedAgainWithSortedKeys) {
  const std::string sorted = absl::StrReplaceAll(
      kVersion1,
      {{"\"version\": 1,", ""},
       {"\"unchanged_nodes\": []", "\"unchanged_nodes\": [], \"version\": 1"}});
  EXPECT_EQ(ValueOrDie(Pairs(sorted)), ValueOrDie(Pairs(kVersion1)));
}

TEST(MapFile, RefusesANewerOrDamagedRecordedMap) {
  const auto with = [](Text from, Text to) {
    return Pairs(absl::StrReplaceAll(kVersion1, {{from, to}}));
  };
  EXPECT_THAT(with("\"version\": 1", "\"version\": 2"),
              AllOf(FailsWith("version 2"), FailsWith("newer namekeep")));
  EXPECT_THAT(with("\"version\": 1,", ""), FailsWith("no \"version\""));
  EXPECT_THAT(with("\"renames\"", "\"entries\""), FailsWith("no \"renames\""));
  EXPECT_THAT(with("\"dim\"", "\"axis\""),
              FailsWith("line 12: unknown kind \"axis\""));
  EXPECT_THAT(with("\"new\": \"x\", ", ""),
              FailsWith("line 9: an entry needs"));
  EXPECT_THAT(with("61ff", "61f"), FailsWith("hexadecimal"));
  EXPECT_THAT(with("\"old_nth\": 0", "\"old_nth\": -1"),
              FailsWith("whole number"));
  for (size_t size = 1; size + 1 < kVersion1.size(); ++size) {
    EXPECT_THAT(Pairs(kVersion1.substr(0, size)).status().message(),
                HasSubstr("line "));
  }
}

}  // namespace
}  // namespace namekeep::map_file_test
