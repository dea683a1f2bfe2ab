#ifndef NAMEKEEP_CONVERTERS_NETDEF_NET_READER_H_
#define NAMEKEEP_CONVERTERS_NETDEF_NET_READER_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::netdef_format {

// `blobs` may be null. Only an error of `init` names its file.
absl::StatusOr<Module> ReadNets(
    NetFile main, std::optional<NetFile> init, std::string_view prefix,
    absl::flat_hash_map<std::string, ValueId>* blobs);

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_NET_READER_H_
