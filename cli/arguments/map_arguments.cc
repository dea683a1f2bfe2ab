#include "namekeep/cli/arguments/map_arguments.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/cli/arguments/destination.h"
#include "namekeep/cli/files/earlier_map.h"
#include "namekeep/cli/files/file_guard.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {

void MapInput::Declare(Arguments& arguments) {
  arguments.Path(
      "--map", path_,
      "A map from --map-out, a flat JSON object, or two columns of CSV or TSV");
  arguments.Flag("--reverse", reverse_,
                 "Follow the map from the new names back to the old");
}

absl::StatusOr<StoredMap> MapInput::Read(
    std::function<bool(std::string_view)> is_name) const {
  NK_ASSIGN_OR_RETURN(const std::unique_ptr<file::InputFile> input,
                      OpenTextFile(path_, "the map that is being read"));
  MapReadOptions options;
  options.is_name = std::move(is_name);
  options.reverse = reverse_;
  absl::StatusOr<MapReadResult> result = ParseNameMap(input->bytes(), options);
  if (!result.ok()) return file::AtPath(path_, result.status());
  for (const Diagnostic& note : result->notes) PrintRemark(path_, note);
  return std::move(result->map);
}

void MapOutput::Declare(Arguments& arguments) {
  arguments.Path(
      "--map-out", path_,
      "Save the old and new names here, for `rename --map` and `remap`");
}

absl::Status MapOutput::Prepare(bool dry_run) {
  if (path_.empty()) return absl::OkStatus();
  dry_run_ = dry_run;
  NK_ASSIGN_OR_RETURN(target_, file::FindOutputTarget(OutputPath(path_)));
  if (target_->is_standard_output && !dry_run) SendResultsToStandardError();
  return absl::OkStatus();
}

void MapOutput::Watch(const Module& module, bool model_is_replaced) {
  if (!target_.has_value()) return;
  if (target_->existing.has_value() && !target_->is_stream) {
    why_old_map_stays_ = WhyMapMustStay(path_, module, model_is_replaced);
  }
  if (!dry_run_) recorder_.emplace(module);
}

absl::StatusOr<bool> MapOutput::ClaimPlace(bool has_changes) {
  if (!target_.has_value()) return false;
  NK_RETURN_IF_ERROR(FileGuard::Get().WillWrite(OutputPath(path_), "the map"));
  if (why_old_map_stays_.empty()) return !dry_run_;
  if (has_changes) {
    return file::AtPath(
        path_, absl::FailedPreconditionError(
                   absl::StrCat("this map ", why_old_map_stays_,
                                ", and may be the only way back to the old "
                                "names; choose another path, or remove it")));
  }
  outcome_ = "kept the earlier map " + Escape(path_);
  return false;
}

absl::Status MapOutput::Write(const PassResult& result) {
  NK_ASSIGN_OR_RETURN(const bool writes, ClaimPlace(result.changed));
  return writes ? Print(recorder_->Finish(result.renames)) : absl::OkStatus();
}

absl::Status MapOutput::Write(const StoredMap& map) {
  NK_ASSIGN_OR_RETURN(const bool writes, ClaimPlace(!map.renames.empty()));
  return writes ? Print(map) : absl::OkStatus();
}

absl::Status MapOutput::Print(const StoredMap& map) {
  NK_ASSIGN_OR_RETURN(file_, file::OutputFile::Create(*target_));
  NK_RETURN_IF_ERROR(
      PrintNameMap(map, [&](std::string_view piece) { file_->Append(piece); }));
  outcome_ = "saved the map as " + Escape(path_);
  return file_->Finish();
}

absl::Status MapOutput::Commit() {
  return file_ != nullptr ? file_->CommitForNow() : absl::OkStatus();
}

void MapOutput::Close(bool keeps) {
  if (file_ != nullptr && keeps) file_->Keep();
  file_.reset();
}

}  // namespace namekeep::cli
