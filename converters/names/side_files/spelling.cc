#include "namekeep/converters/names/side_files/spelling.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/text/json_writer.h"
#include "namekeep/support/text/text_file.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::name_files {
namespace {

// Whether any version of YAML reads it as that very string.
bool IsPlainYaml(std::string_view name) {
  const auto is_safe = [](unsigned char c) {
    return absl::ascii_isalnum(c) ||
           absl::StrContains("_/.:- ", static_cast<char>(c));
  };
  return !name.empty() &&
         (absl::ascii_isalpha(name.front()) || name.front() == '_' ||
          name.front() == '/') &&
         name.back() != ':' && name.back() != ' ' &&
         !absl::StrContains(name, ": ") &&
         std::all_of(name.begin(), name.end(), is_safe) &&
         !absl::StrContains(
             " null true false yes no on off y n ",
             absl::StrCat(" ", absl::AsciiStrToLower(name), " "));
}

// Those that some version of YAML forbids, drops or takes for a line break.
bool NeedsYamlEscape(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029 ||
         c == 0xFEFF || c == 0xFFFE || c == 0xFFFF;
}

// `text` must be UTF-8.
void ForEachCharacter(
    std::string_view text,
    absl::FunctionRef<void(char32_t, std::string_view)> visit) {
  while (!text.empty()) {
    const internal::Utf8Character next = internal::DecodeUtf8(text);
    const size_t size = std::max<size_t>(next.size, 1);
    visit(next.code_point, text.substr(0, size));
    text.remove_prefix(size);
  }
}

size_t CountYamlEscapes(std::string_view text) {
  size_t count = 0;
  ForEachCharacter(text, [&](char32_t c, std::string_view /*bytes*/) {
    count += NeedsYamlEscape(c) ? 1 : 0;
  });
  return count;
}

std::string SpellYaml(std::string_view name, std::string_view old_source) {
  const bool was_single = absl::StartsWith(old_source, "'");
  if (!was_single && !absl::StartsWith(old_source, "\"") && IsPlainYaml(name)) {
    return std::string(name);
  }
  // YAML knows no surrogate pairs, so all else stands as it is.
  std::string quoted;
  ForEachCharacter(name, [&](char32_t c, std::string_view bytes) {
    if (NeedsYamlEscape(c)) {
      absl::StrAppend(&quoted, "\\u", absl::Hex(uint32_t{c}, absl::kZeroPad4));
    } else {
      absl::StrAppend(&quoted, c == '"' || c == '\\' ? "\\" : "", bytes);
    }
  });
  return was_single && quoted == name
             ? absl::StrCat("'", absl::StrReplaceAll(name, {{"'", "''"}}), "'")
             : absl::StrCat("\"", quoted, "\"");
}

}  // namespace

absl::StatusOr<std::string> Spell(const Mention& mention,
                                  std::string_view name) {
  const auto refuse = [&](std::string_view why) {
    return file::ErrorAt(mention.line,
                         absl::StrCat("this file cannot hold the new name ",
                                      Quote(name), ", which ", why));
  };
  if (mention.syntax == Mention::kVerbatim) return std::string(name);
  if (mention.syntax == Mention::kYamlBlock) {
    if (!internal::IsUtf8(name) ||
        CountYamlEscapes(name) != CountYamlEscapes(mention.source)) {
      return refuse("needs an escape, and a block has none");
    }
    if (name.find_first_not_of(" \t") !=
        mention.name.find_first_not_of(" \t")) {
      return refuse("starts with a blank, and so would indent the block");
    }
    return std::string(name);
  }
  if (mention.syntax == Mention::kProtoText) {
    const std::string_view quote = mention.source.substr(0, 1);
    return absl::StrCat(quote, absl::Utf8SafeCEscape(name), quote);
  }
  if (mention.syntax == Mention::kJson || mention.syntax == Mention::kYaml) {
    if (!internal::IsUtf8(name)) return refuse("is not UTF-8");
    return mention.syntax == Mention::kJson ? file::JsonQuote(name)
                                            : SpellYaml(name, mention.source);
  }
  if (name.find_first_of(std::string_view("\r\n\0", 3)) !=
      std::string_view::npos) {
    return refuse("has a line break or a NUL");
  }
  if (mention.syntax == Mention::kSingleQuoted &&
      name.find_first_of("'\\") != std::string_view::npos) {
    return refuse("has a quote or a backslash");
  }
  if (mention.syntax == Mention::kQuoted ||
      (mention.syntax == Mention::kListItem &&
       name.find_first_of(",;\t\"") != std::string_view::npos)) {
    return absl::StrCat("\"", absl::StrReplaceAll(name, {{"\"", "\"\""}}),
                        "\"");
  }
  return std::string(name);
}

}  // namespace namekeep::name_files
