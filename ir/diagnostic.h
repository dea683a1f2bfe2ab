#ifndef NAMEKEEP_IR_DIAGNOSTIC_H_
#define NAMEKEEP_IR_DIAGNOSTIC_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "namekeep/ir/remedy.h"

namespace namekeep {

enum class Severity : uint8_t { kNote, kWarning, kError };

// "note", "warning" or "error".
std::string_view SeverityName(Severity severity);

// Something to tell the user. Every field but `name` is ready to print;
// `message` and `advice` may cite its `remedies`.
struct Diagnostic {
  struct Place {
    std::string label;   // Its part in the story, such as "first".
    std::string scope;   // A scope path, such as "main".
    std::string detail;  // Such as `node 0 (Neg "n0"), output 0`; may be empty.
  };

  Severity severity = Severity::kNote;
  std::string code;  // Stable across releases, such as "duplicate-value".
  std::string name;  // The name in question, as raw bytes; may be empty.
  std::string message;
  std::vector<Place> places;
  std::string advice;  // Who minds, and what to do; may be empty.
  std::vector<Remedy> remedies;

  void SetMessage(const UserMessage& given);
  void SetAdvice(const UserMessage& given);
};

// Renders "SEVERITY: MESSAGE [CODE]", then an indented line for each place and
// one for the advice. `colour` adds terminal escape sequences.
std::string FormatDiagnostic(const Diagnostic& diagnostic, bool colour = false);

}  // namespace namekeep

#endif  // NAMEKEEP_IR_DIAGNOSTIC_H_
