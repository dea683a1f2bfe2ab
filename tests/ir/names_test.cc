// The name table, the name allocator and scopes.

#include <string>

#include "gtest/gtest.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/name_table.h"
#include "namekeep/ir/names/scoped_names.h"

namespace namekeep::names_test {
namespace {

TEST(NameTable, GivesEachSpellingOneIdThroughAnyGrowth) {
  NameTable names;
  const std::string_view first = names.text(names.Intern("0"));
  for (int round = 0; round < 2; ++round) {
    for (size_t i = 0; i < 20000; ++i) {
      ASSERT_EQ(names.Intern(std::to_string(i)), NameId(i));
    }
  }
  EXPECT_EQ(first, "0");
  EXPECT_EQ(names.Find("19999"), NameId(19999));
  EXPECT_FALSE(names.Find("20000").valid());
}

TEST(NameTable, TakesEmptyTextForUnnamed) {
  NameTable names;
  EXPECT_FALSE(names.Intern("").valid());
  EXPECT_EQ(names.text(NameId()), "");
}

TEST(NameAllocator, SkipsReservedNamesAndParsesNoSuffix) {
  NameTable names;
  NameAllocator allocator(names);
  const auto allocate = [&](std::string_view stem) {
    return names.text(allocator.Allocate(names.Intern(stem)));
  };
  EXPECT_TRUE(allocator.Reserve(names.Intern("x_1")));
  EXPECT_FALSE(allocator.Reserve(names.Intern("x_1")));
  EXPECT_EQ(allocate("x"), "x");
  EXPECT_EQ(allocate("x"), "x_2");
  EXPECT_EQ(allocate("x_1"), "x_1_1");
  EXPECT_EQ(allocate("a__007"), "a__007");
}

TEST(NameAllocator, CountsOnForEachStemWithItsSeparator) {
  NameTable names;
  NameAllocator allocator(names, ".");
  const NameId stem = names.Intern("x");
  NameId last;
  for (int i = 0; i <= 100000; ++i) last = allocator.Allocate(stem);
  EXPECT_EQ(names.text(last), "x.100000");
}

TEST(NameAllocator, GivesTheSameNamesWhateverItWasToldToExpect) {
  NameTable names;
  NameAllocator allocator(names);
  const NameId x = names.Intern("x");
  const NameId other = names.Intern("a longer stem");
  allocator.Reserve(x);
  allocator.Reserve(other);
  EXPECT_EQ(names.text(allocator.Allocate(x)), "x_1");
  internal::ExpectStems(allocator, {x, NameId(), names.Intern("free"), other});
  EXPECT_EQ(names.text(allocator.Allocate(x)), "x_2");
  EXPECT_EQ(names.text(allocator.Allocate(other)), "a longer stem_1");
  EXPECT_FALSE(names.Find("x_3").valid());
}

TEST(ScopedNames, TakesBackWhatAScopeSetAndNothingElse) {
  const NameId name(size_t{3});
  for (const int before : {0, 7}) {
    internal::ScopedNames<int> names(0);
    if (before != 0) names.Set(name, before);
    for (int round = 0; round < 2; ++round) {
      names.EnterScope();
      names.Set(name, 1);
      names.EnterScope();
      names.Set(name, 2);
      names.LeaveScope();
      EXPECT_EQ(names.Get(name), 1);
      names.LeaveScope();
      EXPECT_EQ(names.Get(name), before);
    }
  }
}

}  // namespace
}  // namespace namekeep::names_test
