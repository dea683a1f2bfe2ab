#include "namekeep/converters/netdef/netdef_text.h"

#include <utility>

#include "namekeep/converters/netdef/net_reader.h"
#include "namekeep/converters/netdef/net_writer.h"
#include "namekeep/converters/netdef/netdef.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/converters/netdef/text_codec.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

using netdef_format::Net;
using netdef_format::NetFile;

absl::StatusOr<Module> ReadText(NetFile net, const NetDefReadOptions& options) {
  NK_RETURN_IF_ERROR(netdef_format::ParseNetText(net));
  return netdef_format::ReadNet(std::move(net), options.prefix, options.blobs);
}

}  // namespace

absl::StatusOr<Module> ReadNetDefTextFile(const std::string& path,
                                          const NetDefReadOptions& options) {
  NK_ASSIGN_OR_RETURN(NetFile net, netdef_format::OpenNet(path));
  return ReadText(std::move(net), options);
}

absl::StatusOr<Module> ReadNetDefText(std::string text,
                                      const NetDefReadOptions& options) {
  NetFile net;
  net.owned_bytes = std::move(text);
  return ReadText(std::move(net), options);
}

absl::StatusOr<std::string> WriteNetDefText(const Module& module,
                                            const NetDefWriteOptions& options) {
  NK_ASSIGN_OR_RETURN(
      netdef_format::EncodedNet net,
      netdef_format::EncodeNetText(module, Net::kMain, options.prefix));
  return std::move(net.bytes);
}

absl::StatusOr<WriteResult> WriteNetDefTextFile(
    const Module& module, const std::string& path,
    const NetDefWriteOptions& options) {
  return netdef_format::WriteNet(
      netdef_format::EncodeNetText(module, Net::kMain, options.prefix), path,
      options);
}

}  // namespace namekeep
