#include "namekeep/support/text/json_cursor.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/text/byte_scan.h"
#include "namekeep/support/text/rapid_json.h"
#include "namekeep/support/text/text_file.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::file {

struct JsonInput : rapid::MemoryStream {
  explicit JsonInput(std::string_view text)
      : MemoryStream(text.data(), text.size()) {}
  std::string_view rest() const {
    return {src_, static_cast<size_t>(end_ - src_)};
  }

  // RapidJSON would take a plain string a character at a time, so it is shown
  // an empty one.
  char Take() {  // NOLINT(*-method-shadowing-base-method)
    const char c = MemoryStream::Take();
    if (src_ == plain.data()) src_ += plain.size();
    return c;
  }

  std::string_view plain;  // Between the token's quotes, or null.
  const char* token = nullptr;
  size_t line = 1;
};

// RapidJSON's hook. It also passes comments, and what pasting leaves behind.
void SkipWhitespace(JsonInput& input) {
  std::string_view rest = input.rest();
  while (!rest.empty()) {
    const char c = rest.front();
    if (c == '\n' || c == '\r' ||
        ((c == '/' || c == '`') && IsComment(rest, "//"))) {
      TakeLine(rest);
      ++input.line;
    } else if (c == ' ' || c == '\t') {
      rest.remove_prefix(1);
    } else if (!absl::ConsumePrefix(&rest, "\u00A0")) {
      break;
    }
  }
  input.src_ = input.token = rest.data();
  input.plain = {};
  if (!absl::ConsumePrefix(&rest, "\"")) return;
  const size_t size = internal::CountUnescapedBytes(rest);
  if (size < rest.size() && rest[size] == '"') {
    input.plain = rest.substr(0, size);
  }
}

namespace {

constexpr int kMaxDepth = 256;

std::string Found(std::string_view ahead) {
  constexpr size_t kShownBytes = 20;
  ahead = internal::TruncateUtf8(ahead, kShownBytes);
  if (ahead.empty()) return "the end of the file";
  const bool has_wrong_quote =
      absl::StartsWith(ahead, "'") || absl::StartsWith(ahead, "\u201C");
  return Quote(TakeLine(ahead)) +
         (has_wrong_quote ? "; JSON takes plain double quotes" : "");
}

}  // namespace

struct JsonCursor::Tokens : rapid::BaseReaderHandler<rapid::UTF8<>, Tokens> {
  explicit Tokens(std::string_view json) : input(json) {
    reader.IterativeParseInit();
  }

  // NOLINTBEGIN(*-method-shadowing-base-method): RapidJSON calls ours.
  bool Default() {
    source = {input.token, std::max<size_t>(input.src_ - input.token, 1)};
    line = input.line;
    return true;
  }
  bool String(const char* decoded, rapid::SizeType size, bool /*copy*/) {
    text = size == 0 ? input.plain : storage.assign(decoded, size);
    return Default();
  }
  // NOLINTEND(*-method-shadowing-base-method)

  JsonInput input;
  rapid::Reader reader;
  // Of the last token.
  std::string_view source;
  size_t line = 0;
  std::string_view text;
  std::string storage;
};

JsonCursor::JsonCursor(std::string_view text)
    : tokens_(std::make_unique<Tokens>(text)) {}
JsonCursor::~JsonCursor() = default;

size_t JsonCursor::line() const { return tokens_->input.line; }

std::string_view JsonCursor::token() const { return tokens_->source; }

void JsonCursor::Fail(std::string_view why) {
  if (!std::exchange(has_stopped_, true)) status_ = ErrorAt(line(), why);
}

char JsonCursor::ParseNext() {
  constexpr unsigned kFlags =
      rapid::kParseValidateEncodingFlag | rapid::kParseNumbersAsStringsFlag |
      rapid::kParseNanAndInfFlag | rapid::kParseTrailingCommasFlag;
  rapid::Reader& reader = tokens_->reader;
  if (reader.IterativeParseComplete()) return 0;
  if (reader.IterativeParseNext<kFlags>(tokens_->input, *tokens_)) {
    return next_ = tokens_->source.front();
  }
  JsonInput& input = tokens_->input;
  if (input.token != nullptr && !input.rest().empty()) input.src_ = input.token;
  Fail(absl::StrCat("the JSON is not valid at ", Found(input.rest()), ". ",
                    rapid::GetParseError_En(reader.GetParseErrorCode())));
  return 0;
}

bool JsonCursor::Take(bool is_expected, std::string_view what) {
  if (!is_expected) {
    Fail(absl::StrCat("expected ", what, " in the JSON, but found ",
                      Found(tokens_->source)));
  }
  next_ = 0;
  return !has_stopped_;
}

std::string_view JsonCursor::ReadText() {
  return Take(Peek() == '"', "a string") ? tokens_->text : "";
}

JsonString JsonCursor::ReadString() {
  const std::string_view text = ReadText();
  if (has_stopped_) return {};
  return {std::string(text), tokens_->source, tokens_->line};
}

std::string_view JsonCursor::ReadWord() {
  return Take(!absl::StrContains("\"{[", Peek()), "a value") ? tokens_->source
                                                             : "";
}

void JsonCursor::VisitOrSkip(absl::FunctionRef<void()> visit) {
  const char first = Peek();
  const char* const start = tokens_->source.data();
  visit();
  if (next_ == 0 || tokens_->source.data() != start) return;
  if (first == '{') {
    ForEachKey([](std::string_view /*key*/) {});
  } else if (first == '[') {
    ForEachItem([] {});
  }
  next_ = 0;
}

void JsonCursor::ForEachElement(char opener, char closer,
                                absl::FunctionRef<void()> read) {
  if (!Take(Peek() == opener, opener == '{' ? "an object" : "a list")) return;
  if (++depth_ > kMaxDepth) {
    Fail(absl::StrCat("the JSON nests deeper than the limit of ", kMaxDepth));
  }
  while (Peek() != closer && !has_stopped_) read();
  next_ = 0;
  --depth_;
}

void JsonCursor::ForEachMember(absl::FunctionRef<void(JsonString)> visit) {
  ForEachElement('{', '}', [&] {
    JsonString key = ReadString();
    VisitOrSkip([&] { visit(std::move(key)); });
  });
}

void JsonCursor::ForEachKey(absl::FunctionRef<void(std::string_view)> visit) {
  std::string kept;
  ForEachElement('{', '}', [&] {
    std::string_view key = ReadText();
    if (key.data() == tokens_->storage.data()) key = kept.assign(key);
    VisitOrSkip([&] { visit(key); });
  });
}

void JsonCursor::ForEachItem(absl::FunctionRef<void()> visit) {
  ForEachElement('[', ']', [&] { VisitOrSkip(visit); });
}

absl::Status JsonCursor::Finish() {
  // RapidJSON takes a NUL for the end.
  if (const std::string_view rest = tokens_->input.rest(); !rest.empty()) {
    Fail("the JSON is followed by " + Found(rest));
  }
  return status_;
}

bool StartsLikeJson(std::string_view text) {
  JsonInput input(text);
  SkipWhitespace(input);
  if (const char first = input.Take(); first != '[') return first == '{';
  SkipWhitespace(input);
  return absl::StrContains(std::string_view("\"'{[]\0", 6), input.Peek());
}

}  // namespace namekeep::file
