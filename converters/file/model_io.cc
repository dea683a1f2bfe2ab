#include "namekeep/converters/file/model_io.h"

#include <set>
#include <utility>

#include "namekeep/converters/file/external_files.h"
#include "namekeep/converters/file/sniff.h"
#include "namekeep/support/file/interrupts.h"
#include "namekeep/support/file/output_file.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/lfs_pointer.h"

namespace namekeep::file {

absl::StatusOr<ModelOrigin> ModelOrigin::Open(const std::string& path,
                                              uint64_t max_bytes) {
  ModelOrigin origin;
  InputFile::Limits limits;
  limits.bytes = max_bytes;
  limits.objection = WhyNoModelStarts;
  NK_ASSIGN_OR_RETURN(origin.file, InputFile::Open(path, limits));
  if (IsLfsPointer(origin.file->bytes())) {
    return AtPath(path, absl::InvalidArgumentError(kIsLfsPointer));
  }
  origin.folder = ModelFolder::Of(path);
  return origin;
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

absl::StatusOr<WriteResult> WriteModel(
    OutputTarget target, const WriteOptions& options, const ModelOrigin* origin,
    absl::FunctionRef<void(PieceSink)> write,
    const internal::Respelling& new_file_names) {
  std::optional<HeldInterrupts> interrupts;
  ExternalFileCopier external_files;
  if (origin != nullptr) {
    NK_RETURN_IF_ERROR(external_files.Plan(
        origin->folder, origin->external_files, new_file_names, target));
  }
  if (!options.dry_run) {
    NK_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> output,
                        OutputFile::Create(std::move(target)));
    const InputFile* input = origin != nullptr ? origin->file.get() : nullptr;
    write([&](std::string_view piece) { output->Append(piece, input); });
    NK_RETURN_IF_ERROR(output->Finish());
    // The model comes last, so that it never stands there without its data.
    if (external_files.has_work()) interrupts.emplace();
    NK_RETURN_IF_ERROR(external_files.Copy());
    if (options.before_commit) NK_RETURN_IF_ERROR(options.before_commit());
    NK_RETURN_IF_ERROR(output->Commit());
    external_files.Keep();
  }
  return WriteResult{external_files.planned_paths(), external_files.warnings()};
}

}  // namespace namekeep::file
