#ifndef NAMEKEEP_TESTS_SUPPORT_CODE_BLOCKS_H_
#define NAMEKEEP_TESTS_SUPPORT_CODE_BLOCKS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace namekeep {

// The fenced blocks of a Markdown page that are marked as `language`.
inline std::vector<std::string> CodeBlocks(const std::string& page,
                                           const std::string& language) {
  std::vector<std::string> blocks;
  for (std::string_view block : absl::StrSplit(page, "```")) {
    if (absl::ConsumePrefix(&block, language + "\n")) {
      blocks.emplace_back(block);
    }
  }
  return blocks;
}

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_CODE_BLOCKS_H_
