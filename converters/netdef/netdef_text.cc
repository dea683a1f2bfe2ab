#include "namekeep/converters/netdef/netdef_text.h"

#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "namekeep/converters/netdef/net_reader.h"
#include "namekeep/converters/netdef/net_writer.h"
#include "namekeep/converters/netdef/netdef.h"
#include "namekeep/converters/netdef/schema.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/converters/netdef/text_codec.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

using netdef_format::Net;
using netdef_format::NetFile;

absl::StatusOr<Module> ReadText(const ModelFile& text,
                                const NetDefReadOptions& options) {
  NK_ASSIGN_OR_RETURN(NetFile net, netdef_format::ParseNetText(text));
  return ReadNets(std::move(net), {}, options.prefix, options.blobs);
}

absl::StatusOr<NetFile> NetIn(const ModelFile& model, bool is_text) {
  return is_text ? netdef_format::ParseNetText(model) : NetFile{model, {}};
}

absl::StatusOr<NetFile> InitNetIn(const ModelFile& model) {
  if (netdef_format::LooksLikeNet(model.bytes)) return NetIn(model, false);
  const bool is_text = netdef_format::LooksLikeNetText(model.bytes) ||
                       absl::EndsWithIgnoreCase(model.path, ".pbtxt");
  if (is_text || absl::EndsWithIgnoreCase(model.path, ".pb")) {
    return NetIn(model, is_text);
  }
  return absl::InvalidArgumentError(
      "this is no NetDef, as an init net must be");
}

template <bool kIsText>
absl::StatusOr<Module> ReadEither(const ModelFile& model,
                                  const FormatOptions& all) {
  const auto options = all.Get<NetDefOptions>();
  NK_ASSIGN_OR_RETURN(NetFile main, NetIn(model, kIsText));
  std::optional<NetFile> init;
  if (options.init_net.has_value()) {
    NK_ASSIGN_OR_RETURN(init, file::AtPath(options.init_net->path,
                                           InitNetIn(*options.init_net)));
  }
  return ReadNets(std::move(main), std::move(init),
                  options.op_prefix.value_or(NetDefReadOptions().prefix),
                  nullptr);
}

template <bool kIsText>
absl::StatusOr<EncodedModel> EncodeEither(const Module& module,
                                          const FormatOptions& all) {
  const auto options = all.Get<NetDefOptions>();
  const Net net = options.encodes_init_net ? Net::kInit : Net::kMain;
  NK_ASSIGN_OR_RETURN(EncodedModel encoded,
                      AsModel((kIsText ? netdef_format::EncodeNetText
                                       : netdef_format::EncodeNet)(
                          module, net, options.op_prefix)));
  if (UneditedFile(module, net, options.op_prefix) == nullptr &&
      HasComments(module, net)) {
    encoded.why_not_in_place = "lose its comments";
  }
  return encoded;
}

}  // namespace

absl::StatusOr<Module> ReadNetDefTextFile(const std::string& path,
                                          const NetDefReadOptions& options) {
  NK_ASSIGN_OR_RETURN(const ModelFile model, file::OpenModel(path));
  return file::AtPath(path, ReadText(model, options));
}

absl::StatusOr<Module> ReadNetDefText(std::string text,
                                      const NetDefReadOptions& options) {
  return ReadText(file::HoldModel(std::move(text)), options);
}

absl::StatusOr<std::string> WriteNetDefText(const Module& module,
                                            const NetDefWriteOptions& options) {
  return file::BytesOf(
      AsModel(EncodeNetText(module, Net::kMain, options.prefix)));
}

absl::StatusOr<WriteResult> WriteNetDefTextFile(
    const Module& module, const std::string& path,
    const NetDefWriteOptions& options) {
  return file::WriteModel(
      module, AsModel(EncodeNetText(module, Net::kMain, options.prefix)), path,
      options);
}

bool IsNetDef(const Format* format) {
  return format != nullptr && (format->encode == EncodeEither<false> ||
                               format->encode == EncodeEither<true>);
}

Format NetDefFormat() {
  return {"netdef",          "NetDef",
          {".pb"},           netdef_format::LooksLikeNet,
          ReadEither<false>, EncodeEither<false>,
          {"pbtxt", "ir"}};
}

Format NetDefTextFormat() {
  return {"pbtxt",          "NetDef text",
          {".pbtxt"},       netdef_format::LooksLikeNetText,
          ReadEither<true>, EncodeEither<true>,
          {"netdef", "ir"}};
}

}  // namespace namekeep
