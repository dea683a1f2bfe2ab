#include "namekeep/ir/name_allocator.h"

#include <cstddef>

#include "absl/strings/str_cat.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/ir/utf8.h"

namespace namekeep {
namespace {

constexpr size_t kMaxSuffixDigits = 10;

}  // namespace

bool NameAllocator::Reserve(NameId name) {
  if (!name.valid()) return false;
  uint32_t& next = next_suffix_.Grow(name);
  if (next != 0) return false;
  next = 1;
  return true;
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
  const auto candidate = [&](uint32_t suffix) -> std::string_view {
    candidate_.clear();
    absl::StrAppend(&candidate_, text, separator_, suffix);
    return candidate_;
  };
  while (true) {
    const NameId name = names_.Intern(candidate(next_suffix_[stem]++));
    if (!Reserve(name)) continue;
    // A stem that was wanted twice is likely to be wanted again.
    names_.Prefetch(candidate(next_suffix_[stem]));
    return name;
  }
}

}  // namespace namekeep
