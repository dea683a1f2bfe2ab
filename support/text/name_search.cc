#include "namekeep/support/text/name_search.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/strings/match.h"

namespace namekeep::internal {
namespace {

std::string_view StartOf(std::string_view text) {
  constexpr size_t kComparedBytes = 128;
  return text.substr(0, kComparedBytes);
}

bool StartsBefore(std::string_view a, std::string_view b) {
  return StartOf(a) < StartOf(b);
}

size_t OpeningOf(std::string_view text) {
  return size_t{static_cast<uint8_t>(text[0])} << 8 |
         static_cast<uint8_t>(text[1]);
}

}  // namespace

NameSearch::NameSearch(std::vector<std::string_view> names)
    : openings_(size_t{1} << 16) {
  std::sort(names.begin(), names.end(), StartsBefore);
  for (const std::string_view name : names) {
    if (!names_.empty() && absl::StartsWith(name, StartOf(names_.back()))) {
      continue;
    }
    names_.push_back(name);
    openings_[OpeningOf(name)] = true;
  }
}

std::string_view NameSearch::FindIn(std::string_view bytes) const {
  for (; bytes.size() >= 2; bytes.remove_prefix(1)) {
    if (!openings_[OpeningOf(bytes)]) continue;
    const auto after =
        std::upper_bound(names_.begin(), names_.end(), bytes, StartsBefore);
    if (after != names_.begin() &&
        absl::StartsWith(bytes, StartOf(after[-1]))) {
      return after[-1];
    }
  }
  return "";
}

}  // namespace namekeep::internal
