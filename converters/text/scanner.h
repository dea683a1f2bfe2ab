#ifndef NAMEKEEP_CONVERTERS_TEXT_SCANNER_H_
#define NAMEKEEP_CONVERTERS_TEXT_SCANNER_H_

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace namekeep::text_format {

// A place in IR text. The first failure is kept, and moves it to the end, where
// nothing more can be taken.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  bool ok() const { return error_.ok(); }
  // With line, column, the line itself and a caret.
  const absl::Status& status() const { return error_; }
  void FailAt(size_t position, std::string_view why,
              absl::StatusCode code = absl::StatusCode::kInvalidArgument);
  // As in `expected ")", but found "x"`.
  void FailExpecting(std::string_view what);

  size_t position() const { return at_; }
  void Rewind(size_t position) {
    if (ok()) at_ = position;
  }
  size_t skipped_comments() const { return skipped_comments_; }

  // These pass over blanks, line ends and comments first. Peek gives NUL at the
  // end.
  char Peek() {
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
    if (at_ < text_.size() && text_[at_] > '#') return text_[at_];
    SkipSpace();
    return at_ < text_.size() ? text_[at_] : '\0';
  }
  size_t NextPosition() {
    Peek();
    return at_;
  }
  bool AtEnd() { return NextPosition() == text_.size(); }
  bool Take(char c) {
    if (Peek() != c) return false;
    ++at_;
    return true;
  }
  bool Take(std::string_view symbols);
  void Expect(char c) {
    if (!Take(c)) FailExpecting(std::string{'"', c, '"'});
  }
  // Letters, digits, "_", "." and "::". Empty if there are none.
  std::string_view TakeWord();
  bool TakeWord(std::string_view word);
  bool AtString() { return Peek() == '"' || Peek() == '\''; }
  // These two may point into the scanner, until it is destroyed.
  std::string_view TakeString();
  // What follows a "%": bare, or a string.
  std::string_view TakeName();
  // Up to the first of `stops`, comment or line end that is outside brackets,
  // with no blank at its end. A line break inside them becomes a space.
  std::string_view TakeBalanced(std::string_view stops);

  // Calls `take_item` for each item up to `closer`, with commas between.
  template <typename TakeItem>
  void TakeList(char closer, const TakeItem& take_item) {
    while (ok() && !Take(closer)) {
      take_item();
      if (!Take(',') && Peek() != closer) {
        FailExpecting(std::string("\",\" or \"") + closer + '"');
      }
    }
  }

  // These stay on the line.
  bool AtLineEnd();
  bool TakeOnLine(std::string_view symbols);
  // Up to `stop` or the line's end, with no blank at its end.
  std::string_view TakeUpTo(std::string_view stop);

 private:
  void SkipSpace();
  void SkipBlanks();
  void SkipLine();
  // Or to the end of the line.
  void SkipTo(char stop, char other_stop = '\n');
  bool At(std::string_view symbols) const {
    return at_ < text_.size() && text_[at_] == symbols.front() &&
           text_.compare(at_, symbols.size(), symbols) == 0;
  }
  void TakeEscape(std::string& text);
  std::string_view Keep(std::string text);

  std::string_view text_;
  size_t at_ = 0;
  size_t skipped_comments_ = 0;
  absl::Status error_;
  std::deque<std::string> kept_;
};

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_SCANNER_H_
