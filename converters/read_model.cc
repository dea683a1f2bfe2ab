#include "namekeep/converters/read_model.h"

#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/netdef/net_reader.h"
#include "namekeep/converters/netdef/net_writer.h"
#include "namekeep/converters/netdef/text_codec.h"
#include "namekeep/converters/onnx/read/model_reader.h"
#include "namekeep/converters/text/parse/parser.h"
#include "namekeep/converters/tflite/read/model_reader.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::internal {
namespace {

using netdef_format::NetFile;

absl::StatusOr<Module> ReadNets(NetFile net, Format format,
                                const ReadRequest& request) {
  const auto source = std::make_shared<netdef_format::NetDefSource>();
  source->prefix =
      request.op_prefix.value_or(std::string(netdef_format::kDefaultPrefix));
  source->main = std::move(net);
  if (format == Format::kNetDefText) {
    NK_RETURN_IF_ERROR(netdef_format::ParseNetText(source->main));
  }
  if (request.init_net.empty()) return netdef_format::ReadNets(source, nullptr);

  NK_ASSIGN_OR_RETURN(source->init, netdef_format::OpenNet(request.init_net));
  std::optional<Format> init_format = FormatOfContent(source->init->given());
  if (!init_format.has_value()) {
    init_format = FormatOfExtension(request.init_net);
  }
  if (!IsNetDef(init_format.value_or(Format::kOnnx))) {
    return file::AtPath(request.init_net,
                        absl::InvalidArgumentError(
                            "this is no NetDef, as an init net must be"));
  }
  if (init_format == Format::kNetDefText) {
    NK_RETURN_IF_ERROR(netdef_format::ParseNetText(*source->init));
  }
  return netdef_format::ReadNets(source, nullptr);
}

absl::StatusOr<Module> ReadAs(const NetFile& input, Format format,
                              const ReadRequest& request) {
  if (IsNetDef(format)) return ReadNets(input, format, request);
  if (!request.init_net.empty()) {
    return file::AtPath(input.path,
                        absl::InvalidArgumentError(absl::StrCat(
                            "only a NetDef has an init net, and this is ",
                            FormatTitle(format))));
  }
  if (format == Format::kOnnx) {
    return file::AtPath(input.path, onnx_format::ReadModel(input.origin));
  }
  if (format == Format::kIr) {
    return file::AtPath(input.path, text_format::Parse(input.origin));
  }
  return file::AtPath(input.path,
                      tflite_format::ReadModel(
                          input.origin, format == Format::kCircle
                                            ? tflite_format::Flavour::kCircle
                                            : tflite_format::Flavour::kTflite));
}

}  // namespace

absl::StatusOr<Module> ReadModelFile(const std::string& path,
                                     const ReadRequest& request) {
  NK_ASSIGN_OR_RETURN(const NetFile input, netdef_format::OpenNet(path));
  const std::optional<Format> format = request.format.has_value()
                                           ? request.format
                                           : FormatOfContent(input.given());
  if (format.has_value()) return ReadAs(input, *format, request);

  absl::StatusOr<Module> module = ReadAs(input, Format::kOnnx, request);
  const Format named = FormatOfExtension(path).value_or(Format::kOnnx);
  // An empty file would pass for a net's text.
  if (module.ok() || named == Format::kOnnx || input.given().empty()) {
    return module;
  }
  if (named != Format::kNetDef) return ReadAs(input, named, request);
  // Many formats use ".pb", and any of them would pass for a net with unknown
  // fields.
  absl::Status as_net = ReadAs(input, named, request).status();
  if (absl::StartsWith(input.given(), "\x08")) return module;
  if (!as_net.ok()) return as_net;
  return file::AtPath(path, absl::InvalidArgumentError(
                                "this is neither ONNX nor a NetDef with "
                                "operators, but may be TensorFlow's GraphDef; "
                                "--format netdef reads it all the same"));
}

}  // namespace namekeep::internal
