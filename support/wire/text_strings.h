#ifndef NAMEKEEP_SUPPORT_WIRE_TEXT_STRINGS_H_
#define NAMEKEEP_SUPPORT_WIRE_TEXT_STRINGS_H_

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"

namespace namekeep::wire {

inline bool IsQuote(char c) { return c == '"' || c == '\''; }

// Takes strings that stand side by side in protobuf's text form, which are one.
// Returns their text, unless one is not closed or has a bad escape.
inline std::optional<std::string> TakeStrings(std::string_view& rest) {
  std::string joined;
  bool is_sound = true;
  for (std::string_view next = rest; !next.empty() && IsQuote(next.front());
       next = absl::StripLeadingAsciiWhitespace(rest)) {
    size_t end = 1;
    while (end < next.size() && next[end] != next.front()) {
      end += next[end] == '\\' ? 2 : 1;
    }
    std::string part;
    is_sound &=
        end < next.size() && absl::CUnescape(next.substr(1, end - 1), &part);
    joined += part;
    rest = next.substr(std::min(end + 1, next.size()));
  }
  if (!is_sound) return std::nullopt;
  return joined;
}

}  // namespace namekeep::wire

#endif  // NAMEKEEP_SUPPORT_WIRE_TEXT_STRINGS_H_
