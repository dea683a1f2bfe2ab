#include "namekeep/tests/support/round_trip.h"

#include <cstdint>
#include <cstdlib>
#include <utility>

#include "absl/strings/match.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/rename.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/testing/status_matchers.h"

namespace namekeep {

absl::StatusOr<Renamed> RunOnBytes(std::string_view model, Pass&& pass) {
  absl::StatusOr<Module> tflite = ReadTfliteView(model);
  const bool is_tflite = tflite.ok();
  Module module =
      ValueOrDie(is_tflite ? std::move(tflite) : ReadOnnxView(model));
  const uint64_t revision = module.revision();
  const MapRecorder recorder(module);
  absl::StatusOr<PassResult> result = pass.Run(module);
  if (!result.ok()) {
    if (module.revision() != revision) std::abort();
    return result.status();
  }
  Renamed renamed = {
      ValueOrDie(is_tflite ? WriteTflite(module) : WriteOnnx(module)), "",
      result->changed, std::move(result->diagnostics)};
  NK_RETURN_IF_ERROR(
      PrintNameMap(recorder.Finish(result->renames),
                   [&](std::string_view piece) { renamed.map += piece; }));
  return renamed;
}

bool IsRefusalToGuess(const absl::Status& status) {
  return absl::IsFailedPrecondition(status) &&
         absl::StrContains(status.message(), " definitions, ");
}

NameFixPass FixInOrder() {
  NameFixOptions options;
  options.bind_in_order = true;
  return NameFixPass(options);
}

absl::StatusOr<Renamed> ApplyMap(std::string_view model, std::string_view map,
                                 RenameOptions options) {
  NK_ASSIGN_OR_RETURN(MapReadResult read, ParseNameMap(map));
  options.map = std::move(read.map);
  return RunOnBytes(model, RenamePass(std::move(options)));
}

absl::StatusOr<Renamed> Undo(const Renamed& renamed) {
  RenameOptions options;
  options.reverse = true;
  return ApplyMap(renamed.model, renamed.map, options);
}

}  // namespace namekeep
