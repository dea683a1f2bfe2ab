#include "namekeep/support/text/text_place.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::file {
namespace {

// Of a long line, on each side of the caret.
constexpr size_t kShownBytes = 100;

bool ContinuesCharacter(char c) {
  return (static_cast<uint8_t>(c) & 0xC0) == 0x80;
}

size_t CountCharacters(std::string_view text) {
  return text.size() - static_cast<size_t>(std::count_if(
                           text.begin(), text.end(), ContinuesCharacter));
}

// As it was typed, as far as that is safe on a terminal.
std::string Show(std::string_view text) {
  return absl::StrReplaceAll(Escape(text), {{"\\\\", "\\"}, {"\\t", " "}});
}

}  // namespace

std::string PointAt(std::string_view text, size_t position,
                    std::string_view why) {
  size_t line = 1;
  size_t start = 0;
  for (size_t i = 0; i < position; ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n")) {
      ++line;
      start = i + 1;
    }
  }
  std::string_view before = text.substr(start, position - start);
  const size_t column = CountCharacters(before) + 1;
  const bool is_cut = before.size() > kShownBytes;
  if (is_cut) before.remove_prefix(before.size() - kShownBytes);
  while (is_cut && !before.empty() && ContinuesCharacter(before.front())) {
    before.remove_prefix(1);
  }
  const std::string left = (is_cut ? "..." : "") + Show(before);
  const std::string_view after =
      internal::TruncateUtf8(text.substr(position), kShownBytes);
  return absl::StrCat("line ", line, ", column ", column, ": ", why, "\n  ",
                      left, Show(after.substr(0, after.find_first_of("\r\n"))),
                      "\n  ", std::string(CountCharacters(left), ' '), "^");
}

}  // namespace namekeep::file
