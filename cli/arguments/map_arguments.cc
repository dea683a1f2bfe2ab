#include "namekeep/cli/arguments/map_arguments.h"

#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/ir/core/module_access.h"
#include "namekeep/ir/core/source.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

absl::Status WouldOverwrite(std::string_view path, std::string_view what) {
  return file::AtPath(path, absl::InvalidArgumentError(
                                absl::StrCat("writing here would overwrite ",
                                             what, "; choose another path")));
}

}  // namespace

void MapInput::Declare(Arguments& arguments) {
  arguments.Path(
      "--map", path_,
      "A map from --map-out, a flat JSON object, or two columns of CSV or TSV");
  arguments.Flag("--reverse", reverse_,
                 "Follow the map from the new names back to the old");
}

absl::Status MapInput::CheckIsNot(const std::string& output_path) const {
  if (path_ == "-" || !IsSameFile(path_, output_path)) return absl::OkStatus();
  return WouldOverwrite(path_, "the map that is being read");
}

absl::StatusOr<StoredMap> MapInput::Read(
    std::function<bool(std::string_view)> is_name) const {
  NK_ASSIGN_OR_RETURN(const std::unique_ptr<file::InputFile> input,
                      file::InputFile::Open(InputPath(path_)));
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

absl::Status MapOutput::Prepare(const std::string& model_path,
                                const Destination& model_output) {
  if (path_.empty()) return absl::OkStatus();
  if (IsSameFile(OutputPath(path_), OutputPath(model_output.path())) ||
      (path_ != "-" && IsSameFile(path_, model_path))) {
    return WouldOverwrite(path_, "the model");
  }
  model_folders_ = {file::FolderOf(model_path),
                    file::FolderOf(model_output.path())};
  NK_ASSIGN_OR_RETURN(file::OutputTarget target,
                      file::FindOutputTarget(OutputPath(path_)));
  if (model_output.dry_run()) return absl::OkStatus();
  if (target.is_standard_output) SendResultsToStandardError();
  target_ = std::move(target);
  return absl::OkStatus();
}

absl::Status MapOutput::CheckIsNoDataOf(const Module& module) const {
  if (path_.empty()) return absl::OkStatus();
  std::set<std::string_view> locations;
  if (const internal::Source* source = internal::ModuleAccess::source(module)) {
    source->ForEachLooseText(
        [&](internal::LooseText kind, std::string_view text) {
          if (kind == internal::LooseText::kFileName) locations.insert(text);
        });
  }
  for (const std::filesystem::path& folder : model_folders_) {
    for (const std::string_view location : locations) {
      if (IsSameFile(path_, folder / location)) {
        return WouldOverwrite(path_, "the model's external data");
      }
    }
  }
  return absl::OkStatus();
}

absl::Status MapOutput::Watch(const Module& module) {
  NK_RETURN_IF_ERROR(CheckIsNoDataOf(module));
  if (target_.has_value()) recorder_.emplace(module);
  return absl::OkStatus();
}

absl::Status MapOutput::Write(const NameMap& renames) {
  return target_.has_value() ? Write(recorder_->Finish(renames))
                             : absl::OkStatus();
}

absl::Status MapOutput::Write(const StoredMap& map) {
  NK_ASSIGN_OR_RETURN(file_, file::OutputFile::Create(*target_));
  NK_RETURN_IF_ERROR(
      PrintNameMap(map, [&](std::string_view piece) { file_->Append(piece); }));
  return file_->Finish();
}

absl::Status MapOutput::Commit() {
  return file_ != nullptr ? std::exchange(file_, nullptr)->Commit()
                          : absl::OkStatus();
}

}  // namespace namekeep::cli
