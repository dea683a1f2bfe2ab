#ifndef NAMEKEEP_CONVERTERS_NETDEF_RULES_H_
#define NAMEKEEP_CONVERTERS_NETDEF_RULES_H_

#include "namekeep/ir/naming_rules.h"

namespace namekeep::netdef_format {

NamingRules NetDefRules();

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_RULES_H_
