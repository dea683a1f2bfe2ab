#ifndef NAMEKEEP_IR_NAMES_STEMS_H_
#define NAMEKEEP_IR_NAMES_STEMS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"

namespace namekeep::internal {

// Tools name what they add after what was there: "w_scale" for "w". This gives
// the longest start of `name`, before a "_", "/" or ":", that `is_known`; empty
// if there is none.
std::string_view StemOf(std::string_view name,
                        absl::FunctionRef<bool(std::string_view)> is_known);

// `name` with a new stem. Absent unless `new_name_of` has one for it.
std::optional<std::string> WithNewStem(
    std::string_view name,
    absl::FunctionRef<std::optional<std::string_view>(std::string_view)>
        new_name_of);

// Whether a quantiser puts that after a stem.
bool IsQuantizersSuffix(std::string_view suffix);

// Whether it marks what has taken the place of the stem's own holder.
inline bool IsStandInSuffix(std::string_view suffix) {
  return suffix == "_quantized" || suffix == "_quant" || suffix == "_Q2" ||
         suffix == "_Q4" || suffix == "_Q8";
}

// `name` up to the first such suffix; all of it if there is none.
std::string_view BeforeQuantizersSuffix(std::string_view name);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_NAMES_STEMS_H_
