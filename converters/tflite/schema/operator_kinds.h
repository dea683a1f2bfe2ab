#ifndef NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_OPERATOR_KINDS_H_
#define NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_OPERATOR_KINDS_H_

#include <string>

#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/table.h"

namespace namekeep::tflite_format {

// The kind of node for an entry of the model's operator codes: "tfl::ADD",
// "tfl::CUSTOM:NAME", or "tfl::BUILTIN_N" for one that is newer than we know.
std::string OperatorKind(Flavour flavour, Table code);

// Whether the entry goes by its custom code.
bool IsCustom(Flavour flavour, Table code);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_SCHEMA_OPERATOR_KINDS_H_
