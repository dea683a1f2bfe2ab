#include "namekeep/api/files/inputs.h"

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/formats.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/lfs_pointer.h"

namespace namekeep::internal {

absl::StatusOr<const Format*> RequireFormat(std::string_view name) {
  if (const Format* format = FormatNamed(name)) return format;
  return absl::InvalidArgumentError(
      absl::StrCat("there is no format ", Quote(name), "; the formats are ",
                   absl::StrJoin(FormatNames(/*drawings=*/true), ", ")));
}

absl::StatusOr<Module> ReadGuardedModel(const ModelFile& model,
                                        FileGuard& guard,
                                        const LoadOptions& options) {
  NK_ASSIGN_OR_RETURN(
      const Format* format,
      options.format.empty() ? nullptr : RequireFormat(options.format));
  FormatOptions reading;
  reading.op_prefix = options.op_prefix;
  if (!options.init_net.empty()) {
    guard.WillRead(options.init_net, kTheInitNet);
    NK_ASSIGN_OR_RETURN(reading.init_net, file::OpenModel(options.init_net));
  }
  return ReadModule(model, format, reading);
}

absl::StatusOr<Module> ReadGuardedModel(const std::string& path,
                                        std::string_view what, FileGuard& guard,
                                        const LoadOptions& options) {
  guard.WillRead(InputPath(path), what);
  NK_ASSIGN_OR_RETURN(const ModelFile model, file::OpenModel(InputPath(path)));
  NK_ASSIGN_OR_RETURN(Module module, ReadGuardedModel(model, guard, options));
  if (path != "-") guard.WillReadDataOf(module, path, what);
  return module;
}

absl::StatusOr<std::unique_ptr<file::InputFile>> OpenGuardedText(
    const std::string& path, std::string_view what, FileGuard& guard) {
  guard.WillRead(InputPath(path), what);
  file::InputFile::Limits limits;
  limits.bytes = uint64_t{1} << 32;
  limits.streamed_bytes = uint64_t{1} << 28;
  NK_ASSIGN_OR_RETURN(std::unique_ptr<file::InputFile> input,
                      file::InputFile::Open(InputPath(path), limits));
  if (file::IsLfsPointer(input->bytes())) {
    return file::AtPath(path, absl::InvalidArgumentError(file::kIsLfsPointer));
  }
  return input;
}

absl::StatusOr<MapReadResult> ReadGuardedMap(const std::string& path,
                                             const MapReadOptions& options,
                                             FileGuard& guard) {
  NK_ASSIGN_OR_RETURN(
      const auto input,
      OpenGuardedText(path, "the map that is being read", guard));
  NK_ASSIGN_OR_RETURN(
      MapReadResult result,
      file::AtPath(path, ParseNameMap(input->bytes(), options)));
  for (Diagnostic& note : result.notes) {
    note.message.insert(0, Escape(path) + ": ");
  }
  return result;
}

}  // namespace namekeep::internal
