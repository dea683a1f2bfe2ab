// Reads UTF-8 from bytes that need not be valid UTF-8.

#ifndef NAMEKEEP_SUPPORT_TEXT_UTF8_H_
#define NAMEKEEP_SUPPORT_TEXT_UTF8_H_

#include <cstddef>
#include <string_view>

namespace namekeep::internal {

struct Utf8Character {
  char32_t code_point = 0;
  size_t size = 0;  // In bytes; 0 if the bytes are not a valid character.
};

// As DecodeUtf8, where the first byte is not ASCII.
Utf8Character DecodeLongUtf8(std::string_view text);

// Decodes the character at the start of `text`, which must not be empty.
inline Utf8Character DecodeUtf8(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  return lead < 0x80 ? Utf8Character{lead, 1} : DecodeLongUtf8(text);
}

bool IsUtf8(std::string_view text);

// At most `max_bytes` from the start of `text`, with no character cut in two.
std::string_view TruncateUtf8(std::string_view text, size_t max_bytes);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_SUPPORT_TEXT_UTF8_H_
