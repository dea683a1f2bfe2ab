#include "namekeep/converters/netdef/netdef.h"

#include <utility>

#include "namekeep/converters/netdef/net_reader.h"
#include "namekeep/converters/netdef/net_writer.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {

using netdef_format::Net;

absl::StatusOr<Module> ReadNetDefFile(const std::string& path,
                                      const NetDefReadOptions& options) {
  NK_ASSIGN_OR_RETURN(const ModelFile model, file::OpenModel(path));
  return file::AtPath(
      path,
      netdef_format::ReadNets({model, {}}, {}, options.prefix, options.blobs));
}

absl::StatusOr<Module> ReadNetDef(std::string bytes,
                                  const NetDefReadOptions& options) {
  return netdef_format::ReadNets({file::HoldModel(std::move(bytes)), {}}, {},
                                 options.prefix, options.blobs);
}

absl::StatusOr<std::string> WriteNetDef(const Module& module,
                                        const NetDefWriteOptions& options) {
  NK_ASSIGN_OR_RETURN(netdef_format::EncodedNet net,
                      EncodeNet(module, Net::kMain, options.prefix));
  return std::move(net.bytes);
}

absl::StatusOr<WriteResult> WriteNetDefFile(const Module& module,
                                            const std::string& path,
                                            const NetDefWriteOptions& options) {
  return file::WriteModel(
      module, AsModel(EncodeNet(module, Net::kMain, options.prefix)), path,
      options);
}

}  // namespace namekeep
