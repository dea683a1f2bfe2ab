#include "namekeep/api/files/delivery.h"

#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::internal {

absl::Status Delivery::Add(const std::string& path,
                           absl::FunctionRef<void(PieceSink)> write,
                           const file::InputFile* origin) {
  NK_ASSIGN_OR_RETURN(file::OutputTarget target,
                      file::FindOutputTarget(OutputPath(path)));
  if (options_.dry_run) {
    write([](std::string_view /*piece*/) {});
    return absl::OkStatus();
  }
  NK_ASSIGN_OR_RETURN(files_.emplace_back(),
                      file::OutputFile::Create(std::move(target)));
  write([&](std::string_view piece) { files_.back()->Append(piece, origin); });
  return files_.back()->Finish();
}

absl::StatusOr<MapOutcome> Delivery::AddMap(
    const std::string& path, const StoredMap& map,
    absl::Span<const FormerModule* const> formers, bool has_changes,
    bool model_is_replaced) {
  NK_RETURN_IF_ERROR(outputs_.WillWrite(OutputPath(path), "the map"));
  NK_ASSIGN_OR_RETURN(const file::OutputTarget target,
                      file::FindOutputTarget(OutputPath(path)));
  std::string_view why_stays;
  for (size_t i = 0; i < formers.size() && why_stays.empty(); ++i) {
    if (!target.existing.has_value() || target.is_stream) break;
    why_stays = formers[i]->WhyMapMustStay(path, map, model_is_replaced);
  }
  if (!why_stays.empty()) {
    if (!has_changes) return MapOutcome::kKeptEarlier;
    return file::AtPath(path, absl::FailedPreconditionError(absl::StrCat(
                                  "this map ", why_stays,
                                  ", and may be the only way back to the old "
                                  "names; choose another path, or remove it")));
  }
  if (options_.dry_run) return MapOutcome::kNone;
  // It fails only for a map that was not recorded.
  NK_RETURN_IF_ERROR(Add(
      path, [&](PieceSink sink) { PrintNameMap(map, sink).IgnoreError(); }));
  return MapOutcome::kSaved;
}

absl::StatusOr<WriteResult> Delivery::AddModel(const Module& module,
                                               const EncodedModel& encoded,
                                               const std::string& path) {
  return models_.emplace_back().Write(module, encoded, path, options_.dry_run);
}

absl::Status Delivery::Finish() {
  NK_RETURN_IF_ERROR(outputs_.CheckInputsUnchanged());
  if (options_.before_commit) NK_RETURN_IF_ERROR(options_.before_commit());
  interrupts_.emplace();
  // That may have waited, as for a pager.
  NK_RETURN_IF_ERROR(outputs_.CheckInputsUnchanged());
  for (const auto& each : files_) NK_RETURN_IF_ERROR(each->CommitForNow());
  for (file::StagedModel& model : models_) {
    file::OutputFile* output = model.output();
    if (output == nullptr) continue;
    // Nothing can fail after the last.
    NK_RETURN_IF_ERROR(&model == &models_.back() ? output->Commit()
                                                 : output->CommitForNow());
  }
  for (file::StagedModel& model : models_) model.Keep();
  models_.clear();
  for (const auto& each : files_) each->Keep();
  files_.clear();
  inputs_.Refresh(outputs_);
  return absl::OkStatus();
}

}  // namespace namekeep::internal
