#include "namekeep/passes/autoname/node_folders.h"

#include <cstddef>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace namekeep::internal {

std::string_view FolderOf(std::string_view node_name) {
  const std::string_view folder = node_name.substr(0, node_name.rfind('/') + 1);
  return folder.find_first_not_of('/') == std::string_view::npos ? "" : folder;
}

std::string ModulePath(std::string_view folder) {
  const std::vector<std::string_view> parts =
      absl::StrSplit(folder, '/', absl::SkipEmpty());
  std::string path;
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string part = absl::StrCat(parts[i], ".");
    if (i + 1 == parts.size() || !absl::StartsWith(parts[i + 1], part)) {
      path += part;
    }
  }
  return path;
}

}  // namespace namekeep::internal
