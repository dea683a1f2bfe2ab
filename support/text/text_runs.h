#ifndef NAMEKEEP_SUPPORT_TEXT_TEXT_RUNS_H_
#define NAMEKEEP_SUPPORT_TEXT_TEXT_RUNS_H_

#include <string_view>

#include "absl/functional/function_ref.h"

namespace namekeep::internal {

// Visits what reads as text among any bytes: each run of printable ASCII that
// has a letter and is too long to be chance, or all of them if they are UTF-8.
void ForEachTextRun(std::string_view bytes,
                    absl::FunctionRef<void(std::string_view)> visit);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_SUPPORT_TEXT_TEXT_RUNS_H_
