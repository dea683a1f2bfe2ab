#ifndef NAMEKEEP_CONVERTERS_TEXT_RULES_H_
#define NAMEKEEP_CONVERTERS_TEXT_RULES_H_

#include "namekeep/ir/naming_rules.h"

namespace namekeep::text_format {

NamingRules TextRules();

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_RULES_H_
