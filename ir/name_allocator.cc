#include "namekeep/ir/name_allocator.h"

#include <charconv>
#include <cstddef>
#include <utility>

#include "namekeep/ir/size_limits.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep {
namespace {

constexpr size_t kMaxSuffixDigits = 10;
// Calls in a row that it takes to hide a cache miss.
constexpr uint32_t kLookAhead = 8;

}  // namespace

void NameAllocator::MakeRoom(NameId name) {
  constexpr size_t kSpare = 256;
  if (next_suffix_.size() == 0) {
    next_suffix_.reserve(2 * (names_.size() + kSpare));
  }
  next_suffix_.Grow(NameId(name.index() + kSpare));
}

NameId NameAllocator::Allocate(NameId stem) {
  if (!stem.valid()) {
    stem = names_.Intern(separator_.empty() ? "_" : separator_);
  }
  std::string_view text = names_.text(stem);
  if (text.size() <= kMaxNameBytes && Reserve(stem)) return stem;

  const size_t room = kMaxNameBytes - separator_.size() - kMaxSuffixDigits;
  if (text.size() > room) {
    text = internal::TruncateUtf8(text, room);
    stem = names_.Intern(text);
    if (Reserve(stem)) return stem;
  }
  // A stem that was wanted twice running is likely to be wanted again.
  const bool is_repeated = stem == last_stem_;
  while (true) {
    const uint32_t suffix = next_suffix_[stem]++;
    const NameId name = names_.Intern(Candidate(stem, suffix));
    if (is_repeated) names_.Prefetch(Candidate(stem, suffix + kLookAhead));
    if (Reserve(name)) return name;
  }
}

std::string_view NameAllocator::Candidate(NameId stem, uint32_t suffix) {
  if (std::exchange(last_stem_, stem) != stem) {
    candidate_.assign(names_.text(stem))
        .append(separator_)
        .append(kMaxSuffixDigits, '0');
  }
  char* limit = candidate_.data() + candidate_.size();
  const char* end = std::to_chars(limit - kMaxSuffixDigits, limit, suffix).ptr;
  return {candidate_.data(), static_cast<size_t>(end - candidate_.data())};
}

void internal::ExpectStems(NameAllocator& allocator,
                           absl::Span<const NameId> stems) {
  const NameTable& names = allocator.names_;
  // A loop of its own is short enough for its misses to overlap.
  for (const NameId stem : stems) {
    if (!allocator.next_suffix_.contains(stem)) continue;
    __builtin_prefetch(names.text(stem).data());
    __builtin_prefetch(&allocator.next_suffix_[stem]);
  }
  for (const NameId stem : stems) {
    const uint32_t suffix = allocator.next_suffix_.GetOrDefault(stem);
    if (suffix == 0 || stem == allocator.last_stem_) continue;
    names.Prefetch(allocator.Candidate(stem, suffix));
  }
}

}  // namespace namekeep
