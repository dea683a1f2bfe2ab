#ifndef NAMEKEEP_PASSES_REPORT_DIAGNOSTIC_LIST_H_
#define NAMEKEEP_PASSES_REPORT_DIAGNOSTIC_LIST_H_

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "namekeep/ir/diagnostic.h"

namespace namekeep::internal {

// Collects the first few diagnostics of each code, and counts the rest.
class DiagnosticList {
 public:
  explicit DiagnosticList(size_t max_per_code) : max_per_code_(max_per_code) {}

  // Calls `make` only if there is room. `code` must outlive the list.
  void Add(Severity severity, std::string_view code,
           absl::FunctionRef<Diagnostic()> make);

  // What was kept, then one diagnostic for each code that had more.
  std::vector<Diagnostic> Finish() &&;

 private:
  struct Tally {
    Severity severity = Severity::kNote;
    size_t count = 0;
  };

  size_t max_per_code_;
  std::map<std::string_view, Tally> tallies_;
  std::vector<Diagnostic> kept_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_REPORT_DIAGNOSTIC_LIST_H_
