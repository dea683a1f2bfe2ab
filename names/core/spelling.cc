#include "namekeep/names/core/spelling.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/types/span.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/size_limits.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::internal {
namespace {

constexpr char kFiller = '_';
constexpr std::string_view kLeadingLetter = "v";

// Below this, two ends of a name are too short to be worth keeping both.
constexpr size_t kLeastBytesForBothEnds = 24;

bool IsNumber(std::string_view text) {
  return !text.empty() &&
         std::all_of(text.begin(), text.end(), absl::ascii_isdigit);
}

bool Covers(absl::Span<const CharacterRange> ranges, char32_t character) {
  return std::any_of(ranges.begin(), ranges.end(), [&](CharacterRange range) {
    return range.first <= character && character <= range.last;
  });
}

// The byte is not UTF-8, and so will be mended into a filler.
constexpr std::string_view kGap = "\xFF";

bool IsInNumber(std::string_view name, size_t at) {
  return at > 0 && at < name.size() && absl::ascii_isdigit(name[at - 1]) &&
         absl::ascii_isdigit(name[at]);
}

// As many as fit, each after a gap.
std::string NumbersIn(std::string_view text, size_t max_bytes) {
  constexpr std::string_view kDigits = "0123456789";
  std::string numbers;
  for (size_t at = text.find_first_of(kDigits); at < text.size();) {
    const size_t end =
        std::min(text.find_first_not_of(kDigits, at), text.size());
    if (numbers.size() + 1 + end - at > max_bytes) break;
    absl::StrAppend(&numbers, kGap, text.substr(at, end - at));
    at = text.find_first_of(kDigits, end);
  }
  return numbers;
}

// Paths share their starts, and so say most at their ends. The numbers between
// tell layers apart, and no number is cut in two.
std::string CutOutMiddle(std::string_view name, size_t max_bytes) {
  size_t head = TruncateUtf8(name, max_bytes / 3).size();
  while (IsInNumber(name, head)) --head;
  const auto middle_for = [&](size_t number_bytes) {
    size_t end = name.size() - (max_bytes - head - number_bytes - 1);
    while (end < name.size() &&
           (DecodeUtf8(name.substr(end)).size == 0 || IsInNumber(name, end))) {
      ++end;
    }
    return name.substr(head, end - head);
  };
  // Room for the numbers shortens the end, which may give up further ones.
  std::string_view middle = middle_for(0);
  std::string numbers;
  for (size_t room = 0;
       (numbers = NumbersIn(middle, max_bytes / 3)).size() > room;) {
    room = numbers.size();
    middle = middle_for(room);
  }
  return absl::StrCat(name.substr(0, head), numbers, kGap,
                      name.substr(head + middle.size()));
}

std::string CutOffEnd(std::string_view name, size_t max_bytes) {
  std::string numbers;
  size_t head = 0;
  size_t room = 0;
  do {
    room = numbers.size();
    head = TruncateUtf8(name, max_bytes - room).size();
    while (IsInNumber(name, head)) --head;
    numbers = NumbersIn(name.substr(head), max_bytes / 2);
  } while (numbers.size() > room);
  return absl::StrCat(name.substr(0, head), numbers);
}

}  // namespace

Spelling::Spelling(NameProfile profile)
    : profile_(std::move(profile)),
      keywords_(profile_.keywords.begin(), profile_.keywords.end()) {
  profile_.max_bytes = std::min(profile_.max_bytes, kMaxNameBytes);
  // Empty text would reserve every name.
  for (auto* texts :
       {&profile_.reserved_prefixes, &profile_.reserved_substrings}) {
    texts->erase(std::remove(texts->begin(), texts->end(), ""), texts->end());
  }
  for (const std::string& keyword : keywords_) {
    longest_keyword_ = std::max(longest_keyword_, keyword.size());
  }
  for (const std::string& substring : profile_.reserved_substrings) {
    traits_[static_cast<uint8_t>(substring.back())] |= kEndsReserved;
  }
  for (const std::string& prefix : profile_.reserved_prefixes) {
    traits_[static_cast<uint8_t>(prefix.front())] |= kStartsReserved;
  }
  for (char32_t character = 0; character < 0x80; ++character) {
    if (IsListed(character) ||
        profile_.part_separator == static_cast<char>(character)) {
      traits_[character] |= kAllowedAscii;
    }
  }
}

bool Spelling::IsListed(char32_t character) const {
  return (profile_.allowed.empty() || Covers(profile_.allowed, character)) &&
         !Covers(profile_.forbidden, character);
}

// `name` is not empty.
const std::string* Spelling::FindReservedPrefix(std::string_view name) const {
  if (!Has(name.front(), kStartsReserved)) return nullptr;
  for (const std::string& prefix : profile_.reserved_prefixes) {
    if (absl::StartsWith(name, prefix)) {
      return &prefix;
    }
  }
  return nullptr;
}

bool Spelling::EndsInReserved(std::string_view text) const {
  for (const std::string& substring : profile_.reserved_substrings) {
    if (substring.size() <= text.size() &&
        std::mismatch(substring.rbegin(), substring.rend(), text.rbegin())
                .first == substring.rend()) {
      return true;
    }
  }
  return false;
}

std::string Spelling::PartFlaw(std::string_view part,
                               bool may_be_number) const {
  if (part.empty()) return "is empty";
  if (IsKeyword(part)) return "is a keyword";
  if (profile_.may_start_with_digit ||
      !absl::ascii_isdigit(static_cast<unsigned char>(part.front())) ||
      (may_be_number && IsNumber(part))) {
    return "";
  }
  return "starts with a digit";
}

std::string_view Spelling::SkipAllowed(std::string_view name) const {
  // No branch for each byte, where all are fine.
  uint8_t common = kAllowedAscii;
  for (const char byte : name) common &= traits_[static_cast<uint8_t>(byte)];
  if (common != 0) return {};
  while (!name.empty()) {
    const auto [character, size] = DecodeUtf8(name);
    if (size == 0 ? !profile_.allowed.empty() : !Allows(character)) break;
    name.remove_prefix(std::max(size, size_t{1}));
  }
  return name;
}

bool Spelling::IsLegal(std::string_view name) const {
  return SkipAllowed(name).empty() && FlawBeyondCharacters(name).empty();
}

std::string Spelling::Flaw(std::string_view name) const {
  const std::string_view rest = SkipAllowed(name);
  if (rest.empty()) return FlawBeyondCharacters(name);
  const size_t size = DecodeUtf8(rest).size;
  return size == 0 ? "is not UTF-8" : "holds " + Quote(rest.substr(0, size));
}

std::string Spelling::FlawBeyondCharacters(std::string_view name) const {
  if (name.size() > profile_.max_bytes) {
    return absl::StrCat("takes ", name.size(), " bytes, over the limit of ",
                        profile_.max_bytes);
  }
  if (const std::string* prefix = FindReservedPrefix(name)) {
    return "starts with the reserved " + Quote(*prefix);
  }
  for (const std::string& substring : profile_.reserved_substrings) {
    if (memmem(name.data(), name.size(), substring.data(), substring.size()) !=
        nullptr) {
      return "holds the reserved " + Quote(substring);
    }
  }
  if (!profile_.part_separator.has_value()) return PartFlaw(name, false);
  const std::vector<std::string_view> parts =
      absl::StrSplit(name, *profile_.part_separator);
  bool may_be_number = std::all_of(parts.begin(), parts.end(), IsNumber);
  for (const std::string_view part : parts) {
    std::string flaw = PartFlaw(part, std::exchange(may_be_number, true));
    if (flaw.empty()) continue;
    return parts.size() == 1
               ? flaw
               : absl::StrCat("has a part ", Quote(part), " that ", flaw);
  }
  return "";
}

// A run of bad characters becomes one filler, or none at either end.
std::string Spelling::ReplaceCharacters(std::string_view name) const {
  // A filler takes the place of a byte or more, so the text never grows.
  std::string text(name);
  char* const start = text.data();
  char* end = start;
  const auto drop_if_reserved = [&](size_t last_size) {
    if (Has(end[-1], kEndsReserved) &&
        EndsInReserved({start, static_cast<size_t>(end - start)})) {
      end -= last_size;
    }
  };
  bool owes_filler = false;
  while (!name.empty()) {
    const auto [character, size] = DecodeUtf8(name);
    if (size == 0 || !Allows(character)) {
      owes_filler = end != start && end[-1] != kFiller && Allows(kFiller);
      name.remove_prefix(std::max(size, size_t{1}));
      continue;
    }
    if (std::exchange(owes_filler, false) && character != kFiller) {
      *end++ = kFiller;
      drop_if_reserved(1);
    }
    *end++ = name.front();
    for (size_t i = 1; i < size; ++i) *end++ = name[i];
    drop_if_reserved(size);
    size_t plain = size;
    for (; plain < name.size() && (traits_[static_cast<uint8_t>(name[plain])] &
                                   ~kStartsReserved) == kAllowedAscii;
         ++plain) {
      *end++ = name[plain];
    }
    name.remove_prefix(plain);
  }
  text.resize(static_cast<size_t>(end - start));
  return text;
}

std::string Spelling::MendParts(std::string whole) const {
  if (!whole.empty() && !profile_.part_separator.has_value() &&
      FindReservedPrefix(whole) == nullptr && PartFlaw(whole, false).empty()) {
    return whole;
  }
  std::string_view name = whole;
  while (!name.empty() && FindReservedPrefix(name) != nullptr) {
    name.remove_prefix(DecodeUtf8(name).size);
  }
  std::vector<std::string_view> parts = {name};
  if (profile_.part_separator.has_value()) {
    parts = absl::StrSplit(name, *profile_.part_separator);
  }
  std::string text;
  for (const std::string_view part : parts) {
    if (part.empty()) continue;
    const bool is_first = text.empty();
    if (!is_first) text += *profile_.part_separator;
    if (IsKeyword(part)) {
      text.append(part).push_back(kFiller);
    } else {
      absl::StrAppend(
          &text, PartFlaw(part, !is_first).empty() ? "" : kLeadingLetter, part);
    }
  }
  return text.empty() ? std::string(kLeadingLetter) : text;
}

std::string Spelling::Shorten(std::string_view name, size_t max_bytes) const {
  const std::string_view head = TruncateUtf8(name, max_bytes);
  if (std::none_of(name.begin() + head.size(), name.end(),
                   absl::ascii_isdigit)) {
    return std::string(head);
  }
  return std::string(TruncateUtf8(
      MendParts(ReplaceCharacters(CutOffEnd(name, max_bytes))), max_bytes));
}

std::string Spelling::Mend(std::string_view name) const {
  std::string text = MendParts(ReplaceCharacters(name));
  const size_t limit = profile_.max_bytes;
  if (text.size() > limit && limit >= kLeastBytesForBothEnds) {
    text = MendParts(ReplaceCharacters(CutOutMiddle(text, limit)));
  }
  return text.size() > limit ? Shorten(text, limit) : text;
}

}  // namespace namekeep::internal
