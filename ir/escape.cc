#include "namekeep/ir/escape.h"

#include <cstddef>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "namekeep/support/text/byte_scan.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep {
namespace {

constexpr size_t kMaxQuotedBytes = 512;

// C1 controls, the characters that take no room or reorder a line, and the
// brackets of a Remedy.
bool IsMisleading(char32_t c) {
  return c == 0x2039 || c == 0x203A || (c >= 0x80 && c <= 0xA0) || c == 0xAD ||
         c == 0x61C || (c >= 0x200B && c <= 0x200F) ||
         (c >= 0x2028 && c <= 0x202E) || (c >= 0x2060 && c <= 0x2069) ||
         c == 0xFEFF;
}

}  // namespace

std::string Escape(std::string_view text) {
  std::string escaped(text.substr(0, internal::CountUnescapedBytes(text)));
  text.remove_prefix(escaped.size());
  while (!text.empty()) {
    const auto [c, size] = internal::DecodeUtf8(text);
    if (c == '\\') {
      escaped += "\\\\";
    } else if (c == '\n') {
      escaped += "\\n";
    } else if (c == '\t') {
      escaped += "\\t";
    } else if (size == 0 || c < ' ' || c == 0x7F) {
      absl::StrAppendFormat(&escaped, "\\x%02x",
                            static_cast<unsigned char>(text[0]));
    } else if (IsMisleading(c)) {
      absl::StrAppendFormat(&escaped, "\\u%04x", uint32_t{c});
    } else {
      escaped += text.substr(0, size);
    }
    text.remove_prefix(size == 0 ? 1 : size);
  }
  return escaped;
}

std::string Quote(std::string_view text) {
  const std::string_view shown = internal::TruncateUtf8(text, kMaxQuotedBytes);
  std::string quoted = absl::StrCat(
      "\"", absl::StrReplaceAll(Escape(shown), {{"\"", "\\\""}}), "\"");
  if (shown.size() < text.size()) {
    absl::StrAppend(&quoted, "... (", text.size(), " bytes)");
  }
  return quoted;
}

}  // namespace namekeep
