#ifndef NAMEKEEP_SUPPORT_TEXT_JSON_CURSOR_H_
#define NAMEKEEP_SUPPORT_TEXT_JSON_CURSOR_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace namekeep::file {

struct JsonString {
  std::string text;
  std::string_view source;  // With its quotes.
  size_t line = 0;
};

// Reads JSON in place. A JSON library would not say where each string stands,
// which is what lets all else be kept as it was, and would reject the NaN and
// Infinity that Python writes. Comments and trailing commas pass too.
//
// The first error sticks, and makes every later call do nothing.
class JsonCursor {
 public:
  explicit JsonCursor(std::string_view text) : rest_(text) {}

  // The next value's first character, such as '{', '[' or '"'; NUL at the end.
  char Peek();
  size_t line() const { return line_; }

  // Passes that character, if it is the next.
  bool Take(char wanted);

  // A value that `visit` leaves unread is skipped.
  void ForEachMember(absl::FunctionRef<void(JsonString key)> visit);
  void ForEachItem(absl::FunctionRef<void()> visit);

  JsonString ReadString();

  // A number, true, false or null, as it is spelled.
  std::string_view ReadWord();

  void Fail(std::string_view why);

  // Requires that nothing follows.
  absl::Status Finish();

 private:
  void ForEachElement(char opener, char closer, absl::FunctionRef<void()> read);
  void VisitOrSkip(absl::FunctionRef<void()> visit);

  void FailExpecting(std::string_view what);

  std::string_view rest_;
  size_t line_ = 1;
  int depth_ = 0;
  absl::Status status_;
};

// Whether `text` opens an object or a list, and not with a name such as "[0]x".
bool StartsLikeJson(std::string_view text);

// `text` as a JSON string in ASCII. Bytes that are not UTF-8 become U+FFFD.
std::string JsonQuote(std::string_view text);

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_TEXT_JSON_CURSOR_H_
