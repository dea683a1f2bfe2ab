#include "namekeep/api/files/delivery.h"

#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/formats.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/unicode.h"

namespace namekeep::internal {

namespace {

// Empty unless it is a regular file.
std::string_view ContentsOf(const std::string& path,
                            std::unique_ptr<file::InputFile>& storage) {
  if (StateOf(path).empty()) return "";
  storage = file::InputFile::Open(path).value_or(nullptr);
  return storage != nullptr ? storage->bytes() : "";
}

bool IsBinary(std::string_view bytes) {
  constexpr size_t kSampleBytes = size_t{1} << 16;
  std::string storage;
  const std::string_view sample = bytes.substr(0, kSampleBytes);
  return absl::StrContains(file::AsUtf8(sample, storage).value_or(sample),
                           '\0');
}

// Under any name, as in a cache. A damaged one still has its format's mark.
const Format* FormatOfModel(const std::string& path, std::string_view bytes) {
  if (const Format* marked = FormatOfContent(bytes)) {
    return IsOtherProgramsFile(path) ? nullptr : marked;
  }
  const Format* onnx = FormatNamed("onnx");
  return onnx->read({"", bytes, nullptr}, {}).ok() ? onnx : nullptr;
}

}  // namespace

absl::Status CheckReplacesNoOtherFormat(const std::string& path,
                                        const Format& format) {
  std::unique_ptr<file::InputFile> storage;
  const Format* old = FormatOfModel(path, ContentsOf(path, storage));
  if (old == nullptr || old == &format) return absl::OkStatus();
  return file::AtPath(
      path, absl::InvalidArgumentError(absl::StrCat(
                "writing ", format.title, " here would overwrite a model in ",
                "another format; choose another path")));
}

absl::Status Delivery::WillWriteNoModel(const std::string& path,
                                        std::string_view what,
                                        std::string_view replaces,
                                        const std::string& like) {
  const bool is_in_place = outputs_.WasRead(path, replaces);
  NK_RETURN_IF_ERROR(outputs_.WillWrite(OutputPath(path), what, replaces));
  const auto refuse = [&](const auto&... why) {
    return file::AtPath(path, absl::InvalidArgumentError(absl::StrCat(
                                  why..., "; choose another path")));
  };
  const Format* named = FormatOfExtension(path);
  // Side files end in ".pb" and ".pbtxt" too.
  if (named != nullptr && named != FormatOfExtension(like) &&
      (like.empty() || !IsNetDef(named))) {
    return refuse("the extension says ", named->title,
                  ", but this would write ", what);
  }
  if (is_in_place) return absl::OkStatus();
  std::unique_ptr<file::InputFile> old_file;
  std::unique_ptr<file::InputFile> input;
  const std::string_view old = ContentsOf(path, old_file);
  const bool is_model = FormatOfModel(path, old) != nullptr;
  if (!is_model && (!IsBinary(old) || IsBinary(ContentsOf(like, input)))) {
    return absl::OkStatus();
  }
  return refuse("writing ", what, " here would overwrite ",
                is_model ? "a model" : "binary data");
}

absl::Status Delivery::Add(const std::string& path,
                           absl::FunctionRef<void(PieceSink)> write,
                           const file::InputFile* origin) {
  NK_ASSIGN_OR_RETURN(file::OutputTarget target,
                      file::FindOutputTarget(OutputPath(path)));
  return AddAt(std::move(target), write, origin);
}

absl::Status Delivery::AddRecord(const std::string& path,
                                 absl::FunctionRef<void(PieceSink)> write) {
  NK_ASSIGN_OR_RETURN(file::OutputTarget target,
                      file::FindOutputTarget(OutputPath(path)));
  if (target.existing.has_value()) {
    struct stat& old = *target.existing;
    const file::Access kept = {old.st_mode, old.st_gid};
    old.st_mode = kept.And(outputs_.access()).mode;
  }
  return AddAt(std::move(target), write, nullptr);
}

absl::Status Delivery::AddAt(file::OutputTarget target,
                             absl::FunctionRef<void(PieceSink)> write,
                             const file::InputFile* origin) {
  target.access = outputs_.access();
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
    absl::Span<const MapRecorder* const> recorders, bool has_changes,
    bool model_is_replaced) {
  NK_RETURN_IF_ERROR(WillWriteNoModel(path, "the map"));
  NK_ASSIGN_OR_RETURN(const file::OutputTarget target,
                      file::FindOutputTarget(OutputPath(path)));
  std::string_view why_stays;
  for (size_t i = 0; i < recorders.size() && why_stays.empty(); ++i) {
    if (!target.existing.has_value() || target.is_stream) break;
    why_stays = WhyMapMustStay(path, map, *recorders[i], model_is_replaced);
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
  NK_RETURN_IF_ERROR(AddRecord(
      path, [&](PieceSink sink) { PrintNameMap(map, sink).IgnoreError(); }));
  return MapOutcome::kSaved;
}

absl::StatusOr<WriteResult> Delivery::AddModel(const Module& module,
                                               const EncodedModel& encoded,
                                               const std::string& path) {
  return models_.emplace_back().Write(module, encoded, path, outputs_.access(),
                                      options_.dry_run);
}

absl::Status Delivery::Finish() {
  NK_RETURN_IF_ERROR(outputs_.CheckInputsUnchanged());
  if (options_.before_commit) NK_RETURN_IF_ERROR(options_.before_commit());
  std::vector<file::OutputFile*> all;
  all.reserve(files_.size() + models_.size());
  for (const auto& each : files_) all.push_back(each.get());
  for (file::StagedModel& model : models_) {
    // A later model may have brought one along.
    NK_RETURN_IF_ERROR(model.external_files().CheckForStrangers());
    if (model.output() != nullptr) all.push_back(model.output());
  }
  // Printing may have waited, as for a pager, and so may this.
  NK_RETURN_IF_ERROR(file::OutputFile::MoveIntoPlace(
      std::move(all), [&] { return outputs_.CheckInputsUnchanged(); }));
  for (file::StagedModel& model : models_) model.Keep();
  models_.clear();
  files_.clear();
  inputs_.Refresh(outputs_);
  return absl::OkStatus();
}

}  // namespace namekeep::internal
