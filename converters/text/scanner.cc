#include "namekeep/converters/text/scanner.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <system_error>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/text/syntax.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/support/text/byte_scan.h"
#include "namekeep/support/text/text_place.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::text_format {
namespace {

// For each byte, whether it may stand in a name without quotes. PyTorch prints
// any name bare, so this is far more than its own parser takes.
constexpr std::array<bool, 256> kNameBytes = [] {
  std::array<bool, 256> bytes = {};
  for (size_t c = '!'; c < bytes.size(); ++c) bytes[c] = true;
  for (const char c : std::string_view(",()[]=#:%\"'\x7F")) {
    bytes[static_cast<uint8_t>(c)] = false;
  }
  return bytes;
}();

// The bytes that TakeBalanced passes over unseen.
constexpr std::array<bool, 256> kPlainBytes = [] {
  std::array<bool, 256> bytes = {};
  for (size_t c = ' '; c < bytes.size(); ++c) bytes[c] = true;
  for (const char c : std::string_view(",()[]{}=#%\"'")) {
    bytes[static_cast<uint8_t>(c)] = false;
  }
  return bytes;
}();

size_t SkipAll(const std::array<bool, 256>& bytes, std::string_view text,
               size_t at) {
  while (at < text.size() && bytes[static_cast<uint8_t>(text[at])]) ++at;
  return at;
}

char CloserOf(char opener) {
  if (opener == '(') return ')';
  if (opener == '[') return ']';
  return opener == '{' ? '}' : '\0';
}

}  // namespace

void Scanner::FailAt(size_t position, std::string_view why,
                     absl::StatusCode code) {
  if (ok()) error_ = absl::Status(code, file::PointAt(text_, position, why));
  at_ = text_.size();
}

void Scanner::FailExpecting(std::string_view what) {
  const size_t start = NextPosition();
  std::string found = "the end of the text";
  if (start < text_.size()) {
    const size_t size =
        std::max<size_t>(internal::DecodeUtf8(text_.substr(start)).size, 1);
    const std::string_view word = TakeWord();
    found = Quote(word.empty() ? text_.substr(start, size) : word);
  }
  FailAt(start, absl::StrCat("expected ", what, ", but found ", found));
}

void Scanner::SkipBlanks() {
  while (at_ < text_.size() && IsBlank(text_[at_])) ++at_;
}

void Scanner::SkipLine() { SkipTo('\n'); }

void Scanner::SkipTo(char stop, char other_stop) {
  const auto first = static_cast<signed char>(stop);
  const auto second = static_cast<signed char>(other_stop);
  at_ += internal::CountPlainBytes(text_.substr(at_), [=](auto c) {
    return (c == '\n') | (c == '\r') | (c == first) | (c == second);
  });
}

void Scanner::SkipSpace() {
  while (at_ < text_.size()) {
    if (IsBlank(text_[at_]) || IsLineEnd(text_[at_])) {
      ++at_;
    } else if (text_[at_] != '#') {
      return;
    } else if (absl::StartsWith(text_.substr(at_), kDirectiveMark)) {
      FailAt(at_,
             "this comment must end the line of a node, or a graph's or "
             "block's header");
    } else {
      ++skipped_comments_;
      SkipLine();
    }
  }
}

bool Scanner::Take(std::string_view symbols) {
  Peek();
  return TakeOnLine(symbols);
}

bool Scanner::TakeOnLine(std::string_view symbols) {
  SkipBlanks();
  if (!At(symbols)) return false;
  at_ += symbols.size();
  return true;
}

bool Scanner::AtLineEnd() {
  SkipBlanks();
  return at_ == text_.size() || IsLineEnd(text_[at_]);
}

std::string_view Scanner::TakeUpTo(std::string_view stop) {
  const size_t start = at_;
  for (SkipTo(stop.front());
       at_ < text_.size() && !IsLineEnd(text_[at_]) && !At(stop);
       SkipTo(stop.front())) {
    ++at_;
  }
  return absl::StripTrailingAsciiWhitespace(text_.substr(start, at_ - start));
}

std::string_view Scanner::TakeWord() {
  const size_t start = NextPosition();
  while (at_ < text_.size()) {
    if (IsWordCharacter(text_[at_]) || text_[at_] == '.') {
      ++at_;
    } else if (text_[at_] == ':' && text_.compare(at_, 2, "::") == 0) {
      at_ += 2;
    } else {
      break;
    }
  }
  return text_.substr(start, at_ - start);
}

bool Scanner::TakeWord(std::string_view word) {
  if (Peek() != word.front()) return false;
  const size_t start = at_;
  if (TakeWord() == word) return true;
  at_ = start;
  return false;
}

std::string_view Scanner::Keep(std::string text) {
  return kept_.emplace_back(std::move(text));
}

void Scanner::TakeEscape(std::string& text) {
  constexpr std::string_view kLetters = "\\'\"abfnrtv";
  constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
  const std::string_view rest = text_.substr(at_ + 1);
  if (const size_t letter =
          rest.empty() ? std::string_view::npos : kLetters.find(rest.front());
      letter != std::string_view::npos) {
    text += kMeanings[letter];
    at_ += 2;
    return;
  }
  // PyTorch prints a byte from 128 on with negative digits, which stand before
  // "0".
  if (const std::string_view signed_digits = rest.substr(0, 3);
      signed_digits.size() == 3 &&
      signed_digits.find_first_not_of(")*+,-./0") == std::string_view::npos) {
    text += static_cast<char>(
        ((signed_digits[0] - '0') * 8 + signed_digits[1] - '0') * 8 +
        signed_digits[2] - '0');
    at_ += 4;
    return;
  }
  if (std::string character;
      absl::StartsWith(rest, "u") &&
      absl::CUnescape(text_.substr(at_, 6), &character)) {
    text += character;
    at_ += 6;
    return;
  }
  // Three octal digits, or "x" and two hexadecimal ones.
  const bool is_hex = absl::StartsWith(rest, "x");
  const std::string_view digits = rest.substr(0, 3).substr(is_hex ? 1 : 0);
  uint8_t byte = 0;
  const auto [end, error] = std::from_chars(
      digits.data(), digits.data() + digits.size(), byte, is_hex ? 16 : 8);
  if (rest.size() < 3 || error != std::errc() ||
      end != digits.data() + digits.size()) {
    return FailAt(at_, "unknown escape; a backslash itself is written \\\\");
  }
  text += static_cast<char>(byte);
  at_ += 4;
}

std::string_view Scanner::TakeString() {
  if (!AtString()) {
    FailExpecting("a string");
    return "";
  }
  const size_t opening = at_;
  const bool is_triple = at_ + 2 < text_.size() &&
                         text_[at_ + 1] == text_[at_] &&
                         text_[at_ + 2] == text_[at_];
  const std::string_view quote = text_.substr(at_, is_triple ? 3 : 1);
  at_ += quote.size();
  std::string unescaped;
  for (size_t run = at_;
       at_ < text_.size() && (is_triple || !IsLineEnd(text_[at_]));) {
    const char c = text_[at_];
    if (c != '\\' && c != '\r' &&
        (c != quote.front() || (is_triple && !At(quote)))) {
      ++at_;
      SkipTo(quote.front(), '\\');
      continue;
    }
    const std::string_view plain = text_.substr(run, at_ - run);
    if (c == quote.front()) {
      at_ += quote.size();
      return run == opening + quote.size()
                 ? plain
                 : Keep(std::move(unescaped.append(plain)));
    }
    unescaped += plain;
    if (c == '\\') {
      TakeEscape(unescaped);
    } else if (text_.compare(++at_, 1, "\n") != 0) {
      unescaped += '\n';
    }
    run = at_;
  }
  FailAt(opening, "this string is never closed");
  return "";
}

std::string_view Scanner::TakeName() {
  const size_t start = at_;
  const bool is_quoted =
      at_ < text_.size() && (text_[at_] == '"' || text_[at_] == '\'');
  while (!is_quoted && at_ < text_.size()) {
    if (kNameBytes[static_cast<uint8_t>(text_[at_])]) {
      at_ = SkipAll(kNameBytes, text_, at_);
    } else if (text_[at_] == ':' && at_ + 1 < text_.size() &&
               (text_[at_ + 1] == ':' || IsDigit(text_[at_ + 1]))) {
      at_ += 2;  // As in "onnx::Conv_5" and "input:0".
    } else {
      break;
    }
  }
  const std::string_view name =
      is_quoted ? TakeString() : text_.substr(start, at_ - start);
  if (name.empty()) FailAt(start, "expected a name after \"%\"");
  // A pasted no-break space would otherwise become part of the name unseen.
  if (!is_quoted && absl::StrContains(name, "\xC2\xA0")) {
    FailAt(start + name.find("\xC2\xA0"),
           "this is a no-break space; use a plain one");
  }
  if (name.size() > kMaxNameBytes) {
    FailAt(start,
           absl::StrCat("this name is longer than the limit of ", kMaxNameBytes,
                        " bytes (1 MiB)"),
           absl::StatusCode::kResourceExhausted);
  }
  return name;
}

std::string_view Scanner::TakeBalanced(std::string_view stops) {
  const size_t start = at_;
  size_t run = start;
  std::string joined;
  absl::InlinedVector<size_t, 8> openers;
  while (at_ < text_.size()) {
    const char c = text_[at_];
    if (kPlainBytes[static_cast<uint8_t>(c)] || c == '\t') {
      at_ = SkipAll(kPlainBytes, text_, at_ + 1);
      continue;
    }
    if (openers.empty() &&
        (c == '#' || IsLineEnd(c) || absl::StrContains(stops, c))) {
      break;
    }
    if (c == '#' || IsLineEnd(c)) {
      absl::StrAppend(
          &joined,
          absl::StripTrailingAsciiWhitespace(text_.substr(run, at_ - run)),
          " ");
      run = NextPosition();
    } else if (c == '"' || c == '\'') {
      TakeString();
    } else if (CloserOf(c) != '\0') {
      openers.push_back(at_++);
    } else if (c == ',' || c == '=') {
      ++at_;
    } else if (!openers.empty() && c == CloserOf(text_[openers.back()])) {
      openers.pop_back();
      ++at_;
    } else {
      break;
    }
  }
  if (!openers.empty()) FailAt(openers.back(), "this bracket is never closed");
  if (!ok()) return "";
  const std::string_view last =
      absl::StripTrailingAsciiWhitespace(text_.substr(run, at_ - run));
  return run == start ? last : Keep(std::move(joined.append(last)));
}

}  // namespace namekeep::text_format
