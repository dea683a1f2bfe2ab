#ifndef NAMEKEEP_CONVERTERS_NETDEF_DIALECT_H_
#define NAMEKEEP_CONVERTERS_NETDEF_DIALECT_H_

#include "namekeep/ir/core/conventions.h"

namespace namekeep::netdef_format {

internal::Conventions NetDefConventions();

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_DIALECT_H_
