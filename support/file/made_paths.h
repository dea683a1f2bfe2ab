#ifndef NAMEKEEP_SUPPORT_FILE_MADE_PATHS_H_
#define NAMEKEEP_SUPPORT_FILE_MADE_PATHS_H_

#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "namekeep/support/file/path_error.h"

namespace namekeep::file {

// Files and folders that the destructor removes again, unless Keep is called.
class MadePaths {
 public:
  MadePaths() = default;
  MadePaths(const MadePaths&) = delete;
  MadePaths& operator=(const MadePaths&) = delete;
  ~MadePaths() {
    std::error_code ignored;
    for (auto path = made_.rbegin(); path != made_.rend(); ++path) {
      std::filesystem::remove(*path, ignored);
    }
  }

  // Those on the way to `folder` that are not there yet.
  absl::Status MakeFolders(const std::filesystem::path& folder) {
    std::filesystem::path partial;
    for (const std::filesystem::path& part : folder) {
      partial /= part;
      std::error_code error;
      if (std::filesystem::exists(
              std::filesystem::symlink_status(partial, error))) {
        continue;
      }
      if (std::filesystem::create_directory(partial, error)) Add(partial);
      if (error) {
        return SystemError(partial.string(), "cannot make the folder",
                           error.value());
      }
    }
    return absl::OkStatus();
  }

  void Add(std::filesystem::path path) { made_.push_back(std::move(path)); }
  void Keep() { made_.clear(); }

 private:
  std::vector<std::filesystem::path> made_;
};

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_FILE_MADE_PATHS_H_
