// The options of operators, and short names for writing tables.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_OPTION_TABLES_H_
#define NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_OPTION_TABLES_H_

#include "namekeep/converters/tflite/schema/schema.h"

namespace namekeep::tflite_format::specs {

inline constexpr NumberType kInt8 = NumberType::kInt8;
inline constexpr NumberType kUint8 = NumberType::kUint8;
inline constexpr NumberType kUint16 = NumberType::kUint16;
inline constexpr NumberType kInt32 = NumberType::kInt32;
inline constexpr NumberType kUint32 = NumberType::kUint32;
inline constexpr NumberType kInt64 = NumberType::kInt64;
inline constexpr NumberType kFloat = NumberType::kFloat;
inline constexpr FieldShape kNumber = FieldShape::kNumber;
inline constexpr FieldShape kPosition = FieldShape::kPosition;
inline constexpr FieldShape kList = FieldShape::kList;
inline constexpr FieldShape kBulk = FieldShape::kBulk;
inline constexpr FieldShape kBlob = FieldShape::kBlob;
inline constexpr FieldShape kText = FieldShape::kText;
inline constexpr FieldShape kName = FieldShape::kName;

// Stands before the fields of a union's member.
constexpr FieldSpec Tag(uint8_t tag) {
  return {"", kUint8, FieldShape::kUnknown, tag};
}

// Adds the members in `list`. A tag up to `last_tag` that is not listed stands
// for a table with no fields.
constexpr UnionSpec UnionOf(absl::Span<const FieldSpec> list,
                            size_t last_tag = 0, UnionSpec members = {}) {
  for (size_t tag = 1; tag <= last_tag; ++tag) {
    members[tag] = {{list.data(), 0}};
  }
  for (size_t start = 0, end = 1; start < list.size(); start = end++) {
    while (end < list.size() &&
           (!list[end].name.empty() || list[end].fallback == 0)) {
      ++end;
    }
    members[list[start].fallback] = {
        {list.data() + start + 1, end - start - 1}};
  }
  return members;
}

extern const UnionSpec kOptions;
extern const UnionSpec kCircleOptions;
// The second union, which was begun when the first was full.
extern const UnionSpec kMoreOptions;

}  // namespace namekeep::tflite_format::specs

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_OPTION_TABLES_H_
