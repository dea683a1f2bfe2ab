#include "namekeep/support/text/utf8.h"

#include <array>
#include <cstdint>

#include "absl/numeric/bits.h"
#include "namekeep/support/text/byte_scan.h"

namespace namekeep::internal {
namespace {

bool IsContinuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

}  // namespace

// Not RapidJSON's, since //names needs abseil alone.
Utf8Character DecodeLongUtf8(std::string_view text) {
  constexpr std::array<char32_t, 5> kLeastOfSize = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<uint8_t>(text[0]);
  const auto size = static_cast<size_t>(absl::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return {};
  char32_t code_point = lead & (0x7F >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!IsContinuation(byte)) return {};
    code_point = code_point << 6 | (static_cast<uint8_t>(byte) & 0x3F);
  }
  const bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
  if (code_point < kLeastOfSize[size] || code_point > 0x10FFFF ||
      is_surrogate) {
    return {};
  }
  return {code_point, size};
}

bool IsUtf8(std::string_view text) {
  text.remove_prefix(CountPlainBytes(text, [](auto c) { return c < 0; }));
  while (!text.empty()) {
    const size_t size = DecodeUtf8(text).size;
    if (size == 0) return false;
    text.remove_prefix(size);
  }
  return true;
}

std::string_view TruncateUtf8(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  size_t size = max_bytes;
  while (size > 0 && max_bytes - size < 3 && IsContinuation(text[size])) --size;
  return text.substr(0, size);
}

}  // namespace namekeep::internal
