#include "namekeep/api/files/inputs.h"

#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/formats.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/file/journal.h"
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

absl::StatusOr<Module> OpenedModel::Read() const {
  return ReadModule(file, format, options);
}

absl::StatusOr<ModelFile> OpenGuardedFile(const std::string& path,
                                          std::string_view what,
                                          FileGuard& guard) {
  NK_RETURN_IF_ERROR(file::Settle(file::FolderOf(path)));
  guard.WillRead(InputPath(path), what);
  file::InputFile::Limits limits;
  limits.may_map = !guard.copies();
  return file::OpenModel(InputPath(path), limits);
}

absl::StatusOr<OpenedModel> OpenGuardedModel(ModelFile file, FileGuard& guard,
                                             const LoadOptions& options) {
  OpenedModel model = {std::move(file), nullptr, {}};
  if (!options.format.empty()) {
    NK_ASSIGN_OR_RETURN(model.format, RequireFormat(options.format));
  }
  auto& net = model.options.Edit<NetDefOptions>();
  net.op_prefix = options.op_prefix;
  if (!options.init_net.empty()) {
    NK_ASSIGN_OR_RETURN(net.init_net,
                        OpenGuardedFile(options.init_net, kTheInitNet, guard));
  }
  return model;
}

absl::StatusOr<Module> ReadGuardedModel(const OpenedModel& model,
                                        std::string_view what,
                                        FileGuard& guard) {
  NK_ASSIGN_OR_RETURN(Module module, model.Read());
  if (!model.file.path.empty() && model.file.path != InputPath("-")) {
    guard.WillReadDataOf(module, model.file.path, what);
  }
  return module;
}

absl::StatusOr<std::unique_ptr<file::InputFile>> OpenGuardedText(
    const std::string& path, std::string_view what, FileGuard& guard) {
  NK_RETURN_IF_ERROR(file::Settle(file::FolderOf(path)));
  guard.WillRead(InputPath(path), what);
  file::InputFile::Limits limits;
  limits.bytes = uint64_t{1} << 32;
  limits.streamed_bytes = uint64_t{1} << 28;
  limits.may_map = !guard.copies();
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
  NK_ASSIGN_OR_RETURN(const auto input,
                      OpenGuardedText(path, kTheReadMap, guard));
  // Its old names may be secret. Its new ones are those that are shipped.
  if (options.reverse) guard.LimitAccessTo(InputPath(path));
  NK_ASSIGN_OR_RETURN(
      MapReadResult result,
      file::AtPath(path, ParseNameMap(input->bytes(), options)));
  for (Diagnostic& note : result.notes) {
    note.message.insert(0, Escape(path) + ": ");
  }
  return result;
}

}  // namespace namekeep::internal
