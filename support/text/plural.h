#ifndef NAMEKEEP_SUPPORT_TEXT_PLURAL_H_
#define NAMEKEEP_SUPPORT_TEXT_PLURAL_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace namekeep::internal {

// "1 node", "2 nodes".
inline std::string Plural(size_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace namekeep::internal

#endif  // NAMEKEEP_SUPPORT_TEXT_PLURAL_H_
