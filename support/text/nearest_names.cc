#include "namekeep/support/text/nearest_names.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/ir/escape.h"

namespace namekeep::internal {
namespace {

constexpr size_t kMaxSuggestions = 3;
constexpr size_t kMaxDistance = 4;
constexpr size_t kLeastFragmentBytes = 3;
constexpr size_t kMostFragmentBytes = 256;

// The fewest insertions, deletions, replacements and swaps of neighbours that
// turn `a` into `b`; more than `limit` if it takes more.
size_t EditDistance(std::string_view a, std::string_view b, size_t limit) {
  const auto [end_a, end_b] =
      std::mismatch(a.begin(), a.end(), b.begin(), b.end());
  a.remove_prefix(static_cast<size_t>(end_a - a.begin()));
  b.remove_prefix(static_cast<size_t>(end_b - b.begin()));
  const size_t gap =
      std::max(a.size(), b.size()) - std::min(a.size(), b.size());
  if (a.empty() || b.empty() || gap > limit) return gap;
  if (limit == 0) return 1;
  size_t rest = EditDistance(a.substr(1), b.substr(1), limit - 1);
  const auto consider = [&](size_t from_a, size_t from_b) {
    if (rest == 0) return;
    rest = std::min(rest, EditDistance(a.substr(from_a), b.substr(from_b),
                                       std::min(rest, limit) - 1));
  };
  consider(1, 0);
  consider(0, 1);
  if (a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0]) {
    consider(2, 2);
  }
  return rest + 1;
}

}  // namespace

NearestNames::NearestNames(std::string_view wanted)
    : wanted_(absl::AsciiStrToLower(wanted)),
      max_distance_(std::clamp(wanted.size() / 3, size_t{1}, kMaxDistance)) {}

void NearestNames::Offer(std::string_view name) {
  const bool is_full = nearest_.size() == kMaxSuggestions;
  if (name.empty() || (is_full && nearest_.back().first == 0)) return;
  lowered_ = name;
  absl::AsciiStrToLower(&lowered_);
  const size_t limit = is_full
                           ? std::min(nearest_.back().first - 1, max_distance_)
                           : max_distance_;
  size_t distance = EditDistance(wanted_, lowered_, limit);
  if (distance > limit) {
    // A user may have given only a part of a long path.
    if (is_full || wanted_.size() < kLeastFragmentBytes ||
        wanted_.size() > kMostFragmentBytes ||
        !absl::StrContains(lowered_, wanted_)) {
      return;
    }
    distance = max_distance_ + 1;
  }
  const auto is_same = [&](const auto& entry) { return entry.second == name; };
  if (std::any_of(nearest_.begin(), nearest_.end(), is_same)) return;
  const auto is_as_near = [&](const auto& entry) {
    return entry.first <= distance;
  };
  nearest_.emplace(
      std::partition_point(nearest_.begin(), nearest_.end(), is_as_near),
      distance, name);
  if (nearest_.size() > kMaxSuggestions) nearest_.pop_back();
}

UserMessage NearestNames::Suggestion(UserMessage otherwise) const {
  if (nearest_.empty()) return otherwise;
  const auto quote = [](std::string* out, const auto& entry) {
    *out += Quote(entry.second);
  };
  return absl::StrCat("; did you mean ", absl::StrJoin(nearest_, " or ", quote),
                      "?");
}

}  // namespace namekeep::internal
