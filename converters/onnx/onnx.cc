#include "namekeep/converters/onnx/onnx.h"

#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/onnx/dialect.h"
#include "namekeep/converters/onnx/read/model_reader.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/converters/onnx/write/model_writer.h"
#include "namekeep/ir/core/module_access.h"
#include "namekeep/support/file/output_target.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/wire/emitter.h"

namespace namekeep {
namespace {

using onnx_format::ModelWriter;
using onnx_format::OnnxSource;

absl::Status Prepare(ModelWriter& writer) {
  const absl::Status status = writer.Prepare();
  if (status.ok()) return absl::OkStatus();
  return {status.code(),
          absl::StrCat("cannot write as ONNX: ", status.message())};
}

}  // namespace

absl::StatusOr<Module> ReadOnnxFile(const std::string& path) {
  NK_ASSIGN_OR_RETURN(file::ModelOrigin origin,
                      file::ModelOrigin::Open(path, wire::kMaxMessageBytes));
  return file::AtPath(path, onnx_format::ReadModel(std::move(origin)));
}

absl::StatusOr<Module> ReadOnnx(std::string bytes) {
  const auto source = std::make_shared<OnnxSource>();
  source->owned_bytes = std::move(bytes);
  source->contents = source->owned_bytes;
  return onnx_format::ReadModel(source);
}

absl::StatusOr<Module> ReadOnnxView(std::string_view bytes) {
  const auto source = std::make_shared<OnnxSource>();
  source->contents = bytes;
  return onnx_format::ReadModel(source);
}

Module NewOnnxModule(int64_t opset) {
  Module module;
  internal::ModuleAccess::SetConventions(module,
                                         onnx_format::OnnxConventions());
  module.SetDialectVersion(module.main_graph(), onnx_format::kStandardDialect,
                           opset);
  return module;
}

absl::StatusOr<std::string> WriteOnnx(const Module& module) {
  ModelWriter writer(module);
  NK_RETURN_IF_ERROR(Prepare(writer));
  std::string bytes;
  bytes.reserve(writer.size());
  writer.Write([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

absl::StatusOr<WriteResult> WriteOnnxFile(const Module& module,
                                          const std::string& path,
                                          const WriteOptions& options) {
  NK_ASSIGN_OR_RETURN(file::OutputTarget target, file::FindOutputTarget(path));
  ModelWriter writer(module);
  NK_RETURN_IF_ERROR(file::AtPath(path, Prepare(writer)));
  const OnnxSource* source = OnnxSource::Of(module);
  return file::WriteModel(
      std::move(target), options, source != nullptr ? &source->origin : nullptr,
      [&](file::PieceSink sink) { writer.Write(sink); },
      internal::ModuleAccess::text_edits(module).respelled);
}

}  // namespace namekeep
