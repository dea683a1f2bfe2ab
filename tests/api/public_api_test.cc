// Building this test also compiles the public headers; see BUILD.

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "namekeep/tests/support/scratch_folder.h"

namespace namekeep {
namespace {

std::vector<std::string> Lines(const std::string& path) {
  return absl::StrSplit(ReadWholeFile(path), '\n', absl::SkipEmpty());
}

TEST(PublicApi, IsWhatTheListSays) {
  const std::vector<std::string> listed = Lines("tests/api/listed.txt");
  ASSERT_FALSE(listed.empty());
  EXPECT_THAT(Lines("tests/api/found.txt"),
              testing::UnorderedElementsAreArray(listed))
      << "The public targets differ from tests/api/public.bzl";
}

TEST(PublicApi, IsInTheManual) {
  const std::string manual = ReadWholeFile("docs/library.md");
  for (const std::string& line : Lines("tests/api/listed.txt")) {
    const std::vector<std::string> words = absl::StrSplit(line, ' ');
    const std::string& label = words.front();
    const size_t colon = label.find(':');
    const std::string package = label.substr(0, colon);
    const bool is_short =
        absl::EndsWith(package, "/" + label.substr(colon + 1));
    EXPECT_TRUE(absl::StrContains(manual, (is_short ? package : label) + "`"))
        << label;
    for (size_t i = 1; i < words.size(); ++i) {
      EXPECT_TRUE(absl::StrContains(manual, words[i] + "`")) << words[i];
    }
  }
}

}  // namespace
}  // namespace namekeep
