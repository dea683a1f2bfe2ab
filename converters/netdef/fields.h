// The tags of Caffe2's messages.

#ifndef NAMEKEEP_CONVERTERS_NETDEF_FIELDS_H_
#define NAMEKEEP_CONVERTERS_NETDEF_FIELDS_H_

#include <cstdint>
#include <string_view>

#include "namekeep/support/wire/field.h"

namespace namekeep::netdef_format {

using wire::Tag;

struct NetDef {
  static constexpr uint32_t kName = Tag(1, wire::kBytes);
  static constexpr uint32_t kOperator = Tag(2, wire::kBytes);
  static constexpr uint32_t kInput = Tag(7, wire::kBytes);
  static constexpr uint32_t kOutput = Tag(8, wire::kBytes);
};

struct OperatorDef {
  static constexpr uint32_t kInput = Tag(1, wire::kBytes);
  static constexpr uint32_t kOutput = Tag(2, wire::kBytes);
  static constexpr uint32_t kName = Tag(3, wire::kBytes);
  static constexpr uint32_t kType = Tag(4, wire::kBytes);
  static constexpr uint32_t kArgument = Tag(5, wire::kBytes);
  static constexpr uint32_t kControlInput = Tag(8, wire::kBytes);
};

struct Argument {
  static constexpr uint32_t kName = Tag(1, wire::kBytes);
  static constexpr uint32_t kFloat = Tag(2, wire::kFixed32);
  static constexpr uint32_t kInt = Tag(3, wire::kVarint);
  static constexpr uint32_t kString = Tag(4, wire::kBytes);
  static constexpr uint32_t kFloats = Tag(5, wire::kFixed32);
  static constexpr uint32_t kInts = Tag(6, wire::kVarint);
  static constexpr uint32_t kStrings = Tag(7, wire::kBytes);
  static constexpr uint32_t kNet = Tag(8, wire::kBytes);
  static constexpr uint32_t kNets = Tag(9, wire::kBytes);
  static constexpr uint32_t kTensor = Tag(10, wire::kBytes);
  static constexpr uint32_t kTensors = Tag(11, wire::kBytes);
};

struct TensorProto {
  static constexpr uint32_t kDims = Tag(1, wire::kVarint);
  static constexpr uint32_t kType = Tag(2, wire::kVarint);
  static constexpr uint32_t kFloats = Tag(3, wire::kFixed32);
  static constexpr uint32_t kInt32s = Tag(4, wire::kVarint);
  static constexpr uint32_t kStrings = Tag(6, wire::kBytes);
  static constexpr uint32_t kName = Tag(7, wire::kBytes);
  static constexpr uint32_t kDoubles = Tag(9, wire::kFixed64);
  static constexpr uint32_t kInt64s = Tag(10, wire::kVarint);
};

// Attributes that stand for no argument. Stored IR text depends on their names.
inline constexpr std::string_view kOwnAttributePrefix = "namekeep.";
// The operator's control inputs.
inline constexpr std::string_view kControlAttribute = "control_input";
// The blobs that the string before it mentions, in order, where that is a net.
inline constexpr std::string_view kBlobsAttribute = "namekeep.blobs";
// The database keys of a Load or Save whose arguments do not state them.
inline constexpr std::string_view kKeysAttribute = "namekeep.keys";

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_FIELDS_H_
