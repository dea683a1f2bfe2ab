#include "namekeep/converters/file/model_io.h"

#include <set>
#include <utility>

#include "namekeep/converters/file/external_files.h"
#include "namekeep/converters/file/sniff.h"
#include "namekeep/support/file/interrupts.h"
#include "namekeep/support/file/journal.h"
#include "namekeep/support/file/output_file.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/lfs_pointer.h"

namespace namekeep::file {

ModelOrigin::ModelOrigin(const ModelFile& model) : file(model.storage) {
  if (model.path.empty()) return;
  // The file's own path holds, whatever the working folder is by now.
  folder = ModelFolder::Of(
      file != nullptr && !file->path().empty() ? file->path() : model.path);
}

absl::StatusOr<ModelFile> OpenModel(const std::string& path,
                                    InputFile::Limits limits) {
  limits.objection = WhyNoModelStarts;
  NK_RETURN_IF_ERROR(Settle(FolderOf(path)));
  NK_ASSIGN_OR_RETURN(const std::shared_ptr<InputFile> file,
                      InputFile::Open(path, limits));
  if (IsLfsPointer(file->bytes())) {
    return AtPath(path, absl::InvalidArgumentError(kIsLfsPointer));
  }
  return ModelFile{path, file->bytes(), file};
}

ModelFile HoldModel(std::string bytes) {
  const std::shared_ptr<InputFile> file = InputFile::Holding(std::move(bytes));
  return {"", file->bytes(), file};
}

void SourceWithData::VisitWholeFiles(
    Holder holder, absl::FunctionRef<void(std::string_view)> visit) const {
  if (holder.graph() != GraphId(0)) return;
  std::set<std::string_view> seen;
  for (const std::string_view location : origin.whole_files) {
    std::string storage;
    if (seen.insert(location).second) {
      visit(ReadExternalFile(location, storage).value_or(""));
    }
  }
}

absl::StatusOr<std::string> BytesOf(const absl::StatusOr<EncodedModel>& encoded,
                                    std::vector<Diagnostic>* warnings) {
  NK_RETURN_IF_ERROR(encoded.status());
  if (!encoded->shards.empty()) {
    return absl::FailedPreconditionError(
        "an index and its shards are several files; save them in a folder");
  }
  std::string bytes;
  bytes.reserve(encoded->size);
  for (Diagnostic& warning :
       encoded->write([&](std::string_view piece) { bytes += piece; })) {
    if (warnings != nullptr) warnings->push_back(std::move(warning));
  }
  return bytes;
}

absl::StatusOr<WriteResult> StagedModel::Write(const Module& module,
                                               const EncodedModel& encoded,
                                               const std::string& path,
                                               Access access, bool dry_run) {
  NK_ASSIGN_OR_RETURN(OutputTarget target, FindOutputTarget(path));
  const ModelOrigin* origin = encoded.origin;
  const InputFile* input = origin != nullptr ? origin->file.get() : nullptr;
  if (input != nullptr) access = access.And(input->access());
  target.access = access;
  if (origin != nullptr) {
    NK_RETURN_IF_ERROR(
        external_files_.Plan(origin->folder, origin->external_files,
                             module.text_edits().respelled, target));
  }
  WriteResult result = {external_files_.planned_paths(), {}};
  if (dry_run) {
    result.warnings = encoded.write([](std::string_view /*piece*/) {});
  } else {
    NK_ASSIGN_OR_RETURN(output_, OutputFile::Create(std::move(target)));
    result.warnings = encoded.write(
        [&](std::string_view piece) { output_->Append(piece, input); });
    NK_RETURN_IF_ERROR(output_->Finish());
    // The model comes last, so that it never stands there without its data.
    if (external_files_.has_work()) interrupts_.emplace();
    NK_RETURN_IF_ERROR(external_files_.Copy(access));
  }
  for (const Diagnostic& warning : external_files_.warnings()) {
    result.warnings.push_back(warning);
  }
  return result;
}

absl::StatusOr<WriteResult> WriteModel(
    const Module& module, const absl::StatusOr<EncodedModel>& encoded,
    const std::string& path, const WriteOptions& options) {
  NK_RETURN_IF_ERROR(FindOutputTarget(path).status());
  NK_RETURN_IF_ERROR(AtPath(path, encoded.status()));
  StagedModel staged;
  NK_ASSIGN_OR_RETURN(
      WriteResult result,
      staged.Write(module, *encoded, path, Access(), options.dry_run));
  if (options.dry_run) return result;
  if (options.before_commit) NK_RETURN_IF_ERROR(options.before_commit());
  NK_RETURN_IF_ERROR(OutputFile::MoveIntoPlace(
      {staged.output()}, [] { return absl::OkStatus(); }));
  staged.Keep();
  return result;
}

}  // namespace namekeep::file
