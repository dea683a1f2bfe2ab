#ifndef NAMEKEEP_SUPPORT_ARRAYS_STRING_ARENA_H_
#define NAMEKEEP_SUPPORT_ARRAYS_STRING_ARENA_H_

#include <functional>
#include <string_view>
#include <vector>

namespace namekeep::internal {

// Keeps bytes alive, at a fixed address, for as long as it lives.
class StringArena {
 public:
  StringArena() = default;
  // A copy starts empty, since all views still point into the original.
  StringArena(const StringArena& other) : borrowed_(other.borrowed_) {}
  StringArena& operator=(const StringArena&) = delete;
  StringArena(StringArena&&) = default;
  StringArena& operator=(StringArena&&) = default;
  ~StringArena() = default;

  // Declares that `bytes` outlive the arena, so parts of them need no copy.
  void Borrow(std::string_view bytes) { borrowed_ = bytes; }

  // Returns a lasting view with the contents of `text`.
  std::string_view Keep(std::string_view text) {
    const std::less_equal<> not_after;
    const bool is_borrowed = not_after(borrowed_.data(), text.data()) &&
                             not_after(text.data() + text.size(),
                                       borrowed_.data() + borrowed_.size());
    return is_borrowed && !text.empty() ? text : Copy(text);
  }

 private:
  std::string_view Copy(std::string_view text);

  std::string_view borrowed_;
  // A block never grows past its first capacity, so it never moves.
  std::vector<std::vector<char>> blocks_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_SUPPORT_ARRAYS_STRING_ARENA_H_
