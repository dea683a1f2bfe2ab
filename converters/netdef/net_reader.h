#ifndef NAMEKEEP_CONVERTERS_NETDEF_NET_READER_H_
#define NAMEKEEP_CONVERTERS_NETDEF_NET_READER_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::netdef_format {

// Reads the nets of `source`, and fills in the rest of it. The module then
// keeps it. `blobs` may be null.
absl::StatusOr<Module> ReadNets(
    const std::shared_ptr<NetDefSource>& source,
    absl::flat_hash_map<std::string, ValueId>* blobs);

// The same for one net.
absl::StatusOr<Module> ReadNet(
    NetFile net, std::string_view prefix,
    absl::flat_hash_map<std::string, ValueId>* blobs);

absl::StatusOr<NetFile> OpenNet(const std::string& path);

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_NET_READER_H_
