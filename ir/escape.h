// Makes any bytes safe to show on a terminal.

#ifndef NAMEKEEP_IR_ESCAPE_H_
#define NAMEKEEP_IR_ESCAPE_H_

#include <string>
#include <string_view>

namespace namekeep {

// Escapes backslashes, control characters, invisible and direction-changing
// characters, and bytes that are not UTF-8: `\\`, `\n`, `\u202e`, `\xff`.
// Different text gives different results, each on one line.
std::string Escape(std::string_view text);

// Escapes `text` and puts it in double quotes, for use in a message. Text of
// more than a few hundred bytes is cut short, and its length is given.
std::string Quote(std::string_view text);

}  // namespace namekeep

#endif  // NAMEKEEP_IR_ESCAPE_H_
