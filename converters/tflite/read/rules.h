#ifndef NAMEKEEP_CONVERTERS_TFLITE_READ_RULES_H_
#define NAMEKEEP_CONVERTERS_TFLITE_READ_RULES_H_

#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/ir/naming_rules.h"

namespace namekeep::tflite_format {

NamingRules TfliteRules(Flavour flavour, bool is_language_model);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_READ_RULES_H_
