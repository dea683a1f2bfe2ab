// In a target of its own, so that only its users link RE2.

#ifndef NAMEKEEP_PASSES_RENAME_REGEX_H_
#define NAMEKEEP_PASSES_RENAME_REGEX_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/passes/rename_rules.h"

namespace namekeep {

// A rule that replaces every match of `pattern`, in RE2's syntax, within a
// name. In `replacement`, \1 to \9 are the groups, \0 the match and \\ a
// backslash.
absl::StatusOr<RewriteRule> RegexRule(std::string_view pattern,
                                      std::string_view replacement);

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_RENAME_REGEX_H_
