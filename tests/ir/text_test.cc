// How names, places and types are put into words.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/tests/support/modules.h"

namespace namekeep::text_test {
namespace {

TEST(Escape, LeavesReadableTextAlone) {
  EXPECT_EQ(Escape("a/b:0 \xe5\xbc\xa0"), "a/b:0 \xe5\xbc\xa0");
}

TEST(Escape, DisarmsWhatCouldSteerATerminal) {
  EXPECT_EQ(Escape(std::string("\x1b[2J\n\t\r\0\\", 9)),
            R"(\x1b[2J\n\t\x0d\x00\\)");
  EXPECT_EQ(Escape("\xc2\x9b\xe2\x80\x8f"), "\\u009b\\u200f");
}

// Plain text is passed over sixteen bytes at a time.
TEST(Escape, FindsAByteAtAnyPlaceOfAnyLength) {
  for (size_t before = 0; before < 40; ++before) {
    for (size_t after = 0; after < 40; ++after) {
      const auto among = [&](const char* text) {
        return std::string(before, 'a') + text + std::string(after, '~');
      };
      ASSERT_EQ(Escape(among("\x1f")), among(R"(\x1f)"));
      ASSERT_EQ(Escape(among("\x7f")), among(R"(\x7f)"));
      ASSERT_EQ(Escape(among("\x80")), among(R"(\x80)"));
      ASSERT_EQ(Escape(among("\\")), among(R"(\\)"));
    }
  }
}

TEST(Escape, ShowsBytesThatAreNotUtf8) {
  EXPECT_EQ(Escape("\xff\xc0\x80\xed\xa0\x80\xe5\xbc"),
            R"(\xff\xc0\x80\xed\xa0\x80\xe5\xbc)");
  // Too long for its number, past the last character, and of five bytes.
  EXPECT_EQ(Escape("\xe0\x9f\xbf\xf0\x8f\xbf\xbf"),
            R"(\xe0\x9f\xbf\xf0\x8f\xbf\xbf)");
  EXPECT_EQ(Escape("\xf4\x90\x80\x80"), R"(\xf4\x90\x80\x80)");
  EXPECT_EQ(Escape("\xf8\x88\x80\x80\x80"), R"(\xf8\x88\x80\x80\x80)");
  EXPECT_EQ(Escape("\xe0\xa0\x80\xf0\x90\x80\x80"), "\u0800\U00010000");
}

TEST(Quote, EscapesQuotesAndCutsLongTextBetweenCharacters) {
  EXPECT_EQ(Quote("a\"b"), R"("a\"b")");
  EXPECT_THAT(Quote(std::string(511, 'x') + "\xc3\xa9"),
              testing::EndsWith("x\"... (513 bytes)"));
}

TEST(Locator, SpellsOutScopePaths) {
  Module module = ChainWithValueNames({"a", "b"});
  const GraphId listed = module.AddRegion(NodeId(1), "cases\n", 2);
  const GraphId function = module.AddGraph(GraphRole::kFunction, "local::F");
  Locator locator(module);
  EXPECT_EQ(locator.ScopePath(listed), "main/Step@1/cases\\n.2");
  EXPECT_EQ(locator.ScopePath(function), "function:local::F");
}

TEST(TypeText, ShowsShapesAndNesting) {
  Module module;
  Type tensor = Type::Dense(ElementType::kFloat32, {});
  tensor.shape = {Dim::Symbolic(module.AddDim(module.main_graph(), "batch")),
                  Dim::Fixed(3), Dim()};
  const TypeId inner = module.InternType(tensor);
  EXPECT_EQ(TypeText(module, inner), "float32");
  EXPECT_EQ(ShapeText(module, inner), "[batch,3,?]");
  const TypeId map = module.InternType(
      {TypeKind::kMap, ElementType::kString, std::nullopt, inner});
  EXPECT_EQ(TypeText(module, module.InternType(
                                 {TypeKind::kSequence, {}, std::nullopt, map})),
            "sequence<map<string,float32[batch,3,?]>>");
}

}  // namespace
}  // namespace namekeep::text_test
