// Early returns for absl::Status and absl::StatusOr. Not for public headers.

#ifndef NAMEKEEP_SUPPORT_STATUS_MACROS_H_
#define NAMEKEEP_SUPPORT_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"

#define NK_RETURN_IF_ERROR(expression)     \
  do {                                     \
    absl::Status nk_status = (expression); \
    if (!nk_status.ok()) return nk_status; \
  } while (false)

#define NK_ASSIGN_OR_RETURN(target, expression) \
  NK_ASSIGN_OR_RETURN_AT(NK_JOIN(nk_result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define NK_ASSIGN_OR_RETURN_AT(result, target, expression) \
  auto result = (expression);                              \
  if (!result.ok()) return std::move(result).status();     \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define NK_JOIN(a, b) NK_JOIN_EXPANDED(a, b)
#define NK_JOIN_EXPANDED(a, b) a##b

#endif  // NAMEKEEP_SUPPORT_STATUS_MACROS_H_
