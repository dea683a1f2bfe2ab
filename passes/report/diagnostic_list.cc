#include "namekeep/passes/report/diagnostic_list.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace namekeep::internal {

void DiagnosticList::Add(Severity severity, std::string_view code,
                         absl::FunctionRef<Diagnostic()> make) {
  Tally& tally = tallies_[code];
  tally.severity = severity;
  if (++tally.count > max_per_code_) return;
  Diagnostic& diagnostic = kept_.emplace_back(make());
  diagnostic.severity = severity;
  diagnostic.code = code;
}

std::vector<Diagnostic> DiagnosticList::Finish() && {
  for (const auto& [code, tally] : tallies_) {
    if (tally.count <= max_per_code_) continue;
    Diagnostic& rest = kept_.emplace_back();
    rest.severity = tally.severity;
    rest.code = code;
    rest.message = absl::StrCat(tally.count - max_per_code_,
                                " more of this kind, not listed");
  }
  return std::move(kept_);
}

}  // namespace namekeep::internal
