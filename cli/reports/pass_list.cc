#include "namekeep/cli/reports/pass_list.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "namekeep/api/passes.h"

namespace namekeep::cli {

std::string DescribePasses() {
  std::string text;
  for (const PassRequest& pass : AllPasses()) {
    absl::StrAppendFormat(&text, "%-20s %s\n", pass.name, pass.summary);
    const std::string usage = absl::StrJoin(
        pass.options, " ", [](std::string* out, const Option& option) {
          *out += option.key;
          for (size_t i = 0; i < option.placeholders.size(); ++i) {
            if (i > 0) absl::StrAppend(out, " ", option.further_keys[i - 1]);
            absl::StrAppend(out, "=", option.placeholders[i]);
          }
        });
    if (!usage.empty()) absl::StrAppendFormat(&text, "%-20s {%s}\n", "", usage);
  }
  return text;
}

}  // namespace namekeep::cli
