#include "namekeep/names/core/legal_names.h"

#include <algorithm>
#include <cstddef>
#include <future>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "namekeep/passes/name_profile.h"
#include "namekeep/support/arrays/array_allocator.h"
#include "namekeep/support/arrays/background.h"

namespace namekeep::internal {
namespace {

// Gives up on a profile that rejects so many made-up names in a row.
constexpr int kMostRejections = 1 << 20;

// Hands out legal names that differ from those that are taken and from each
// other. Amortised O(1) a name, however many share a stem.
class LegalNames {
 public:
  LegalNames(NameTable& names, NameAllocator& taken, const Spelling& spelling);

  // `text` itself if it is free; else the invalid id. It must be legal or
  // empty.
  NameId Take(std::string_view text);

  // `stem` with a number, or failing that any short name. The invalid id if
  // the profile has none left.
  NameId TakeLike(std::string_view stem);

 private:
  NameId TakeNumbered(std::string_view stem);
  NameId TakeAny();

  NameTable& names_;
  const Spelling& spelling_;
  NameAllocator& taken_;
  // By what is left of the stem, and the first number of that many digits.
  absl::flat_hash_map<std::pair<std::string, uint64_t>, uint64_t> next_numbers_;
  std::string alphabet_;
  uint64_t next_any_ = 1;
};

LegalNames::LegalNames(NameTable& names, NameAllocator& taken,
                       const Spelling& spelling)
    : names_(names), spelling_(spelling), taken_(taken) {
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

// For each of `names`, what it mends into if that is legal, and else nothing.
void MendAll(absl::Span<const std::string_view> names, const Spelling& spelling,
             std::vector<std::string>& mended) {
  mended.resize(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    mended[i] = spelling.Mend(names[i]);
    if (mended[i].empty() || !spelling.IsLegal(mended[i])) mended[i].clear();
  }
}

}  // namespace

std::vector<NameId> ChooseLegalNames(absl::Span<const NameId> wanted,
                                     const Spelling& spelling, NameTable& names,
                                     NameAllocator& taken) {
  constexpr size_t kBatch = size_t{1} << 15;
  constexpr size_t kLookAhead = 8;
  LargeVector<std::string_view> texts;
  texts.reserve(wanted.size());
  for (const NameId name : wanted) texts.push_back(names.text(name));

  // The next batch is mended while this one takes its names.
  std::vector<std::string> mended;
  std::vector<std::string> next;
  const auto start_at = [&](size_t first) {
    const auto batch = absl::MakeConstSpan(texts).subspan(
        std::min(first, texts.size()), kBatch);
    return InBackground(batch.size(),
                        [&, batch] { MendAll(batch, spelling, next); });
  };
  std::future<void> mending = start_at(0);
  std::vector<NameId> chosen(wanted.size());
  LegalNames legal(names, taken, spelling);
  for (size_t first = 0; first < wanted.size(); first += kBatch) {
    mending.get();
    mended.swap(next);
    mending = start_at(first + kBatch);
    for (size_t i = 0; i < mended.size(); ++i) {
      if (i + kLookAhead < mended.size()) {
        names.Prefetch(mended[i + kLookAhead]);
      }
      chosen[first + i] = legal.Take(mended[i]);
    }
  }
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (chosen[i].valid()) continue;
    chosen[i] = legal.TakeLike(spelling.Mend(texts[i]));
    if (!chosen[i].valid()) break;
  }
  return chosen;
}

}  // namespace namekeep::internal
