#ifndef NAMEKEEP_TESTS_SUPPORT_NAME_CASES_H_
#define NAMEKEEP_TESTS_SUPPORT_NAME_CASES_H_

#include <string>
#include <vector>

namespace namekeep {

// A small ONNX model with awkward names, and what must become of it.
struct NameCase {
  std::string title;
  std::string model;
  std::string fixed;     // The exact bytes after a fix; empty for "the same".
  std::string faults;    // What a check finds, as "SEVERITY:CODE ...".
  std::string warnings;  // The codes of what a fix warns of.

  // Then a fix is refused, and the above is what it does with bind_in_order.
  bool is_doubtful() const { return warnings.rfind("bound-in-order", 0) == 0; }
};

std::vector<NameCase> NameCases();

// The model of each case.
std::vector<std::string> NameCaseModels();

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_NAME_CASES_H_
