#include "namekeep/converters/model_file.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/file/path_error.h"
#include "namekeep/converters/onnx/model_reader.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/tflite/model_reader.h"
#include "namekeep/converters/tflite/source.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/status_macros.h"

namespace namekeep::internal {
namespace {

using tflite_format::Flavour;

std::optional<Flavour> FlavourNamed(std::string_view format) {
  if (format == "tflite") return Flavour::kTflite;
  if (format == "circle") return Flavour::kCircle;
  return std::nullopt;
}

std::string ExtensionOf(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension();
  return absl::AsciiStrToLower(extension.empty() ? "" : extension.substr(1));
}

absl::StatusOr<Module> ReadAs(const file::ModelOrigin& origin,
                              std::string_view format) {
  const std::optional<Flavour> flavour = FlavourNamed(format);
  return flavour.has_value() ? tflite_format::ReadModel(origin, flavour)
                             : onnx_format::ReadModel(origin);
}

absl::StatusOr<Module> ReadAny(const file::ModelOrigin& origin,
                               const std::string& path) {
  if (tflite_format::FlavourOf(origin.file->bytes()).has_value()) {
    return tflite_format::ReadModel(origin);
  }
  // ONNX has no mark to tell it by. The extension only chooses the error.
  absl::StatusOr<Module> module = onnx_format::ReadModel(origin);
  if (module.ok() || !FlavourNamed(ExtensionOf(path)).has_value()) {
    return module;
  }
  return ReadAs(origin, ExtensionOf(path));
}

}  // namespace

std::vector<std::string> FormatNames() { return {"onnx", "tflite", "circle"}; }

absl::StatusOr<Module> ReadModelFile(const std::string& path,
                                     std::string_view format) {
  const std::vector<std::string> formats = FormatNames();
  if (!format.empty() &&
      std::count(formats.begin(), formats.end(), format) == 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("unknown format ", Quote(format),
                     "; the formats are: ", absl::StrJoin(formats, ", ")));
  }
  NK_ASSIGN_OR_RETURN(const file::ModelOrigin origin,
                      file::ModelOrigin::Open(path));
  return file::AtPath(
      path, format.empty() ? ReadAny(origin, path) : ReadAs(origin, format));
}

absl::StatusOr<WriteResult> WriteModelFile(const Module& module,
                                           const std::string& path,
                                           const WriteOptions& options) {
  return tflite_format::TfliteSource::Of(module) != nullptr
             ? WriteTfliteFile(module, path, options)
             : WriteOnnxFile(module, path, options);
}

}  // namespace namekeep::internal
