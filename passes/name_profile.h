// What a target accepts as a name.

#ifndef NAMEKEEP_PASSES_NAME_PROFILE_H_
#define NAMEKEEP_PASSES_NAME_PROFILE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/ir/size_limits.h"

namespace namekeep {

// Unicode code points, both ends included.
struct CharacterRange {
  char32_t first = 0;
  char32_t last = 0;
};

// Plain data: start from a built-in profile, or from the default, which accepts
// every name.
struct NameProfile {
  std::string name;  // For messages.

  // Empty allows every character, and bytes that are not UTF-8 too.
  std::vector<CharacterRange> allowed;
  std::vector<CharacterRange> forbidden;

  bool may_start_with_digit = true;

  // If set, it divides a name into parts, which must not be empty. Each obeys
  // `may_start_with_digit` and `keywords`, or is all digits; and a name that
  // starts with such a number holds nothing but numbers.
  std::optional<char> part_separator;

  std::vector<std::string> keywords;
  std::vector<std::string> reserved_prefixes;
  std::vector<std::string> reserved_substrings;

  size_t max_bytes = kMaxNameBytes;
};

// "c", "python", "torchscript" and "ncnn".
std::vector<std::string> BuiltinProfileNames();

absl::StatusOr<NameProfile> BuiltinProfile(std::string_view name);

}  // namespace namekeep

#endif  // NAMEKEEP_PASSES_NAME_PROFILE_H_
