#include "namekeep/converters/tflite/tflite.h"

#include <cstdint>
#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/tflite/read/model_reader.h"
#include "namekeep/converters/tflite/read/source.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/write/model_writer.h"
#include "namekeep/converters/tflite/write/patch.h"
#include "namekeep/ir/core/module_access.h"
#include "namekeep/support/file/output_target.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

using tflite_format::Patch;
using tflite_format::TfliteSource;

absl::StatusOr<Patch> PatchFor(const Module& module) {
  absl::StatusOr<Patch> patch = tflite_format::PlanPatch(module);
  if (patch.ok()) return patch;
  const TfliteSource* source = TfliteSource::Of(module);
  const tflite_format::Flavour flavour = source != nullptr
                                             ? source->layout.flavour
                                             : tflite_format::Flavour::kTflite;
  return absl::Status(
      patch.status().code(),
      absl::StrCat("cannot write as ", tflite_format::TitleOf(flavour), ": ",
                   patch.status().message()));
}

}  // namespace

absl::StatusOr<Module> ReadTfliteFile(const std::string& path) {
  NK_ASSIGN_OR_RETURN(file::ModelOrigin origin, file::ModelOrigin::Open(path));
  return file::AtPath(path, tflite_format::ReadModel(std::move(origin)));
}

absl::StatusOr<Module> ReadTflite(std::string bytes) {
  const auto source = std::make_shared<TfliteSource>();
  source->owned_bytes = std::move(bytes);
  source->layout.file = source->owned_bytes;
  return tflite_format::ReadModel(source);
}

absl::StatusOr<Module> ReadTfliteView(std::string_view bytes) {
  if (reinterpret_cast<uintptr_t>(bytes.data()) % alignof(uint64_t) != 0) {
    return ReadTflite(std::string(bytes));
  }
  const auto source = std::make_shared<TfliteSource>();
  source->layout.file = bytes;
  return tflite_format::ReadModel(source);
}

absl::StatusOr<std::string> WriteTflite(const Module& module) {
  NK_ASSIGN_OR_RETURN(Patch patch, PatchFor(module));
  std::string bytes;
  patch.Write([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

absl::StatusOr<WriteResult> WriteTfliteFile(const Module& module,
                                            const std::string& path,
                                            const WriteOptions& options) {
  NK_ASSIGN_OR_RETURN(file::OutputTarget target, file::FindOutputTarget(path));
  NK_ASSIGN_OR_RETURN(Patch patch, file::AtPath(path, PatchFor(module)));
  return file::WriteModel(
      std::move(target), options, &TfliteSource::Of(module)->origin,
      [&](file::PieceSink sink) { patch.Write(sink); },
      internal::ModuleAccess::text_edits(module).respelled);
}

}  // namespace namekeep
