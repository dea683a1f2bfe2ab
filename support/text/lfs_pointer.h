#ifndef NAMEKEEP_SUPPORT_TEXT_LFS_POINTER_H_
#define NAMEKEEP_SUPPORT_TEXT_LFS_POINTER_H_

#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace namekeep::file {

inline constexpr std::string_view kIsLfsPointer =
    "this is a Git LFS pointer; `git lfs pull` fetches the file itself";

inline bool IsLfsPointer(std::string_view text) {
  return absl::StartsWith(absl::StripPrefix(text, "\xEF\xBB\xBF"),
                          "version https://git-lfs");
}

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_TEXT_LFS_POINTER_H_
