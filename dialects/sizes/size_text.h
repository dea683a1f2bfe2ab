#ifndef NAMEKEEP_DIALECTS_SIZES_SIZE_TEXT_H_
#define NAMEKEEP_DIALECTS_SIZES_SIZE_TEXT_H_

#include <string_view>

#include "namekeep/dialects/sizes/polynomial.h"

namespace namekeep::dialects {

// What the name of a dimension says. Exporters write sums, products and
// quotients there, as in "old + seq" or "(s0//2)". Any other name is one
// symbol, but for those that tools write for an unknown size, such as "?".
Size ParseSize(std::string_view name, SizePool& pool);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_SIZES_SIZE_TEXT_H_
