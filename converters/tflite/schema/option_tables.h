// The options of operators, by union tag, in the notation of table_notation.h.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_OPTION_TABLES_H_
#define NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_OPTION_TABLES_H_

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "namekeep/converters/tflite/schema/fields.h"

namespace namekeep::tflite_format {

std::vector<std::pair<uint8_t, std::string_view>> OptionTables(Flavour flavour);

// The second union, which was begun when the first was full.
std::vector<std::pair<uint8_t, std::string_view>> MoreOptionTables();

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_OPTION_TABLES_H_
