#include "namekeep/converters/file/model_io.h"

#include <utility>

#include "namekeep/converters/file/external_files.h"
#include "namekeep/support/file/output_file.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::file {

absl::StatusOr<ModelOrigin> ModelOrigin::Open(const std::string& path,
                                              uint64_t max_bytes) {
  ModelOrigin origin;
  NK_ASSIGN_OR_RETURN(origin.file, InputFile::Open(path, max_bytes));
  origin.folder = FolderForExternalFiles(path);
  return origin;
}

absl::StatusOr<WriteResult> WriteModel(
    OutputTarget target, const WriteOptions& options, const ModelOrigin* origin,
    absl::FunctionRef<void(PieceSink)> write) {
  ExternalFileCopier external_files;
  if (origin != nullptr) {
    NK_RETURN_IF_ERROR(
        external_files.Plan(origin->folder, origin->external_files, target));
  }
  if (!options.dry_run) {
    NK_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> output,
                        OutputFile::Create(std::move(target)));
    const InputFile* input = origin != nullptr ? origin->file.get() : nullptr;
    write([&](std::string_view piece) { output->Append(piece, input); });
    NK_RETURN_IF_ERROR(output->Finish());
    // The model comes last, so that it never stands there without its data.
    NK_RETURN_IF_ERROR(external_files.Copy());
    if (options.before_commit) NK_RETURN_IF_ERROR(options.before_commit());
    NK_RETURN_IF_ERROR(output->Commit());
    external_files.Keep();
  }
  return WriteResult{external_files.planned_paths(), external_files.warnings()};
}

}  // namespace namekeep::file
