#include "namekeep/passes/rename/legal_names.h"

#include <cstddef>

#include "absl/strings/str_cat.h"
#include "namekeep/passes/name_profile.h"
#include "namekeep/passes/rename/taken_names.h"

namespace namekeep::internal {
namespace {

// Gives up on a profile that rejects so many made-up names in a row.
constexpr int kMostRejections = 1 << 20;

}  // namespace

LegalNames::LegalNames(Module& module, const Spelling& spelling)
    : names_(module.names()),
      spelling_(spelling),
      taken_(AllocatorBesideAllNames(module)) {
  for (const char c : std::string_view(
           "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")) {
    if (spelling.Allows(static_cast<char32_t>(c))) alphabet_ += c;
  }
}

NameId LegalNames::Take(std::string_view text) {
  const NameId name = names_.Intern(text);
  return taken_.Reserve(name) ? name : NameId();
}

NameId LegalNames::TakeLike(std::string_view stem) {
  const NameId name = TakeNumbered(stem);
  return name.valid() ? name : TakeAny();
}

NameId LegalNames::TakeNumbered(std::string_view stem) {
  const NameProfile& profile = spelling_.profile();
  const char separator = profile.part_separator.value_or('_');
  size_t suffix_size = 2;
  for (uint64_t first = 1; suffix_size < profile.max_bytes;
       first *= 10, ++suffix_size) {
    const std::string shortened =
        spelling_.Shorten(stem, profile.max_bytes - suffix_size);
    std::string_view head = shortened;
    while (head.size() > 1 &&
           (head.back() == '_' || head.back() == separator)) {
      head.remove_suffix(1);
    }
    std::string start = absl::StrCat(head, "_");
    if (!spelling_.IsLegal(start + "1")) start.back() = separator;
    if (!spelling_.IsLegal(start + "1")) start.pop_back();

    uint64_t& next =
        next_numbers_.try_emplace(std::pair(start, first), first).first->second;
    for (; next < first * 10; ++next) {
      const std::string text = absl::StrCat(start, next);
      if (!spelling_.IsLegal(text)) return {};
      if (const NameId name = names_.Intern(text); taken_.Reserve(name)) {
        return name;
      }
    }
  }
  return {};
}

// Counts through "a", "b", ... "aa", "ba", ...
NameId LegalNames::TakeAny() {
  for (int rejections = 0; !alphabet_.empty() && rejections < kMostRejections;
       ++next_any_) {
    std::string text;
    for (uint64_t rest = next_any_; rest > 0;
         rest = (rest - 1) / alphabet_.size()) {
      text += alphabet_[(rest - 1) % alphabet_.size()];
    }
    if (text.size() > spelling_.profile().max_bytes) break;
    rejections = spelling_.IsLegal(text) ? 0 : rejections + 1;
    if (rejections > 0) continue;
    if (const NameId name = Take(text); name.valid()) return name;
  }
  return {};
}

}  // namespace namekeep::internal
