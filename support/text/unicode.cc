#include "namekeep/support/text/unicode.h"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstddef>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::file {
namespace {

// The first mark begins with the third.
constexpr std::array<Encoding, 5> kEncodings = {{
    {std::string_view("\xFF\xFE\0\0", 4), "UTF-32LE"},
    {std::string_view("\0\0\xFE\xFF", 4), "UTF-32BE"},
    {"\xFF\xFE", "UTF-16LE"},
    {"\xFE\xFF", "UTF-16BE"},
    {"\xEF\xBB\xBF", nullptr},
}};

}  // namespace

absl::StatusOr<std::string> Recode(std::string bytes, const char* from,
                                   const char* to) {
  constexpr size_t kMostGrowth = 4;
  iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return absl::ErrnoToStatus(
        errno, absl::StrCat("cannot convert ", from, " to ", to));
  }
  std::string result(bytes.size() * kMostGrowth, '\0');
  char* in = bytes.data();
  char* out = result.data();
  size_t in_left = bytes.size();
  size_t out_left = result.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the text is not valid ", from, " at byte ", bytes.size() - in_left));
  }
  result.resize(result.size() - out_left);
  return result;
}

Encoding TakeByteOrderMark(std::string_view& bytes) {
  for (const Encoding& encoding : kEncodings) {
    if (absl::ConsumePrefix(&bytes, encoding.mark)) return encoding;
  }
  return {};
}

absl::StatusOr<std::string_view> AsUtf8(std::string_view bytes,
                                        std::string& storage) {
  const Encoding encoding = TakeByteOrderMark(bytes);
  if (encoding.name == nullptr) return bytes;
  NK_ASSIGN_OR_RETURN(storage,
                      Recode(std::string(bytes), encoding.name, "UTF-8"));
  return storage;
}

}  // namespace namekeep::file
