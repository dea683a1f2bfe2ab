#include "namekeep/support/file/output_target.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/file/journal.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::file {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinks = 40;

// Unlike fs::canonical, this follows a link whose target does not exist yet.
fs::path FollowLinks(fs::path path) {
  for (int i = 0; i < kMaxLinks; ++i) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = FolderOf(path) / target;
  }
  return path;
}

bool IsStandardOutput(const struct stat& file) {
  struct stat output = {};
  return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev &&
         output.st_ino == file.st_ino;
}

}  // namespace

absl::StatusOr<OutputTarget> FindOutputTarget(const std::string& path) {
  if (path.empty()) {
    return absl::InvalidArgumentError("the output path is empty");
  }
  OutputTarget target;
  target.shown_path = path;
  target.path = path;
  NK_RETURN_IF_ERROR(Settle(FolderOf(path)));
  struct stat status = {};
  if (stat(path.c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode)) {
      return AtPath(
          path,
          absl::InvalidArgumentError(
              "cannot write: this is a folder (directory); give a file name"));
    }
    target.existing = status;
    target.is_standard_output = IsStandardOutput(status);
    target.is_stream = target.is_standard_output || !S_ISREG(status.st_mode);
    if (!target.is_standard_output && access(path.c_str(), W_OK) != 0) {
      return SystemError(path, "cannot write", errno);
    }
    if (target.is_stream) return target;
  } else if (errno != ENOENT) {
    return SystemError(path, "cannot write", errno);
  }
  target.path = FollowLinks(path);
  if (const fs::path folder = RealPath(FolderOf(path));
      folder != RealPath(FolderOf(target.path)) && !HoldsDescriptors(folder)) {
    return AtPath(
        path,
        absl::FailedPreconditionError(absl::StrCat(
            "this is a link into another folder, as in a cache, and others may "
            "share ",
            Escape(target.path.lexically_normal().string()),
            "; write somewhere else, or give that path if it is yours alone")));
  }
  if (access(FolderOf(target.path).c_str(), W_OK | X_OK) != 0) {
    return SystemError(path, "cannot write in its folder", errno);
  }
  return target;
}

}  // namespace namekeep::file
