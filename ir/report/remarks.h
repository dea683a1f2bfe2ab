// Diagnostics that have no place.

#ifndef NAMEKEEP_IR_REPORT_REMARKS_H_
#define NAMEKEEP_IR_REPORT_REMARKS_H_

#include <string>
#include <string_view>
#include <utility>

#include "namekeep/ir/diagnostic.h"

namespace namekeep::internal {

inline Diagnostic Note(std::string_view code, std::string message) {
  Diagnostic note;
  note.code = code;
  note.message = std::move(message);
  return note;
}

// A warning of what a format cannot hold.
inline Diagnostic NotKept(std::string message) {
  Diagnostic warning = Note("not-kept", std::move(message));
  warning.severity = Severity::kWarning;
  return warning;
}

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_REPORT_REMARKS_H_
