#include "namekeep/passes/rename_regex.h"

#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "re2/re2.h"

namespace namekeep {

absl::StatusOr<RewriteRule> RegexRule(std::string_view pattern,
                                      std::string_view replacement) {
  const auto regex = std::make_shared<const RE2>(pattern, RE2::Quiet);
  RewriteRule rule;
  rule.description = absl::StrCat("the expression ", Quote(pattern));
  if (!regex->ok()) {
    return absl::InvalidArgumentError(absl::StrCat(
        rule.description, " is not valid RE2: ", Escape(regex->error())));
  }
  if (std::string why; !regex->CheckRewriteString(replacement, &why)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the replacement ", Quote(replacement),
                     " is not valid: ", Escape(why)));
  }
  // Taken as text, another tool's way to write a group would mangle each name.
  if (RE2::PartialMatch(replacement, R"(\$(\d|\{\w+\}))")) {
    return absl::InvalidArgumentError(
        absl::StrCat("the replacement ", Quote(replacement),
                     " has a group with $; write \\1 for $1"));
  }
  rule.rewrite = [regex, rewrite = std::string(replacement)](
                     std::string_view name) -> std::optional<std::string> {
    std::string result(name);
    if (RE2::GlobalReplace(&result, *regex, rewrite) == 0) return std::nullopt;
    return result;
  };
  return rule;
}

}  // namespace namekeep
