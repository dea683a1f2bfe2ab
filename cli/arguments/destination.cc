#include "namekeep/cli/arguments/destination.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/cli/files/file_guard.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/file/output_target.h"
#include "namekeep/support/file/path_error.h"

namespace namekeep::cli {

std::string InputPath(const std::string& path) {
  return path == "-" ? "/dev/stdin" : path;
}

std::string OutputPath(const std::string& path) {
  return path == "-" ? "/dev/stdout" : path;
}

void Destination::Declare(Arguments& arguments) {
  arguments.Path("-o,--output", path_,
                 absl::StrCat("Write the ", noun_, " here"));
  arguments.Flag("--in-place", in_place_,
                 absl::StrCat("Replace the ", noun_, " that was read"));
  arguments.Flag("--dry-run", dry_run_,
                 "Report what would change, and write nothing");
}

absl::Status Destination::Prepare(const std::string& input_path) {
  if (in_place_ && !path_.empty()) {
    return absl::InvalidArgumentError(
        "give either -o FILE or --in-place, not both");
  }
  if (in_place_) path_ = input_path;
  if (path_.empty()) {
    if (dry_run_) return absl::OkStatus();
    return absl::InvalidArgumentError(
        "say where the " + noun_ +
        " goes, with -o FILE or --in-place, or use --dry-run");
  }
  // Any fault of a file to be replaced is better told by the attempt to read
  // it.
  const absl::StatusOr<file::OutputTarget> target =
      file::FindOutputTarget(OutputPath(path_));
  if (!target.ok()) return in_place_ ? absl::OkStatus() : target.status();
  if (in_place_ && target->is_stream) {
    return file::AtPath(path_,
                        absl::InvalidArgumentError(
                            "--in-place needs a regular file; use -o FILE"));
  }
  if (target->is_standard_output && !dry_run_) SendResultsToStandardError();
  return absl::OkStatus();
}

std::string Destination::Describe(bool changed) const {
  if (dry_run_) return "nothing written (dry run)";
  return IsWanted(changed) ? "wrote " + Escape(path_) : "file left as it is";
}

absl::StatusOr<std::unique_ptr<file::InputFile>> OpenTextFile(
    const std::string& path, std::string_view what) {
  FileGuard::Get().WillRead(InputPath(path), what);
  file::InputFile::Limits limits;
  limits.bytes = uint64_t{1} << 32;
  limits.streamed_bytes = uint64_t{1} << 28;
  return file::InputFile::Open(InputPath(path), limits);
}

}  // namespace namekeep::cli
