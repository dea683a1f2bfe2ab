#include "namekeep/passes/rename_regex.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/size_limits.h"
#include "re2/re2.h"

namespace namekeep {
namespace {

// Whether the result would be far over the limit on a name, without making it.
bool WouldExplode(std::string_view name, const RE2& regex,
                  std::string_view rewrite) {
  constexpr size_t kHarmlessBytes = 16 * kMaxNameBytes;
  if ((name.size() + 1) * rewrite.size() <= kHarmlessBytes) return false;
  std::string unmatched(name);
  const auto matches =
      static_cast<size_t>(RE2::GlobalReplace(&unmatched, regex, ""));
  const auto groups =
      static_cast<size_t>(std::count(rewrite.begin(), rewrite.end(), '\\'));
  return matches * rewrite.size() + groups * (name.size() - unmatched.size()) >
         kHarmlessBytes;
}

}  // namespace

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
    if (WouldExplode(name, *regex, rewrite)) {
      return std::string(kMaxNameBytes + 1, '?');
    }
    std::string result(name);
    if (RE2::GlobalReplace(&result, *regex, rewrite) == 0) return std::nullopt;
    return result;
  };
  return rule;
}

}  // namespace namekeep
