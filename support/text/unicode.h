// Text files in the encodings that editors save.

#ifndef NAMEKEEP_SUPPORT_TEXT_UNICODE_H_
#define NAMEKEEP_SUPPORT_TEXT_UNICODE_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace namekeep::file {

// What a byte order mark says; without one, the bytes are taken as they are.
struct Encoding {
  std::string_view mark;
  const char* name = nullptr;  // For iconv. Null if nothing is to convert.
};

// Takes the mark off the front of `bytes`, if there is one.
Encoding TakeByteOrderMark(std::string_view& bytes);

absl::StatusOr<std::string> Recode(std::string bytes, const char* from,
                                   const char* to);

// The text without its mark. It lies in `bytes`, or else in `storage`.
absl::StatusOr<std::string_view> AsUtf8(std::string_view bytes,
                                        std::string& storage);

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_TEXT_UNICODE_H_
