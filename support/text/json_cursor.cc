#include "namekeep/support/text/json_cursor.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/text/text_file.h"
#include "namekeep/support/text/utf8.h"
#include "nlohmann/json.hpp"

namespace namekeep::file {
namespace {

constexpr int kMaxDepth = 256;

bool IsPlain(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char c) {
    return c >= ' ' && c < 0x7F && c != '"' && c != '\\';
  });
}

}  // namespace

void JsonCursor::Fail(std::string_view why) {
  if (status_.ok()) status_ = ErrorAt(line_, why);
  rest_ = {};
}

void JsonCursor::FailExpecting(std::string_view what) {
  constexpr size_t kShownBytes = 20;
  std::string_view ahead = internal::TruncateUtf8(rest_, kShownBytes);
  const bool has_wrong_quote =
      absl::StartsWith(ahead, "'") || absl::StartsWith(ahead, "\u201C");
  Fail(absl::StrCat(
      "expected ", what, " in the JSON, but found ",
      ahead.empty() ? "the end of the file" : Quote(TakeLine(ahead)),
      has_wrong_quote ? "; JSON takes plain double quotes" : ""));
}

char JsonCursor::Peek() {
  while (!rest_.empty()) {
    const char c = rest_.front();
    if (c == '\n' || c == '\r' ||
        ((c == '/' || c == '`') && IsComment(rest_, "//"))) {
      TakeLine(rest_);
      ++line_;
    } else if (c == ' ' || c == '\t') {
      rest_.remove_prefix(1);
    } else if (!absl::ConsumePrefix(&rest_, "\u00A0")) {
      return c;
    }
  }
  return '\0';
}

bool JsonCursor::Take(char wanted) {
  if (Peek() != wanted) return false;
  rest_.remove_prefix(1);
  return true;
}

JsonString JsonCursor::ReadString() {
  JsonString result;
  if (Peek() != '"') {
    FailExpecting("a string");
    return result;
  }
  size_t end = 1;
  while (end < rest_.size() && rest_[end] != '"' && rest_[end] != '\n') {
    end += rest_[end] == '\\' ? 2 : 1;
  }
  if (end >= rest_.size() || rest_[end] != '"') {
    Fail("a string has no closing quote");
    return result;
  }
  result.source = rest_.substr(0, end + 1);
  result.line = line_;
  rest_.remove_prefix(end + 1);
  if (const std::string_view inner = result.source.substr(1, end - 1);
      IsPlain(inner)) {
    result.text = inner;
  } else if (const auto parsed = nlohmann::json::parse(
                 result.source, nullptr, /*allow_exceptions=*/false);
             parsed.is_string()) {
    result.text = parsed.get<std::string>();
  } else {
    Fail(absl::StrCat("the string ", Quote(inner),
                      internal::IsUtf8(inner)
                          ? " has a bad escape or a control character"
                          : " is not UTF-8; save the file as UTF-8"));
  }
  return result;
}

std::string_view JsonCursor::ReadWord() {
  Peek();
  const std::string_view word =
      rest_.substr(0, rest_.find_first_of(",]}/ \t\r\n"));
  if (double number = 0; word != "true" && word != "false" && word != "null" &&
                         !absl::SimpleAtod(word, &number)) {
    FailExpecting("a value");
    return "";
  }
  rest_.remove_prefix(word.size());
  return word;
}

void JsonCursor::VisitOrSkip(absl::FunctionRef<void()> visit) {
  const char first = Peek();
  const size_t left = rest_.size();
  visit();
  if (rest_.size() != left || !status_.ok()) return;
  if (first == '{') {
    ForEachMember([](const JsonString& /*key*/) {});
  } else if (first == '[') {
    ForEachItem([] {});
  } else if (first == '"') {
    ReadString();
  } else {
    ReadWord();
  }
}

void JsonCursor::ForEachElement(char opener, char closer,
                                absl::FunctionRef<void()> read) {
  if (!Take(opener)) {
    return FailExpecting(opener == '{' ? "an object" : "a list");
  }
  if (++depth_ > kMaxDepth) {
    return Fail(
        absl::StrCat("the JSON nests deeper than the limit of ", kMaxDepth));
  }
  while (status_.ok() && !Take(closer)) {
    read();
    if (!Take(',') && Peek() != closer) {
      FailExpecting(closer == '}' ? "a comma or }" : "a comma or ]");
    }
  }
  --depth_;
}

void JsonCursor::ForEachMember(absl::FunctionRef<void(JsonString)> visit) {
  ForEachElement('{', '}', [&] {
    JsonString key = ReadString();
    if (!Take(':')) return FailExpecting("a colon");
    VisitOrSkip([&] { visit(std::move(key)); });
  });
}

void JsonCursor::ForEachItem(absl::FunctionRef<void()> visit) {
  ForEachElement('[', ']', [&] { VisitOrSkip(visit); });
}

absl::Status JsonCursor::Finish() {
  if (Peek() != '\0') FailExpecting("nothing more");
  return status_;
}

bool StartsLikeJson(std::string_view text) {
  JsonCursor json(text);
  if (!json.Take('[')) return json.Peek() == '{';
  return absl::StrContains(std::string_view("\"'{[]\0", 6), json.Peek());
}

std::string JsonQuote(std::string_view text) {
  if (IsPlain(text)) return absl::StrCat("\"", text, "\"");
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true,
                                   nlohmann::json::error_handler_t::replace);
}

}  // namespace namekeep::file
