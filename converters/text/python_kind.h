#ifndef NAMEKEEP_CONVERTERS_TEXT_PYTHON_KIND_H_
#define NAMEKEEP_CONVERTERS_TEXT_PYTHON_KIND_H_

#include <string>

#include "absl/strings/str_cat.h"
#include "namekeep/converters/text/scanner.h"

namespace namekeep::text_format {

// Takes the kind of a Python operator, which has arguments of its own before
// the node's operands: "^Square(2)", or "^Square[inplace=0](2)".
inline std::string TakePythonKind(Scanner& scanner) {
  scanner.Expect('^');
  std::string kind = absl::StrCat("^", scanner.TakeWord());
  if (scanner.Take('[')) {
    absl::StrAppend(&kind, "[", scanner.TakeBalanced("]"), "]");
    scanner.Expect(']');
  }
  scanner.Expect('(');
  absl::StrAppend(&kind, "(", scanner.TakeBalanced(")"), ")");
  scanner.Expect(')');
  return kind;
}

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_PYTHON_KIND_H_
