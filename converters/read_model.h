// Reads a model in whichever format it has.

#ifndef NAMEKEEP_CONVERTERS_READ_MODEL_H_
#define NAMEKEEP_CONVERTERS_READ_MODEL_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "namekeep/converters/formats.h"
#include "namekeep/ir/module.h"

namespace namekeep::internal {

struct ReadRequest {
  std::optional<Format> format;  // Absent: by content, then by extension.
  // These two are for a NetDef.
  std::optional<std::string> op_prefix;
  std::string init_net;  // The path of the net that fills its weights.
};

absl::StatusOr<Module> ReadModelFile(const std::string& path,
                                     const ReadRequest& request);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_CONVERTERS_READ_MODEL_H_
