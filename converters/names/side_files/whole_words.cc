#include "namekeep/converters/names/side_files/whole_words.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/ascii.h"

namespace namekeep::name_files {
namespace {

bool IsInWord(unsigned char c) {
  return absl::ascii_isalnum(c) || c == '_' || c >= 0x80;
}

// Old exporters call tensors "1" and "17". In "x:1" or "1.5" those are numbers.
bool IsPartOfNumber(std::string_view text, size_t start, size_t end) {
  const std::string_view word = text.substr(start, end - start);
  const auto is_digit_at = [&](size_t i) {
    return i < text.size() && absl::ascii_isdigit(text[i]);
  };
  return std::all_of(word.begin(), word.end(), absl::ascii_isdigit) &&
         ((start > 0 && (text[start - 1] == ':' || text[start - 1] == '.')) ||
          (is_digit_at(end + 1) && text[end] == '.'));
}

}  // namespace

WholeWords::WholeWords(std::vector<std::string_view> names)
    : names_(std::move(names)) {
  std::sort(names_.begin(), names_.end());
}

std::string_view WholeWords::LongestAt(std::string_view rest) const {
  // It bounds the time. A longer name is found only as a whole text.
  constexpr size_t kMaxWordBytes = 1024;
  for (std::string_view start = rest.substr(0, kMaxWordBytes);
       !start.empty();) {
    const auto after = std::upper_bound(names_.begin(), names_.end(), start);
    if (after == names_.begin()) break;
    const std::string_view name = after[-1];
    const auto shared = static_cast<size_t>(
        std::mismatch(name.begin(), name.end(), start.begin(), start.end())
            .first -
        name.begin());
    if (shared == name.size() &&
        (shared == rest.size() || !IsInWord(rest[shared]))) {
      return rest.substr(0, shared);
    }
    start = start.substr(0, std::min(shared, name.size() - 1));
  }
  return "";
}

std::vector<std::string_view> WholeWords::In(std::string_view text) const {
  std::vector<std::string_view> words;
  for (size_t at = 0; at < text.size(); ++at) {
    if (at > 0 && IsInWord(text[at - 1])) continue;
    const std::string_view word = LongestAt(text.substr(at));
    if (word.empty()) continue;
    if (!IsPartOfNumber(text, at, at + word.size())) words.push_back(word);
    at += word.size() - 1;
  }
  return words;
}

}  // namespace namekeep::name_files
