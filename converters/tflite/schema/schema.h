// What each known table holds, as data that one validator, one attribute reader
// and one table copier all work from.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_SCHEMA_H_
#define NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_SCHEMA_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/types/span.h"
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
using UnionSpec = std::array<TableSpec, 256>;  // By tag.

struct FieldSpec {
  constexpr FieldSpec() = default;  // A retired slot.
  constexpr FieldSpec(std::string_view called, NumberType type,
                      FieldShape form = FieldShape::kNumber,
                      int32_t if_absent = 0)
      : name(called), number(type), shape(form), fallback(if_absent) {}

  constexpr bool is_offset() const { return shape >= FieldShape::kList; }

  std::string_view name;
  NumberType number = NumberType::kUint8;
  FieldShape shape = FieldShape::kUnknown;
  int32_t fallback = 0;
  bool numbers_subgraph = false;
  const TableSpec* table = nullptr;
  const UnionSpec* members = nullptr;
};

struct TableSpec {
  size_t size() const { return fields.size(); }
  const FieldSpec& operator[](size_t slot) const { return fields[slot]; }
  // Null for a slot beyond those that are known, or a retired one.
  const FieldSpec* Known(size_t slot) const {
    return slot < size() && (*this)[slot].shape != FieldShape::kUnknown
               ? &(*this)[slot]
               : nullptr;
  }
  // What the union in `slot` holds under `tag`; null if that is not known.
  const TableSpec* Member(size_t slot, uint8_t tag) const;
  // The last that holds a name.
  std::optional<size_t> NameSlot() const;

  absl::Span<const FieldSpec> fields;  // By slot. Null for an unknown table.
};

struct Schema {
  const TableSpec* model;
  const TableSpec* operation;
  const TableSpec* quantization;
};

const Schema& SchemaOf(Flavour flavour);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_SCHEMA_H_
