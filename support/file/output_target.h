#ifndef NAMEKEEP_SUPPORT_FILE_OUTPUT_TARGET_H_
#define NAMEKEEP_SUPPORT_FILE_OUTPUT_TARGET_H_

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "namekeep/support/file/access.h"
#include "namekeep/support/file/paths.h"

namespace namekeep::file {

// Where a path to be written really leads.
struct OutputTarget {
  std::string shown_path;      // As the user gave it.
  std::filesystem::path path;  // With symbolic links followed.
  std::optional<struct stat> existing;
  Access access;  // For a file that replaces none.
  // A device, a pipe or the standard output: written directly, never replaced.
  bool is_stream = false;
  bool is_standard_output = false;
};

// Fails, naming the path, if it cannot be written, or is a link into another
// folder. It settles the folder, and touches nothing else.
absl::StatusOr<OutputTarget> FindOutputTarget(const std::string& path);

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_FILE_OUTPUT_TARGET_H_
