#ifndef NAMEKEEP_API_MODEL_STATE_H_
#define NAMEKEEP_API_MODEL_STATE_H_

#include <optional>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/api/files/earlier_map.h"
#include "namekeep/api/files/file_guard.h"
#include "namekeep/api/model.h"
#include "namekeep/api/requests/pass_context.h"
#include "namekeep/converters/formats.h"
#include "namekeep/ir/map_recorder.h"

namespace namekeep {

struct Model::State {
  explicit State(Module read) : module(std::move(read)) {}

  // Runs `edit` and keeps what it renamed.
  absl::StatusOr<PassReport> Edit(
      const ReportOptions& options,
      absl::FunctionRef<absl::StatusOr<PassResult>(PassContext&)> edit);
  absl::StatusOr<const Format*> FormatFor(const std::string& output,
                                          bool converts) const;
  absl::StatusOr<EncodedModel> Encode(const Format& format,
                                      FormatOptions options) const;

  Module module;
  std::string path;
  LoadOptions loading;
  const Format* source_format = &FormatOf(module);
  internal::FileGuard guard;

  const Format* target_format = nullptr;  // Null unless it was converted.
  FormatOptions writing;

  // These two are made before the first edit, if the map is recorded.
  std::optional<MapRecorder> recorder;
  std::optional<internal::FormerModule> former;
  PassResult history;
  absl::Status health;
};

}  // namespace namekeep

#endif  // NAMEKEEP_API_MODEL_STATE_H_
