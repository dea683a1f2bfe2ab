// Every message that a NetDef can hold, for the validator of the binary form
// and for the descriptors of the text form.

#ifndef NAMEKEEP_CONVERTERS_NETDEF_SCHEMA_H_
#define NAMEKEEP_CONVERTERS_NETDEF_SCHEMA_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/entities.h"

namespace namekeep::netdef_format {

struct FieldSpec {
  std::string_view name;
  int number = 0;
  // One of protobuf's scalar types, "DataType", or a message's name.
  std::string_view type;
  enum Count : uint8_t { kOne, kMany, kPacked } count = kOne;
};

struct MessageSpec {
  std::string_view name;
  std::vector<FieldSpec> fields;
};

// NetDef is the first.
const std::vector<MessageSpec>& Messages();

// Fails, naming the byte, where protobuf would reject `bytes` as a NetDef, or
// where they pass a limit.
absl::StatusOr<Capacity> ValidateNet(std::string_view bytes);

// The same for the fields of the message called `name`.
absl::Status ValidateFields(std::string_view name, std::string_view bytes);

// A NetDef has no mark. This tells it from ONNX and other protobuf files by the
// fields at its start.
bool LooksLikeNet(std::string_view bytes);

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_SCHEMA_H_
