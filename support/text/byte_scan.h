#ifndef NAMEKEEP_SUPPORT_TEXT_BYTE_SCAN_H_
#define NAMEKEEP_SUPPORT_TEXT_BYTE_SCAN_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "absl/numeric/bits.h"

namespace namekeep::internal {

// How many bytes of `text` come before the first that `is_special` accepts.
//
// That is called with a signed char, so a byte beyond ASCII is negative; or
// with 16 of them at once. So it takes `auto`, and joins comparisons with `|`.
template <typename IsSpecial>
size_t CountPlainBytes(std::string_view text, const IsSpecial& is_special) {
  using Block = signed char __attribute__((vector_size(16)));
  static_assert(absl::endian::native == absl::endian::little);
  size_t at = 0;
  while (at < text.size() && text.size() >= sizeof(Block)) {
    // The last block overlaps the one before.
    const size_t start = std::min(at, text.size() - sizeof(Block));
    Block block;
    std::memcpy(&block, &text[start], sizeof block);
    const auto found = is_special(block);
    std::array<uint64_t, 2> halves = {};
    std::memcpy(halves.data(), &found, sizeof halves);
    if ((halves[0] | halves[1]) != 0) {
      return start + (halves[0] != 0 ? absl::countr_zero(halves[0]) / 8
                                     : 8 + absl::countr_zero(halves[1]) / 8);
    }
    at = start + sizeof(Block);
  }
  while (at < text.size() && !is_special(static_cast<signed char>(text[at]))) {
    ++at;
  }
  return at;
}

// Of those that stand for themselves in JSON, and in an escaped name.
inline size_t CountUnescapedBytes(std::string_view text) {
  return CountPlainBytes(text, [](auto c) {
    return (c < ' ') | (c == 0x7F) | (c == '"') | (c == '\\');
  });
}

}  // namespace namekeep::internal

#endif  // NAMEKEEP_SUPPORT_TEXT_BYTE_SCAN_H_
