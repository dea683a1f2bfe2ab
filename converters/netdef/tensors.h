// TensorProto, both ways.

#ifndef NAMEKEEP_CONVERTERS_NETDEF_TENSORS_H_
#define NAMEKEEP_CONVERTERS_NETDEF_TENSORS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"

namespace namekeep::netdef_format {

struct DecodedTensor {
  Type type;
  std::string bytes;
  std::string_view name;
};

// Absent unless the IR can hold all that the message says.
std::optional<DecodedTensor> DecodeTensor(std::string_view message);

// Fails if the data is not there, or the type has no place in the message.
absl::StatusOr<std::string> EncodeTensor(const Module& module, TensorId id);

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_TENSORS_H_
