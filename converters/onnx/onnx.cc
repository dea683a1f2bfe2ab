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
#include "namekeep/ir/remedy.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/wire/emitter.h"

namespace namekeep {
namespace {

using onnx_format::ModelWriter;

absl::StatusOr<std::shared_ptr<ModelWriter>> Prepared(
    const Module& module, onnx_format::DataPlaces moved = {}) {
  auto writer = std::make_shared<ModelWriter>(module, std::move(moved));
  const absl::Status status = writer->Prepare();
  if (status.ok()) return writer;
  return Failure(status.code(), Say("cannot write as ONNX: ", status));
}

absl::StatusOr<EncodedModel> EncodeOnnx(const Module& module,
                                        const FormatOptions& options = {}) {
  NK_ASSIGN_OR_RETURN(std::shared_ptr<ModelWriter> writer, Prepared(module));
  EncodedModel encoded;
  std::shared_ptr<onnx_format::KeptData> data;
  const auto* source = onnx_format::OnnxSource::Of(module);
  if (source != nullptr) encoded.origin = &source->origin;
  const TextEdits& edits = module.text_edits();
  if (edits.sheds_external_data && !options.file_name.empty() &&
      (!edits.new_external_tensors.empty() ||
       (source != nullptr && !source->origin.external_files.empty()))) {
    const onnx_format::OnnxSource none;
    data = std::make_shared<onnx_format::KeptData>(
        module, source != nullptr ? *source : none, writer->kept_tensors(),
        options.file_name);
    NK_ASSIGN_OR_RETURN(writer, Prepared(module, data->moved));
    encoded.origin = &data->origin;
    encoded.shards = data->new_files;
  }
  encoded.size = writer->size();
  // It owns what `encoded` points to.
  encoded.write = [writer, data](PieceSink sink) {
    writer->Write(sink);
    return std::vector<Diagnostic>();
  };
  return encoded;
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
