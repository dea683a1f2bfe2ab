// As netdef.h, for protobuf's text form (.pbtxt). This target alone links
// libprotobuf.

#ifndef NAMEKEEP_CONVERTERS_NETDEF_NETDEF_TEXT_H_
#define NAMEKEEP_CONVERTERS_NETDEF_NETDEF_TEXT_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "namekeep/converters/format.h"
#include "namekeep/converters/netdef/netdef.h"
#include "namekeep/ir/module.h"

namespace namekeep {

// An error gives the line and the column, and on two more lines shows the
// place.
absl::StatusOr<Module> ReadNetDefTextFile(
    const std::string& path, const NetDefReadOptions& options = {});
absl::StatusOr<Module> ReadNetDefText(std::string text,
                                      const NetDefReadOptions& options = {});

// Text that was read and not edited comes back as it was. Other text has
// protobuf's layout, and neither comments nor unknown fields.
absl::StatusOr<std::string> WriteNetDefText(
    const Module& module, const NetDefWriteOptions& options = {});
absl::StatusOr<WriteResult> WriteNetDefTextFile(
    const Module& module, const std::string& path,
    const NetDefWriteOptions& options = {});

// What the two formats below look for in FormatOptions.
struct NetDefOptions {
  // What operator types gain when a net is read, and lose when it is written.
  std::optional<std::string> op_prefix;
  // The net that fills the weights, to be read with the main one.
  std::optional<ModelFile> init_net;
  bool encodes_init_net = false;
};

// Whether it is one of those two. It may be null.
bool IsNetDef(const Format* format);

// Both forms, since a net of either may have an init net of the other.
Format NetDefFormat();
Format NetDefTextFormat();

}  // namespace namekeep

#endif  // NAMEKEEP_CONVERTERS_NETDEF_NETDEF_TEXT_H_
