#ifndef NAMEKEEP_SUPPORT_FILE_PATHS_H_
#define NAMEKEEP_SUPPORT_FILE_PATHS_H_

#include <filesystem>
#include <system_error>

#include "absl/strings/match.h"

namespace namekeep::file {

// The folder that holds `path`; "." for a bare file name.
inline std::filesystem::path FolderOf(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

// Absolute, and with every link followed that leads somewhere.
inline std::filesystem::path RealPath(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::weakly_canonical(
      std::filesystem::absolute(path, error), error);
}

// The same entry of the same folder, whatever the working folder comes to be.
inline std::filesystem::path FixedPath(const std::filesystem::path& path) {
  return RealPath(FolderOf(path)) / path.filename();
}

// Whether a real folder's entries stand for open files, as /dev/stdin does.
inline bool HoldsDescriptors(const std::filesystem::path& folder) {
  return folder == "/dev" || folder == "/dev/fd" ||
         absl::StartsWith(folder.string(), "/proc/");
}

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_FILE_PATHS_H_
