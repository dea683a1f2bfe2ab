#include "namekeep/converters/netdef/netdef.h"

#include <utility>

#include "namekeep/converters/netdef/net_reader.h"
#include "namekeep/converters/netdef/net_writer.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {

using netdef_format::Net;
using netdef_format::NetFile;

absl::StatusOr<Module> ReadNetDefFile(const std::string& path,
                                      const NetDefReadOptions& options) {
  NK_ASSIGN_OR_RETURN(NetFile net, netdef_format::OpenNet(path));
  return netdef_format::ReadNet(std::move(net), options.prefix, options.blobs);
}

absl::StatusOr<Module> ReadNetDef(std::string bytes,
                                  const NetDefReadOptions& options) {
  NetFile net;
  net.owned_bytes = std::move(bytes);
  return netdef_format::ReadNet(std::move(net), options.prefix, options.blobs);
}

absl::StatusOr<std::string> WriteNetDef(const Module& module,
                                        const NetDefWriteOptions& options) {
  NK_ASSIGN_OR_RETURN(
      netdef_format::EncodedNet net,
      netdef_format::EncodeNet(module, Net::kMain, options.prefix));
  return std::move(net.bytes);
}

absl::StatusOr<WriteResult> WriteNetDefFile(const Module& module,
                                            const std::string& path,
                                            const NetDefWriteOptions& options) {
  return netdef_format::WriteNet(
      netdef_format::EncodeNet(module, Net::kMain, options.prefix), path,
      options);
}

}  // namespace namekeep
