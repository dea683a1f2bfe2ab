#include "namekeep/support/text/text_file.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/byte_scan.h"

namespace namekeep::file {

absl::StatusOr<std::string> Encode(std::string_view text, Encoding encoding) {
  if (encoding.name == nullptr) return absl::StrCat(encoding.mark, text);
  NK_ASSIGN_OR_RETURN(const std::string bytes,
                      file::Recode(std::string(text), "UTF-8", encoding.name));
  return absl::StrCat(encoding.mark, bytes);
}

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(
      0, internal::CountPlainBytes(
             text, [](auto c) { return (c == '\n') | (c == '\r'); }));
  text.remove_prefix(line.size());
  absl::ConsumePrefix(&text, "\r");
  absl::ConsumePrefix(&text, "\n");
  return line;
}

std::string_view TrimBlanks(std::string_view text) {
  for (size_t size = SIZE_MAX; text.size() < size;) {
    size = text.size();
    text = absl::StripAsciiWhitespace(text);
    for (const std::string_view blank :
         {"\u00A0", "\u200B", "\u3000", "\uFEFF"}) {
      text = absl::StripSuffix(absl::StripPrefix(text, blank), blank);
    }
  }
  return text;
}

bool IsComment(std::string_view text, std::string_view marker) {
  return absl::StartsWith(text, marker) || absl::StartsWith(text, "```");
}

absl::Status ErrorAt(size_t line, const UserMessage& why) {
  return InvalidArgument("line ", line, ": ", why);
}

absl::Status CheckLineCount(std::string_view text) {
  constexpr ptrdiff_t kMaxLines = 1 << 24;
  if (std::max(std::count(text.begin(), text.end(), '\n'),
               std::count(text.begin(), text.end(), '\r')) <= kMaxLines) {
    return absl::OkStatus();
  }
  return absl::ResourceExhaustedError(absl::StrCat(
      "the file has more than the limit of ", kMaxLines, " lines"));
}

std::string_view Unquoted(std::string_view text) {
  for (const auto& [opener, closer] :
       {std::pair<std::string_view, std::string_view>("'", "'"),
        {"`", "`"},
        {"\u2018", "\u2019"},
        {"\u201C", "\u201D"},
        {"\u201E", "\u201C"},
        {"\u201D", "\u201D"},
        {"\u00AB", "\u00BB"}}) {
    std::string_view inner = text;
    if (absl::ConsumePrefix(&inner, opener) &&
        absl::ConsumeSuffix(&inner, closer) &&
        !absl::StartsWith(inner, opener)) {
      return inner;
    }
  }
  return text;
}

}  // namespace namekeep::file
