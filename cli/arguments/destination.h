#ifndef NAMEKEEP_CLI_ARGUMENTS_DESTINATION_H_
#define NAMEKEEP_CLI_ARGUMENTS_DESTINATION_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/cli/command.h"
#include "namekeep/support/file/input_file.h"

namespace namekeep::cli {

// -o, --in-place and --dry-run. The path "-" is standard output.
class Destination {
 public:
  // `noun` is what is written, such as "model".
  explicit Destination(std::string_view noun) : noun_(noun) {}

  void Declare(Arguments& arguments);

  // Returns whether that applies: no output was named.
  bool DefaultToStandardOutput() {
    if (!path_.empty() || in_place_ || dry_run_) return false;
    path_ = "-";
    return true;
  }

  // Call it before any work: it refuses a missing or unwritable output.
  absl::Status Prepare(const std::string& input_path);

  // As the user gave it. Empty for a dry run with no output named.
  const std::string& path() const { return path_; }
  bool in_place() const { return in_place_; }
  bool dry_run() const { return dry_run_; }

  // An unchanged file is not written over itself.
  bool IsWanted(bool changed) const {
    return !path_.empty() && (changed || !in_place_);
  }

  // As in "wrote out.onnx", for the summary.
  std::string Describe(bool changed) const;

 private:
  std::string noun_;
  std::string path_;
  bool in_place_ = false;
  bool dry_run_ = false;
};

// Each turns "-" into the standard stream's path.
std::string InputPath(const std::string& path);
std::string OutputPath(const std::string& path);

// Opens a map or a side file, and tells the FileGuard `what` it is.
absl::StatusOr<std::unique_ptr<file::InputFile>> OpenTextFile(
    const std::string& path, std::string_view what);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_ARGUMENTS_DESTINATION_H_
