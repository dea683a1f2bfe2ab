#ifndef NAMEKEEP_CONVERTERS_TEXT_DIALECT_H_
#define NAMEKEEP_CONVERTERS_TEXT_DIALECT_H_

#include "namekeep/ir/core/conventions.h"

namespace namekeep::text_format {

internal::Conventions TextConventions();

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_DIALECT_H_
