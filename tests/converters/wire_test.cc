#include <random>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/support/wire/emitter.h"
#include "namekeep/support/wire/field.h"
#include "namekeep/tests/support/wire_agreement.h"

namespace namekeep::wire::wire_test {
namespace {

// Short, and from few bytes, so that a good part is well-formed.
std::string RandomBytes(std::mt19937& random) {
  static constexpr std::string_view kAlphabet(
      "\x00\x01\x02\x08\x09\x0a\x0b\x0c\x0d\x0e\x13\x14\x7f\x80\x80\x80\x88\x8a"
      "\xff",
      19);
  std::string bytes(random() % 14, '\0');
  for (char& byte : bytes) byte = kAlphabet[random() % kAlphabet.size()];
  return bytes;
}

TEST(WireField, ReadsRandomBytesAsLibprotobufDoes) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): to be repeatable.
  std::mt19937 random(1);
  int accepted = 0;
  for (int i = 0; i < 200000 && !HasFailure(); ++i) {
    const std::string bytes = RandomBytes(random);
    if (ExpectSameReadingAsLibprotobuf(bytes) && !bytes.empty()) ++accepted;
  }
  EXPECT_GT(accepted, 1000);
}

TEST(WireField, HasLibprotobufsLimitsOnPaddingAndGroups) {
  for (size_t count = 0; count < 12; ++count) {
    const std::string padding(count, '\x80');
    ExpectSameReadingAsLibprotobuf("\x08" + padding + "\x7f");
    ExpectSameReadingAsLibprotobuf("\x88" + padding + "\x70\x01");
    ExpectSameReadingAsLibprotobuf("\x0a\x81" + padding + std::string(1, '\0') +
                                   "x");
  }
  for (const size_t depth : {100, 101}) {
    EXPECT_EQ(ExpectSameReadingAsLibprotobuf(std::string(depth, '\x0b') +
                                             std::string(depth, '\x0c')),
              depth == 100);
  }
}

TEST(WireField, TakesAsShortExactlyTheShortestEncodingsOfOneTag) {
  const std::string filler(300, 'x');
  for (int low = 0; low < 256; ++low) {
    for (const int high : {0, 1, 2, 0x7F, 0x80, 0x81}) {
      const std::string bytes = std::string{'\x0a', static_cast<char>(low),
                                            static_cast<char>(high), '\0'} +
                                filler;
      Field field;
      const bool is_short =
          ParseAnyField(bytes, field) == ParseError::kNone &&
          field.whole.size() ==
              ShortestFieldSize(field.tag, field.payload.size());
      std::string_view rest = bytes;
      std::string_view payload;
      EXPECT_FALSE(TakeShortField(rest, Tag(2, kBytes), payload));
      ASSERT_EQ(TakeShortField(rest, Tag(1, kBytes), payload), is_short)
          << low << " " << high;
      EXPECT_EQ(payload, is_short ? field.payload : "");
      EXPECT_EQ(rest, bytes.substr(is_short ? field.whole.size() : 0));
    }
  }
}

TEST(Emitter, MeasuresPastProtobufsLimitWithoutWrapping) {
  const std::string block(size_t{1} << 20, 'x');
  Emitter out;
  out.Message(Tag(1, kBytes), nullptr, [&] {
    for (int i = 0; i < 5000; ++i) out.Copy(block);
  });
  EXPECT_EQ(out.size(), 6 + uint64_t{5000} * block.size());
}

}  // namespace
}  // namespace namekeep::wire::wire_test
