// Diagnostics that have no place.

#ifndef NAMEKEEP_IR_REPORT_REMARKS_H_
#define NAMEKEEP_IR_REPORT_REMARKS_H_

#include <string>
#include <string_view>
#include <utility>

#include "namekeep/ir/diagnostic.h"

namespace namekeep::internal {

inline Diagnostic Note(std::string_view code, const UserMessage& message) {
  Diagnostic note;
  note.code = code;
  note.SetMessage(message);
  return note;
}

// A warning of what a format cannot hold.
inline Diagnostic NotKept(const UserMessage& message) {
  Diagnostic warning = Note("not-kept", message);
  warning.severity = Severity::kWarning;
  return warning;
}

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_REPORT_REMARKS_H_
