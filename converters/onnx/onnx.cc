#include "namekeep/converters/onnx/onnx.h"

#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/onnx/read/model_reader.h"
#include "namekeep/converters/onnx/read/source.h"
#include "namekeep/converters/onnx/rules.h"
#include "namekeep/converters/onnx/write/model_writer.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/wire/emitter.h"

namespace namekeep {
namespace {

absl::StatusOr<EncodedModel> EncodeOnnx(const Module& module,
                                        const FormatOptions& /*options*/ = {}) {
  const auto writer = std::make_shared<onnx_format::ModelWriter>(module);
  if (const absl::Status status = writer->Prepare(); !status.ok()) {
    return absl::Status(status.code(), absl::StrCat("cannot write as ONNX: ",
                                                    status.message()));
  }
  const auto write = [writer](PieceSink sink) {
    writer->Write(sink);
    return std::vector<Diagnostic>();
  };
  const auto* source = onnx_format::OnnxSource::Of(module);
  return EncodedModel{write, writer->size(),
                      source != nullptr ? &source->origin : nullptr};
}

}  // namespace

absl::StatusOr<Module> ReadOnnxFile(const std::string& path) {
  NK_ASSIGN_OR_RETURN(const ModelFile model,
                      file::OpenModel(path, {wire::kMaxMessageBytes}));
  return file::AtPath(path, onnx_format::ReadModel(model));
}

absl::StatusOr<Module> ReadOnnx(std::string bytes) {
  return onnx_format::ReadModel(file::HoldModel(std::move(bytes)));
}

absl::StatusOr<Module> ReadOnnxView(std::string_view bytes) {
  return onnx_format::ReadModel({"", bytes, nullptr});
}

Module NewOnnxModule(int64_t opset) {
  Module module(onnx_format::OnnxRules());
  module.SetDialectVersion(module.main_graph(), onnx_format::kStandardDialect,
                           opset);
  return module;
}

absl::StatusOr<std::string> WriteOnnx(const Module& module) {
  return file::BytesOf(EncodeOnnx(module));
}

absl::StatusOr<WriteResult> WriteOnnxFile(const Module& module,
                                          const std::string& path,
                                          const WriteOptions& options) {
  return file::WriteModel(module, EncodeOnnx(module), path, options);
}

Format OnnxFormat() {
  const auto read = [](const ModelFile& model,
                       const FormatOptions& /*options*/) {
    return onnx_format::ReadModel(model);
  };
  return {"onnx", "ONNX", {".onnx"}, nullptr, read, EncodeOnnx, {}};
}

}  // namespace namekeep
