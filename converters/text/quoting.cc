#include "namekeep/converters/text/quoting.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "namekeep/converters/text/python_kind.h"
#include "namekeep/converters/text/scanner.h"
#include "namekeep/converters/text/syntax.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::text_format {
namespace {

// Sorted.
constexpr std::array<std::string_view, 28> kKeywords = {
    "Ellipsis", "False", "None",   "NoneType", "True",   "and",   "as",
    "assert",   "break", "class",  "continue", "def",    "del",   "elif",
    "else",     "for",   "global", "if",       "import", "in",    "is",
    "not",      "or",    "pass",   "raise",    "return", "while", "with"};

bool IsIdentifier(std::string_view text) {
  return !text.empty() && !IsDigit(text.front()) &&
         std::all_of(text.begin(), text.end(), IsWordCharacter);
}

bool IsNumber(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), IsDigit);
}

bool IsKeyword(std::string_view text) {
  return text.size() <= 8 && std::none_of(text.begin(), text.end(), IsDigit) &&
         std::binary_search(kKeywords.begin(), kKeywords.end(), text);
}

bool IsDotted(std::string_view text) {
  return !text.empty() && !IsDigit(text.front()) &&
         std::all_of(text.begin(), text.end(),
                     [](char c) { return IsWordCharacter(c) || c == '.'; });
}

bool NeedsNoEscape(char c) {
  return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

// A Python operator keeps its own arguments, as in "^Square(2)".
bool IsPythonKind(std::string_view kind) {
  Scanner scanner(kind);
  return absl::StartsWith(kind, "^") && Escape(kind) == kind &&
         TakePythonKind(scanner) == kind && scanner.ok();
}

template <typename... Format>
void AppendReal(std::string& out, Format... format) {
  std::array<char, 32> digits = {};
  const std::string_view text(
      digits.data(),
      static_cast<size_t>(
          std::to_chars(digits.data(), digits.data() + digits.size(), format...)
              .ptr -
          digits.data()));
  out += text;
  if (text.find_first_not_of("-0123456789") == std::string_view::npos) {
    out += '.';
  }
}

}  // namespace

void AppendString(std::string& out, std::string_view text) {
  constexpr std::string_view kMeanings = "\\\"\a\b\f\n\t\v";
  constexpr std::string_view kLetters = "\\\"abfntv";
  out += '"';
  while (!text.empty()) {
    size_t plain = 0;
    while (plain < text.size() && NeedsNoEscape(text[plain])) ++plain;
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const std::string_view character =
        text.substr(0, std::max<size_t>(internal::DecodeUtf8(text).size, 1));
    if (const size_t letter = kMeanings.find(text.front());
        letter != std::string_view::npos) {
      out += {'\\', kLetters[letter]};
    } else if (character.size() > 1 && Escape(character) == character) {
      out += character;
    } else {
      for (const char c : character) {
        absl::StrAppendFormat(&out, "\\%03o", static_cast<uint8_t>(c));
      }
    }
    text.remove_prefix(character.size());
  }
  out += '"';
}

bool IsBareName(std::string_view name) {
  // "0.weight" would be taken for a number and a word.
  const bool all_numbers = !name.empty() && IsDigit(name.front());
  while (true) {
    const std::string_view part = name.substr(0, name.find('.'));
    if (!IsNumber(part) &&
        (all_numbers || !IsIdentifier(part) || IsKeyword(part))) {
      return false;
    }
    if (part.size() == name.size()) return true;
    name.remove_prefix(part.size() + 1);
  }
}

void AppendKind(std::string& out, std::string_view kind) {
  const size_t colons = kind.find("::");
  const bool is_plain =
      colons != std::string_view::npos && IsDotted(kind.substr(0, colons)) &&
      IsDotted(kind.substr(colons + 2)) && !absl::StartsWith(kind, kOwnDialect);
  if (is_plain || IsPythonKind(kind)) {
    AppendVerbatim(out, kind);
  } else {
    AppendString(out, kind);
  }
}

void AppendAttributeName(std::string& out, std::string_view name) {
  if (IsDotted(name)) {
    out += name;
  } else {
    AppendString(out, name);
  }
}

// PyTorch's own precision, so that what it printed comes back as it was.
void AppendDouble(std::string& out, double number) {
  AppendReal(out, number, std::chars_format::general,
             std::numeric_limits<double>::max_digits10);
}

void AppendFloat(std::string& out, float number) { AppendReal(out, number); }

void AppendVerbatim(std::string& out, std::string_view text) {
  while (!text.empty()) {
    const size_t plain = std::min(text.find_first_of("\\\t\n"), text.size());
    out.append(Escape(text.substr(0, plain))).append(text.substr(plain, 1));
    text.remove_prefix(std::min(plain + 1, text.size()));
  }
}

}  // namespace namekeep::text_format
