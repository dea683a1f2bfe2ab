#include "namekeep/support/text/utf8.h"

#include <array>

namespace namekeep::internal {
namespace {

bool IsContinuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

}  // namespace

Utf8Character DecodeLongUtf8(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0xC0 || lead > 0xF4) return {};
  const size_t size = 2 + size_t{lead >= 0xE0} + size_t{lead >= 0xF0};
  if (text.size() < size) return {};

  char32_t code_point = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!IsContinuation(byte)) return {};
    code_point = code_point << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<char32_t, 5> kLeastForSize = {0, 0, 0x80, 0x800,
                                                     0x10000};
  const bool surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
  if (code_point < kLeastForSize[size] || code_point > 0x10FFFF || surrogate) {
    return {};
  }
  return {code_point, size};
}

bool IsUtf8(std::string_view text) {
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
