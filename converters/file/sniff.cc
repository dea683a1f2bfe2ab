#include "namekeep/converters/file/sniff.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "namekeep/support/text/lfs_pointer.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::file {
namespace {

constexpr size_t kSampleBytes = 1024;

bool IsText(std::string_view sample) {
  const auto is_binary = [](unsigned char c) {
    return c < ' ' && !absl::ascii_isspace(c);
  };
  return internal::IsUtf8(sample) &&
         std::none_of(sample.begin(), sample.end(), is_binary);
}

}  // namespace

std::string_view WhyNoModelStarts(std::string_view start) {
  if (start.find_first_not_of('\0') == std::string_view::npos) {
    return "this is no model: it starts with nothing but zeros";
  }
  // IR text and a net's text need these.
  return IsText(internal::TruncateUtf8(start, start.size() - 4)) &&
                 start.find_first_of("({<:") == std::string_view::npos
             ? "this is no model, but other text"
             : "";
}

std::string_view DescribeForeignFile(std::string_view bytes) {
  if (bytes.empty()) return "the file is empty";
  if (IsLfsPointer(bytes)) return kIsLfsPointer;
  return IsText(internal::TruncateUtf8(bytes, kSampleBytes))
             ? "this is a text file"
             : "";
}

}  // namespace namekeep::file
