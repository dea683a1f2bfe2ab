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
#include "namekeep/ir/remedy.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

using tflite_format::Flavour;

absl::StatusOr<EncodedModel> EncodeTflite(const Module& module,
                                          const FormatOptions& options = {}) {
  std::vector<Diagnostic> warnings;
  const auto patch = std::make_shared<absl::StatusOr<tflite_format::Patch>>(
      tflite_format::PlanPatch(module, tflite_format::kMaxFlatBufferBytes,
                               &warnings,
                               options.Get<TfliteOptions>().trusted_metadata));
  const auto* source = tflite_format::TfliteSource::Of(module);
  if (const absl::Status& status = patch->status(); !status.ok()) {
    const Flavour flavour =
        source != nullptr ? source->layout.flavour : Flavour::kTflite;
    return Failure(status.code(),
                   Say("cannot write as ", TitleOf(flavour), ": ", status));
  }
  const auto write = [patch, warnings](PieceSink sink) {
    (*patch)->Write(sink);
    return warnings;
  };
  return EncodedModel{write, source->layout.file.size(), &source->origin};
}

template <Flavour kFlavour>
Format FormatOfFlavour(const std::string& name) {
  const auto has_mark = [](std::string_view bytes) {
    return tflite_format::FlavourOf(bytes) == kFlavour;
  };
  const auto read = [](const ModelFile& model,
                       const FormatOptions& /*options*/) {
    return tflite_format::ReadModel(model, kFlavour);
  };
  return {name,
          std::string(TitleOf(kFlavour)),
          {"." + name},
          has_mark,
          read,
          EncodeTflite,
          {}};
}

}  // namespace

absl::StatusOr<Module> ReadTfliteFile(const std::string& path) {
  NK_ASSIGN_OR_RETURN(const ModelFile model, file::OpenModel(path));
  return file::AtPath(path, tflite_format::ReadModel(model));
}

absl::StatusOr<Module> ReadTflite(std::string bytes) {
  return tflite_format::ReadModel(file::HoldModel(std::move(bytes)));
}

absl::StatusOr<Module> ReadTfliteView(std::string_view bytes) {
  if (reinterpret_cast<uintptr_t>(bytes.data()) % alignof(uint64_t) != 0) {
    return ReadTflite(std::string(bytes));
  }
  return tflite_format::ReadModel({"", bytes, nullptr});
}

absl::StatusOr<std::string> WriteTflite(const Module& module) {
  return file::BytesOf(EncodeTflite(module));
}

absl::StatusOr<WriteResult> WriteTfliteFile(const Module& module,
                                            const std::string& path,
                                            const WriteOptions& options) {
  return file::WriteModel(module, EncodeTflite(module), path, options);
}

Format TfliteFormat() { return FormatOfFlavour<Flavour::kTflite>("tflite"); }
Format CircleFormat() { return FormatOfFlavour<Flavour::kCircle>("circle"); }

}  // namespace namekeep
