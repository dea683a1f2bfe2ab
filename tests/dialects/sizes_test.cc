#include <cstdint>
#include <string_view>

#include "gtest/gtest.h"
#include "namekeep/dialects/sizes/arithmetic.h"
#include "namekeep/dialects/sizes/size_text.h"

namespace namekeep::sizes_test {
namespace {

using dialects::Size;

class Sizes : public testing::Test {
 protected:
  Size Parse(std::string_view text) { return dialects::ParseSize(text, pool_); }

  dialects::SizePool pool_;
  const Size a_ = Parse("a");
  const Size b_ = Parse("b");
};

TEST_F(Sizes, AreEqualHoweverTheyAreWritten) {
  EXPECT_EQ((a_ + b_) * (a_ - b_), Parse("a*a - b * b"));
  EXPECT_EQ(a_ + 3 - a_, 3);
  EXPECT_EQ((b_ * a_ * 2 + 1 - b_).Text(), "2*a*b + 1 - b");
  EXPECT_NE(Size(), Size());
}

TEST_F(Sizes, TakeOtherNamesForOneSymbolOrForNone) {
  EXPECT_EQ(Parse("batch-size").Text(), "batch-size");
  EXPECT_EQ(Parse("floor(h/2)").Text(), "floor(h/2)");
  EXPECT_EQ((Parse("my size") * 2).Text(), "");
  EXPECT_TRUE(Parse("None").is_unknown());
  EXPECT_FALSE(Parse("7").is_number());
}

TEST_F(Sizes, DivideExactlyWhereTheyCan) {
  EXPECT_EQ(dialects::ExactQuotient((a_ + b_) * a_ * 6, (a_ + b_) * 2), a_ * 3);
  EXPECT_TRUE(dialects::ExactQuotient(a_ * 6 + 1, 2).is_unknown());
  EXPECT_EQ(dialects::CeilDiv(dialects::CeilDiv(a_, 2), 2),
            dialects::CeilDiv(a_, 4));
}

TEST_F(Sizes, RoundAsNumbersDo) {
  for (int64_t number = 0; number < 40; ++number) {
    const Size size =
        dialects::FloorDiv(dialects::FloorDiv(a_ * 3 - 7, 2) + 5, 4);
    EXPECT_EQ(dialects::Replaced(size, {{a_.polynomial(), number}}),
              dialects::FloorDiv(dialects::FloorDiv(number * 3 - 7, 2) + 5, 4));
  }
}

TEST_F(Sizes, AreUnknownPastTheirLimits) {
  EXPECT_TRUE((Size(INT64_MAX) + 1).is_unknown());
  EXPECT_TRUE((a_ * INT64_MAX * 2).is_unknown());
  Size power = a_ + b_;
  for (int i = 0; i < 8; ++i) power = power * power;
  EXPECT_TRUE(power.is_unknown());
}

}  // namespace

}  // namespace namekeep::sizes_test
