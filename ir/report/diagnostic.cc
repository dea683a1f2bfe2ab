#include "namekeep/ir/diagnostic.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace namekeep {
namespace {

std::string_view ColourOf(Severity severity) {
  if (severity == Severity::kError) return "\033[1;31m";
  return severity == Severity::kWarning ? "\033[1;35m" : "\033[1;36m";
}

}  // namespace

std::string_view SeverityName(Severity severity) {
  if (severity == Severity::kError) return "error";
  return severity == Severity::kWarning ? "warning" : "note";
}

void Diagnostic::SetMessage(const UserMessage& given) {
  message = given.text;
  remedies.insert(remedies.end(), given.remedies.begin(), given.remedies.end());
}

void Diagnostic::SetAdvice(const UserMessage& given) {
  advice = given.text;
  remedies.insert(remedies.end(), given.remedies.begin(), given.remedies.end());
}

std::string FormatDiagnostic(const Diagnostic& diagnostic, bool colour) {
  std::string text =
      absl::StrCat(colour ? ColourOf(diagnostic.severity) : "",
                   SeverityName(diagnostic.severity), ":",
                   colour ? "\033[0m " : " ", diagnostic.message);
  if (!diagnostic.code.empty()) {
    absl::StrAppend(&text, " [", diagnostic.code, "]");
  }
  text += '\n';
  for (const Diagnostic::Place& place : diagnostic.places) {
    absl::StrAppendFormat(&text, "  %-7s %s%s%s\n", place.label + ":",
                          place.scope, place.detail.empty() ? "" : ", ",
                          place.detail);
  }
  if (!diagnostic.advice.empty()) {
    absl::StrAppend(&text, "  ", diagnostic.advice, "\n");
  }
  return text;
}

}  // namespace namekeep
