// Reads any bytes as protobuf's wire format, beside libprotobuf.

#include <string>
#include <string_view>
#include <vector>

#include "gtest/gtest.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/tests/support/wire_agreement.h"

namespace namekeep::fuzz {

void TestOneInput(std::string_view input) {
  ExpectSameReadingAsLibprotobuf(std::string(input));
  Require(!testing::Test::HasFailure(), "both read the same");
}

std::vector<std::string> Seeds() {
  return {"\x08\x96\x01",
          "\x0a\x02hi\x0d"
          "four\x09"
          "eight___",
          "\x0b\x08\x01\x13\x14\x0c",
          "\x88\x80\x80\x80\x01\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"};
}

}  // namespace namekeep::fuzz
