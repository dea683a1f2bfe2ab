// Text files as editors and spreadsheets save them.

#ifndef NAMEKEEP_SUPPORT_TEXT_TEXT_FILE_H_
#define NAMEKEEP_SUPPORT_TEXT_TEXT_FILE_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/text/unicode.h"

namespace namekeep::file {

absl::StatusOr<std::string> Encode(std::string_view text, Encoding encoding);

// Takes one line from the front of `text`, with its LF, CRLF or CR, and returns
// it without.
std::string_view TakeLine(std::string_view& text);

// Without the blanks at either end, no-break and zero-width spaces among them.
std::string_view TrimBlanks(std::string_view text);

// Whether `text` starts with `marker`, or with the fence of pasted Markdown.
bool IsComment(std::string_view text, std::string_view marker);

// As in "line 3: WHY".
absl::Status ErrorAt(size_t line, const UserMessage& why);

// For a reader that keeps something of every line.
absl::Status CheckLineCount(std::string_view text);

// Without the single or typographic quotation marks around it, if it has any.
std::string_view Unquoted(std::string_view text);

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_TEXT_TEXT_FILE_H_
