#ifndef NAMEKEEP_SUPPORT_TEXT_JSON_CURSOR_H_
#define NAMEKEEP_SUPPORT_TEXT_JSON_CURSOR_H_

#include <cstddef>
#include <memory>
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

// Walks RapidJSON's tokens, and says where each string stands, so that all else
// can be kept as it was. Python's NaN and Infinity, comments and trailing
// commas pass.
//
// The first error sticks, and makes every later call do nothing.
class JsonCursor {
 public:
  explicit JsonCursor(std::string_view text);
  ~JsonCursor();

  // The next value's first character, such as '{', '[' or '"'; NUL at the end.
  char Peek() { return has_stopped_ ? '\0' : next_ != 0 ? next_ : ParseNext(); }
  size_t line() const;
  // What was last peeked at or read: a string, a word or a bracket.
  std::string_view token() const;

  // A value that `visit` leaves unread is skipped.
  void ForEachMember(absl::FunctionRef<void(JsonString key)> visit);
  void ForEachItem(absl::FunctionRef<void()> visit);
  JsonString ReadString();
  // As ForEachMember and ReadString, but with no copy and no place. The text
  // lasts until the next token.
  void ForEachKey(absl::FunctionRef<void(std::string_view key)> visit);
  std::string_view ReadText();
  // A number, true, false or null, as it is spelled.
  std::string_view ReadWord();

  void Fail(std::string_view why);
  // Reads no further, and takes the rest for sound.
  void Stop() { has_stopped_ = true; }
  absl::Status Finish();

 private:
  struct Tokens;

  char ParseNext();
  bool Take(bool is_expected, std::string_view what);
  void ForEachElement(char opener, char closer, absl::FunctionRef<void()> read);
  void VisitOrSkip(absl::FunctionRef<void()> visit);

  std::unique_ptr<Tokens> tokens_;
  char next_ = 0;  // 0 once it has been taken.
  bool has_stopped_ = false;
  int depth_ = 0;
  absl::Status status_;
};

// Whether `text` opens an object or a list, and not with a name such as "[0]x".
bool StartsLikeJson(std::string_view text);

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_TEXT_JSON_CURSOR_H_
