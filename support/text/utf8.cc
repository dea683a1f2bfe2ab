#include "namekeep/support/text/utf8.h"

#include "namekeep/support/text/byte_scan.h"
#include "namekeep/support/text/rapid_json.h"

namespace namekeep::internal {
namespace {

bool IsContinuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

}  // namespace

Utf8Character DecodeLongUtf8(std::string_view text) {
  rapid::MemoryStream stream(text.data(), text.size());
  unsigned code_point = 0;
  if (!rapid::UTF8<>::Decode(stream, &code_point)) return {};
  return {code_point, stream.Tell()};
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
