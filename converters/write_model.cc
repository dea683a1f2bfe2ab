#include "namekeep/converters/write_model.h"

#include <memory>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/netdef/net_writer.h"
#include "namekeep/converters/netdef/text_codec.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/text/print/text_writer.h"
#include "namekeep/converters/text/source.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/ir/ids.h"
#include "namekeep/support/file/interrupts.h"
#include "namekeep/support/file/output_file.h"
#include "namekeep/support/file/output_target.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::internal {
namespace {

using netdef_format::EncodedNet;
using netdef_format::Net;

bool HasElidedTensor(const Module& module) {
  for (const TensorId tensor : module.tensor_ids()) {
    if (!module.tensor(tensor).bytes.has_value()) return true;
  }
  return false;
}

absl::Status CheckPair(const Module& module, Format from, Format to) {
  if (from == to || to == Format::kIr || (IsNetDef(from) && IsNetDef(to))) {
    return absl::OkStatus();
  }
  const std::string refusal = absl::StrCat("cannot convert ", FormatTitle(from),
                                           " to ", FormatTitle(to));
  if (from == Format::kIr && HasElidedTensor(module)) {
    return absl::FailedPreconditionError(
        refusal + ": the data of large tensors is elided in the text");
  }
  if (from == Format::kIr && IsNetDef(to)) return absl::OkStatus();
  return absl::UnimplementedError(
      refusal +
      "; any format becomes .ir; .pb, .pbtxt and .ir become one another; and "
      "`namekeep convert` lowers TFLite to ONNX");
}

// Edited text is printed anew.
bool LosesComments(const Module& module, const WriteRequest& request) {
  if (const auto* text = text_format::TextSource::Of(module)) {
    return text->lost_comments > 0 &&
           (request.always_print || text->revision != module.revision());
  }
  const auto loses = [&](Net net) {
    return netdef_format::HasComments(module, net) &&
           netdef_format::UneditedFile(module, net, request.op_prefix) ==
               nullptr;
  };
  return loses(Net::kMain) || (!request.init_net.empty() && loses(Net::kInit));
}

absl::StatusOr<EncodedNet> Encode(const Module& module, Net net, Format format,
                                  const WriteRequest& request) {
  return (format == Format::kNetDefText
              ? netdef_format::EncodeNetText
              : netdef_format::EncodeNet)(module, net, request.op_prefix);
}

// Both files are whole before either is moved into place.
absl::StatusOr<WriteResult> WritePair(const Module& module,
                                      const std::string& path, Format format,
                                      const WriteRequest& request) {
  const bool was_text =
      netdef_format::NetDefSource::Of(module)->init->from_text.has_value();
  const Format named =
      FormatOfExtension(request.init_net).value_or(Format::kIr);
  const Format init_format = IsNetDef(named) ? named
                             : was_text      ? Format::kNetDefText
                                             : Format::kNetDef;
  WriteResult result;
  std::vector<std::unique_ptr<file::OutputFile>> outputs;
  for (const Net net : {Net::kMain, Net::kInit}) {
    const std::string& where = net == Net::kMain ? path : request.init_net;
    NK_ASSIGN_OR_RETURN(file::OutputTarget target,
                        file::FindOutputTarget(where));
    NK_ASSIGN_OR_RETURN(
        const EncodedNet encoded,
        file::AtPath(
            where, Encode(module, net, net == Net::kMain ? format : init_format,
                          request)));
    result.warnings.insert(result.warnings.end(), encoded.warnings.begin(),
                           encoded.warnings.end());
    if (request.dry_run) continue;
    NK_ASSIGN_OR_RETURN(outputs.emplace_back(),
                        file::OutputFile::Create(std::move(target)));
    outputs.back()->Append(encoded.bytes);
    NK_RETURN_IF_ERROR(outputs.back()->Finish());
  }
  if (request.before_commit && !request.dry_run) {
    NK_RETURN_IF_ERROR(request.before_commit());
  }
  if (request.dry_run) return result;
  const file::HeldInterrupts interrupts;
  const std::unique_ptr<file::OutputFile> init_net = std::move(outputs.back());
  NK_RETURN_IF_ERROR(init_net->CommitForNow());
  NK_RETURN_IF_ERROR(outputs.front()->Commit());
  init_net->Keep();
  return result;
}

}  // namespace

absl::StatusOr<WriteResult> WriteModelFile(const Module& module,
                                           const std::string& path,
                                           const WriteRequest& request) {
  const Format format = request.format.value_or(FormatOf(module));
  NK_RETURN_IF_ERROR(
      file::AtPath(path, CheckPair(module, FormatOf(module), format)));
  if (request.replaces_input && LosesComments(module, request)) {
    return file::AtPath(path,
                        absl::FailedPreconditionError(
                            "replacing this file would lose its comments; "
                            "write the result to another with -o"));
  }
  if (!request.init_net.empty()) {
    if (IsNetDef(format)) return WritePair(module, path, format, request);
    return file::AtPath(path,
                        absl::InvalidArgumentError(
                            "with an init net, the output must be a NetDef"));
  }
  if (IsNetDef(format)) {
    return netdef_format::WriteNet(Encode(module, Net::kMain, format, request),
                                   path, request);
  }
  if (format == Format::kIr) {
    return text_format::WriteText(module, path, request, request.always_print);
  }
  return format == Format::kOnnx ? WriteOnnxFile(module, path, request)
                                 : WriteTfliteFile(module, path, request);
}

NameMap NameAsWritten(Module& module, const WriteRequest& request) {
  if (request.format.value_or(FormatOf(module)) != Format::kIr) return {};
  return text_format::NameAsPrinted(module, request.always_print);
}

}  // namespace namekeep::internal
