// Writes a module in any format that it can take.

#ifndef NAMEKEEP_CONVERTERS_WRITE_MODEL_H_
#define NAMEKEEP_CONVERTERS_WRITE_MODEL_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "namekeep/converters/file/write_options.h"
#include "namekeep/converters/formats.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep::internal {

struct WriteRequest : WriteOptions {
  std::optional<Format> format;  // Absent: the one that it was read from.
  bool always_print = false;     // Even IR text that was not edited.
  bool replaces_input = false;
  // These two are for a NetDef.
  std::optional<std::string> op_prefix;
  std::string init_net;  // Where the one that was read with it goes.
};

// Every format becomes IR text, and that and the two forms of NetDef become one
// another. Other pairs are refused.
absl::StatusOr<WriteResult> WriteModelFile(const Module& module,
                                           const std::string& path,
                                           const WriteRequest& request);

// Makes the changes to names that writing would make silently, so that a map
// can record them.
NameMap NameAsWritten(Module& module, const WriteRequest& request);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_CONVERTERS_WRITE_MODEL_H_
