#include "namekeep/cli/model_arguments.h"

#include "namekeep/cli/console.h"
#include "namekeep/converters/file/output_target.h"
#include "namekeep/converters/file/path_error.h"
#include "namekeep/ir/status_macros.h"

namespace namekeep::cli {
namespace {

std::string OutputPath(const std::string& path) {
  return path == "-" ? "/dev/stdout" : path;
}

}  // namespace

void ModelInput::Declare(Arguments& arguments) {
  arguments.Choice("--format", format_, internal::FormatNames(),
                   "Read the model as this format, whatever it looks like");
}

absl::StatusOr<Module> ModelInput::Read(const std::string& path) const {
  ShowProgress(path, "reading");
  return internal::ReadModelFile(path == "-" ? "/dev/stdin" : path, format_);
}

void ModelOutput::Declare(Arguments& arguments) {
  arguments.Path("-o,--output", path_, "Write the model here");
  arguments.Flag("--in-place", in_place_, "Replace the model's own file");
  arguments.Flag("--dry-run", dry_run_,
                 "Report what would change, and write nothing");
}

absl::Status ModelOutput::Prepare(const std::string& input_path) {
  if (in_place_ && !path_.empty()) {
    return absl::InvalidArgumentError(
        "give either -o FILE or --in-place, not both");
  }
  if (in_place_) path_ = input_path;
  if (path_.empty()) {
    if (dry_run_) return absl::OkStatus();
    return absl::InvalidArgumentError(
        "say where the model goes, with -o FILE or --in-place, or use "
        "--dry-run");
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

absl::StatusOr<ModelOutput::Outcome> ModelOutput::Write(const Module& module,
                                                        bool changed) const {
  Outcome outcome;
  outcome.path = path_;
  if (path_.empty() || (in_place_ && !changed)) return outcome;
  WriteOptions options;
  options.dry_run = dry_run_;
  NK_ASSIGN_OR_RETURN(outcome.result, internal::WriteModelFile(
                                          module, OutputPath(path_), options));
  outcome.written = !dry_run_;
  return outcome;
}

}  // namespace namekeep::cli
