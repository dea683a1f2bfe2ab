#ifndef NAMEKEEP_API_FILES_INPUTS_H_
#define NAMEKEEP_API_FILES_INPUTS_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/api/files/file_guard.h"
#include "namekeep/api/requests.h"
#include "namekeep/converters/format.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/support/file/input_file.h"

namespace namekeep::internal {

// A model's bytes, and how to read them, as often as need be.
struct OpenedModel {
  absl::StatusOr<Module> Read() const;

  ModelFile file;
  const Format* format = nullptr;  // Null unless one was asked for.
  FormatOptions options;
};

// Each tells `guard` of the files that it reads, and `what` they are.
absl::StatusOr<ModelFile> OpenGuardedFile(const std::string& path,
                                          std::string_view what,
                                          FileGuard& guard);
absl::StatusOr<OpenedModel> OpenGuardedModel(ModelFile file, FileGuard& guard,
                                             const LoadOptions& options);
absl::StatusOr<Module> ReadGuardedModel(const OpenedModel& model,
                                        std::string_view what,
                                        FileGuard& guard);
absl::StatusOr<std::unique_ptr<file::InputFile>> OpenGuardedText(
    const std::string& path, std::string_view what, FileGuard& guard);
absl::StatusOr<MapReadResult> ReadGuardedMap(const std::string& path,
                                             const MapReadOptions& options,
                                             FileGuard& guard);

absl::StatusOr<const Format*> RequireFormat(std::string_view name);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_API_FILES_INPUTS_H_
