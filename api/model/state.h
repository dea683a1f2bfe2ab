#ifndef NAMEKEEP_API_MODEL_STATE_H_
#define NAMEKEEP_API_MODEL_STATE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/api/files/delivery.h"
#include "namekeep/api/files/file_guard.h"
#include "namekeep/api/files/inputs.h"
#include "namekeep/api/model.h"
#include "namekeep/api/requests/pass_context.h"
#include "namekeep/converters/formats.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/passes/check/added_errors.h"
#include "namekeep/support/file/descriptor.h"

namespace namekeep {

struct Model::State {
  explicit State(Module read) : module(std::move(read)) {}

  static absl::StatusOr<Model> Read(ModelFile file, internal::FileGuard guard,
                                    const LoadOptions& options);

  absl::Status Health() const;
  // Made at the first call.
  const MapRecorder& Recorder();
  // Runs `edit` as the pass `name`, and keeps what it renamed.
  absl::StatusOr<PassReport> Edit(
      std::string_view name, const ReportOptions& options,
      absl::FunctionRef<absl::StatusOr<PassResult>(PassContext&)> edit);
  absl::StatusOr<PassReport> RunOwn(Pass& pass, const ReportOptions& options);
  // To the names in a file of that format, which spells `respelled` of them
  // otherwise. The map is packed.
  absl::StatusOr<StoredMap> MapFor(const Format& format,
                                   const FormatOptions& options,
                                   size_t& respelled);
  absl::StatusOr<const Format*> FormatFor(const std::string& output,
                                          bool converts) const;
  // All of Save but for putting the files in place.
  absl::StatusOr<SaveReport> Stage(const std::string& to,
                                   const SaveOptions& options,
                                   internal::Delivery& delivery);
  absl::Status CheckNoErrorIsAdded() const;
  absl::StatusOr<EncodedModel> Encode(const Format& format,
                                      FormatOptions options) const;

  Module module;
  std::string path;
  LoadOptions loading;
  std::optional<internal::OpenedModel> opened;  // Absent if it was built.
  const Format* source_format = &FormatOf(module);
  internal::FileGuard guard;
  file::Descriptor turn;  // See LoadOptions::takes_turn.

  const Format* target_format = nullptr;  // Null unless it was converted.
  FormatOptions writing;

  std::optional<MapRecorder> recorder;
  bool is_edited = false;
  uint64_t source_structure = module.structure_revision();
  // Of a module that was built, from its first edit on. A file is read again.
  std::optional<internal::KnownErrors> source_errors;
  NameMap last_renames;
  uint64_t sound_revision = module.revision();  // After the last whole pass.
  absl::Status failure;                         // OK if the pass threw.
};

}  // namespace namekeep

#endif  // NAMEKEEP_API_MODEL_STATE_H_
