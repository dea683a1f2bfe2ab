// What each known table holds, as data that one validator, one attribute reader
// and one table copier all work from.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_SCHEMA_H_
#define NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_SCHEMA_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "namekeep/converters/tflite/schema/fields.h"

namespace namekeep::tflite_format {

enum class NumberType : uint8_t {
  kInt8,
  kUint8,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kFloat
};

uint32_t SizeOf(NumberType type);
// For any type but kFloat.
int64_t LoadInteger(std::string_view file, uint64_t position, NumberType type);

enum class FieldShape : uint8_t {
  kUnknown,
  kNumber,
  kPosition,  // 64 bits that count from the start of the file.
  // The rest are offsets.
  kList,  // Numbers that the reader goes through.
  kBulk,  // Numbers that it does not.
  kBlob,  // An operator's own bytes.
  kText,
  kName,  // A string that can be patched.
  kTable,
  kTables,
  kUnion,
};

struct TableSpec;

struct FieldSpec {
  bool is_offset() const { return shape >= FieldShape::kList; }

  std::string_view name;
  FieldShape shape = FieldShape::kUnknown;
  NumberType number = NumberType::kUint8;
  bool numbers_subgraph = false;
  int64_t fallback = 0;
  const TableSpec* table = nullptr;
  std::vector<const TableSpec*> members;  // Of a union, by tag.
};

struct TableSpec {
  // Null for a slot beyond those that are known, or a retired one.
  const FieldSpec* Known(size_t slot) const {
    return slot < fields.size() && fields[slot].shape != FieldShape::kUnknown
               ? &fields[slot]
               : nullptr;
  }
  // What the union in `slot` holds under `tag`; null if that is not known.
  const TableSpec* Member(size_t slot, uint8_t tag) const {
    const std::vector<const TableSpec*>& members = fields[slot].members;
    return tag < members.size() ? members[tag] : nullptr;
  }

  std::vector<FieldSpec> fields;  // By slot.
  std::optional<size_t> name_slot;
};

struct Schema {
  const TableSpec* model = nullptr;
  const TableSpec* operation = nullptr;
  const TableSpec* quantization = nullptr;
};

const Schema& SchemaOf(Flavour flavour);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_SCHEMA_H_
