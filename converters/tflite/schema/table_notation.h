// The known tables, in a notation of one word a slot: FIELD:TYPE, with
// =DEFAULT where that is not 0, or "-" for a retired slot. The types:
//
//   i8 u8 u16 i32 u32 i64 f32   a number
//   graph      an i32 that is the number of a subgraph
//   T[]        a vector of numbers or tables
//   T*         a vector of numbers that is never gone through
//   blob       bytes that only their operator understands
//   text name  a string; only a name is ever patched
//   position   64 bits that count from the start of the file
//   Table      a table
//   |Union     a table of the kind that the slot before it says

#ifndef NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_TABLE_NOTATION_H_
#define NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_TABLE_NOTATION_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/converters/tflite/schema/fields.h"

namespace namekeep::tflite_format {

std::string_view TableNotation(Flavour flavour, std::string_view table);

using UnionMember = std::pair<uint8_t, std::string_view>;

// Of two members with one tag, the later holds.
std::vector<UnionMember> UnionNotation(Flavour flavour, std::string_view name);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_TABLE_NOTATION_H_
